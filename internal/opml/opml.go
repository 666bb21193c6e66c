// Package opml reads and writes the lists of feeds that feed readers exchange.
package opml

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"report/internal/files"
	"report/internal/text"
)

// maxSize is the largest file that is read. A list of 5,000 feeds is about 1 MB.
const maxSize = 16 << 20

// A Feed is one entry. What Read returns is untrusted: URL may be anything.
type Feed struct {
	Title, URL string
}

// Read returns the feeds in a file, in order and without their folders.
//
// Real exports hold bare ampersands, and HTML with its quotes inside
// attributes, which no XML parser accepts. So each outline's attributes are
// picked out of the text between its start and the next outline's.
func Read(path string) ([]Feed, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxSize {
		return nil, fmt.Errorf("%s is over the limit of %d MB: export fewer feeds at a time", path, maxSize>>20)
	}
	content, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	attribute := regexp.MustCompile(`([\w:.-]+)\s*=\s*("[^"]*"|'[^']*')`)
	entity := regexp.MustCompile(`&#?\w+;`) // in a URL, &copy=1 is no entity
	attributes := func(tag string) map[string]string {
		values := map[string]string{}
		for _, found := range attribute.FindAllStringSubmatch(tag, -1) {
			name, value := strings.ToLower(found[1]), found[2][1:len(found[2])-1]
			values[name] = cmp.Or(values[name], strings.TrimSpace(entity.ReplaceAllStringFunc(value, html.UnescapeString)))
		}
		return values
	}

	if !utf8.ValidString(content) {
		declaration, _, _ := strings.Cut(content, "?>")
		encoding, name := charset.Lookup(attributes(declaration)["encoding"])
		if encoding == nil || name == "utf-8" {
			return nil, fmt.Errorf("%s is not UTF-8 text and names no other encoding: export it again, or save it as UTF-8", path)
		}
		if content, err = encoding.NewDecoder().String(content); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	content = regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAllString(content, "")
	switch lower := strings.ToLower(content); {
	case !strings.Contains(lower, "<opml"):
		return nil, fmt.Errorf("%s is not an OPML file: export one from your feed reader, or use `report add` for one feed", path)
	case !strings.Contains(lower, "</opml"):
		return nil, fmt.Errorf("%s is cut short, as it has no </opml>: export it again", path)
	}

	var feeds []Feed
	for _, tag := range regexp.MustCompile(`(?i)<outline\b`).Split(content, -1)[1:] {
		a := attributes(tag)
		// Newsboat writes ~ before a name that the user chose.
		title := text.Clean(strings.TrimPrefix(cmp.Or(a["text"], a["title"]), "~"))
		if a["xmlurl"] != "" || strings.EqualFold(a["type"], "rss") {
			feeds = append(feeds, Feed{title, cmp.Or(a["xmlurl"], a["url"])})
		}
	}
	return feeds, nil
}

// A Folder is a named group of feeds.
type Folder struct {
	Title string
	Feeds []Feed
}

type outline struct {
	Text     string    `xml:"text,attr"`
	Title    string    `xml:"title,attr"`
	Type     string    `xml:"type,attr,omitempty"`
	URL      string    `xml:"xmlUrl,attr,omitempty"`
	Children []outline `xml:"outline"`
}

// Write prints folders of feeds as OPML 2.0.
func Write(w io.Writer, folders []Folder) error {
	document := struct {
		XMLName xml.Name `xml:"opml"`
		Version string   `xml:"version,attr"`
		Title   string   `xml:"head>title"`
		Body    struct {
			Folders []outline `xml:"outline"`
		} `xml:"body"`
	}{Version: "2.0", Title: "Sources from report"}
	for _, folder := range folders {
		parent := outline{Text: folder.Title, Title: folder.Title}
		for _, feed := range folder.Feeds {
			parent.Children = append(parent.Children, outline{Text: feed.Title, Title: feed.Title, Type: "rss", URL: feed.URL})
		}
		document.Body.Folders = append(document.Body.Folders, parent)
	}
	body, err := xml.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, body)
	}
	return err
}
