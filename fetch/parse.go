package fetch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/mmcdole/gofeed/atom"
	ext "github.com/mmcdole/gofeed/extensions"
	jsonfeed "github.com/mmcdole/gofeed/json"
	"github.com/mmcdole/gofeed/rss"
)

const maxItems = 50_000

// A document is a feed in any format. gofeed's own common form is not used,
// because it confuses updated with published and drops the comments link.
type document struct {
	title, home, self string
	entries           []entry
}

// An entry is an item as its feed wrote it.
type entry struct {
	id, comments       string
	links              []string // the first that is usable is the item's
	title              prose
	bodies             []prose // the first that has words is the item's
	published, updated string
}

func parseDocument(body string) (doc *document, err error) {
	switch body = strings.TrimLeft(body, "\ufeff\x00 \t\r\n"); {
	case body == "":
		return nil, errors.New("it is empty, not a feed; check the address")
	case body[0] == '{':
		doc, err = parseJSON(body)
	default:
		doc, err = parseXML(body)
	}
	if err == nil && len(doc.entries) > maxItems {
		return nil, overLimit("items", maxItems)
	}
	return doc, err
}

func malformed(format string, err error) error {
	return fmt.Errorf("it is not valid %s (%s); tell the site's owner", format, err.Error())
}

var (
	errWebPage = errors.New("it is a web page, not a feed: a bot wall, a login or the site itself; `report add` finds a site's feed")
	pageTag    = regexp.MustCompile(`(?i)<(!doctype html|html|head|body)[\s>]`)
)

func parseXML(body string) (doc *document, err error) {
	s, err := skeletonOf(body)
	if err == nil && s.root == "feed" {
		doc, err = parseAtom(s)
	} else if err == nil {
		doc, err = parseRSS(s)
	}
	// Some servers wrap a good feed in a page, so this is asked last.
	if (err != nil || len(doc.entries) == 0) && pageTag.MatchString(body[:min(len(body), 512)]) {
		return nil, errWebPage
	}
	return doc, err
}

func parseRSS(s *skeleton) (*document, error) {
	channel, err := new(rss.Parser).Parse(bytes.NewReader(s.xml))
	if err != nil {
		return nil, malformed("RSS", err)
	}
	if len(channel.Items) == 0 && !bytes.Contains(bytes.ToLower(s.xml), []byte("channel")) {
		return nil, errNoFeed
	}
	doc := &document{title: s.at(cmp.Or(channel.Title, extension(channel.Extensions, "dc", "title").Value)).raw, home: channel.Link}
	for _, item := range channel.Items {
		value := func(prefix, name string) string { return extension(item.Extensions, prefix, name).Value }
		e := entry{
			comments:  item.Comments,
			links:     []string{value("feedburner", "origLink"), item.Link, extension(item.Extensions, "atom", "link").Attrs["href"]},
			title:     s.at(cmp.Or(item.Title, value("dc", "title"), value("media", "title"), value("itunes", "title"))),
			published: cmp.Or(item.PubDate, value("dc", "date"), value("atom", "published"), value("dcterms", "issued"), value("dcterms", "created")),
			updated:   cmp.Or(value("atom", "updated"), value("dcterms", "modified")),
		}
		if item.GUID != nil {
			e.id = item.GUID.Value
			if strings.HasPrefix(e.id, "http") && !strings.EqualFold(item.GUID.IsPermalink, "false") {
				e.links = append(e.links, e.id)
			}
		}
		if item.Enclosure != nil && !strings.HasPrefix(item.Enclosure.Type, "image/") {
			e.links = append(e.links, item.Enclosure.URL)
		}
		e.bodies = s.all(item.Content, value("atom", "content"), item.Description, value("dc", "description"),
			value("itunes", "summary"), value("atom", "summary"), mediaDescription(item.Extensions), value("itunes", "subtitle"))
		doc.entries = append(doc.entries, e)
	}
	return doc, nil
}

