package fetch

import (
	"regexp"
	"strings"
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

var (
	declaredEncoding = regexp.MustCompile(`<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)`)
	impliesUTF8      = regexp.MustCompile(`<\?xml|^\s*\{`)
)

// feedLabel returns the content type that a feed gives itself, as the XML and
// JSON standards read it, or else the server's.
func feedLabel(body []byte, header string) string {
	start := body[:min(len(body), 256)]
	if m := declaredEncoding.FindSubmatch(start); m != nil {
		return "text/xml; charset=" + string(m[1])
	}
	if impliesUTF8.Match(start) && !strings.Contains(strings.ToLower(header), "charset=") {
		return "text/xml; charset=utf-8"
	}
	return header
}
