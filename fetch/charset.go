package fetch

import (
	"mime"
	"regexp"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// toUTF8 decodes a document by its byte order mark or its label.
func toUTF8(body []byte, contentType string) string {
	if utf8.Valid(body) {
		return string(body)
	}
	encoding, _, _ := charset.DetermineEncoding(body, contentType)
	decoded, _ := encoding.NewDecoder().Bytes(body) // bad bytes become U+FFFD, not errors
	return string(decoded)
}

var declaredEncoding = regexp.MustCompile(`<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)`)

// feedLabel returns the content type that a feed goes by: its XML declaration,
// else the server's header, else UTF-8, as XML and JSON prescribe.
func feedLabel(body []byte, header string) string {
	if m := declaredEncoding.FindSubmatch(body[:min(len(body), 256)]); m != nil {
		return "text/xml; charset=" + string(m[1])
	}
	if _, parameters, _ := mime.ParseMediaType(header); parameters["charset"] != "" {
		return header
	}
	return "text/xml; charset=utf-8"
}