func parseAtom(s *skeleton) (*document, error) {
	feed, err := new(atom.Parser).Parse(bytes.NewReader(s.xml))
	if err != nil {
		return nil, malformed("Atom", err)
	}
	doc := &document{title: s.at(feed.Title).raw, home: atomLink(feed.Links, "alternate"), self: atomLink(feed.Links, "self")}
	for _, item := range feed.Entries {
		e := entry{
			id: item.ID, title: s.at(item.Title), published: item.Published, updated: item.Updated,
			links: []string{extension(item.Extensions, "feedburner", "origLink").Value, atomLink(item.Links, "alternate"),
				atomLink(item.Links, "related"), atomLink(item.Links, "enclosure")},
		}
		if strings.HasPrefix(item.ID, "http") {
			e.links = append(e.links, item.ID)
		}
		content := cmp.Or(item.Content, &atom.Content{}).Value
		e.bodies = s.all(content, item.Summary, mediaDescription(item.Extensions))
		doc.entries = append(doc.entries, e)
	}
	return doc, nil
}

// atomLink prefers a web page among the links of one relation.
func atomLink(links []*atom.Link, relation string) (href string) {
	for _, link := range links {
		if cmp.Or(link.Rel, "alternate") != relation {
			continue
		}
		if link.Type == "" || strings.Contains(link.Type, "html") {
			return link.Href
		}
		href = cmp.Or(href, link.Href)
	}
	return href
}

func extension(all ext.Extensions, prefix, name string) ext.Extension {
	if found := all[prefix][name]; len(found) > 0 {
		return found[0]
	}
	return ext.Extension{}
}

// mediaDescription is where YouTube puts its text.
func mediaDescription(all ext.Extensions) string {
	if found := extension(all, "media", "group").Children["description"]; len(found) > 0 {
		return found[0].Value
	}
	return extension(all, "media", "description").Value
}

func parseJSON(body string) (*document, error) {
	if strings.Count(body, "{") > maxTags {
		return nil, overLimit("objects", maxTags)
	}
	feed, err := new(jsonfeed.Parser).Parse(strings.NewReader(body))
	if err != nil {
		return nil, malformed("JSON Feed", err)
	}
	if !strings.Contains(feed.Version, "jsonfeed.org") && (feed.Title == "" || len(feed.Items) == 0) {
		return parseRSSInJSON(body)
	}
	doc := &document{title: feed.Title, home: feed.HomePageURL, self: feed.FeedURL}
	for _, item := range feed.Items {
		if item == nil {
			continue
		}
		e := entry{
			id: item.ID, links: []string{item.URL, item.ExternalURL}, title: prose{item.Title, true},
			bodies:    []prose{{item.ContentHTML, false}, {item.ContentText, true}, {item.Summary, false}},
			published: item.DatePublished, updated: item.DateModified,
		}
		if strings.HasPrefix(item.ID, "http") {
			e.links = append(e.links, item.ID)
		}
		doc.entries = append(doc.entries, e)
	}
	return doc, nil
}

func parseRSSInJSON(body string) (*document, error) {
	var wrapped struct {
		RSS struct {
			Channel *struct {
				Title, Link string
				Item        []struct {
					Title, Link, Description, PubDate string
					GUID                              json.RawMessage // a string or an object
				}
			}
		}
	}
	if json.Unmarshal([]byte(body), &wrapped) != nil || wrapped.RSS.Channel == nil {
		return nil, errors.New("it is JSON, perhaps an error message, but not a feed; check the address and any login")
	}
	channel := wrapped.RSS.Channel
	doc := &document{title: channel.Title, home: channel.Link}
	for _, item := range channel.Item {
		doc.entries = append(doc.entries, entry{
			id: string(item.GUID), links: []string{item.Link}, title: prose{raw: item.Title},
			bodies: []prose{{raw: item.Description}}, published: item.PubDate,
		})
	}
	return doc, nil
}
