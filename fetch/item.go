package fetch

import (
	"cmp"
	"net/url"
	"strings"

	"report/internal/news"
	"report/internal/text"
)

// items turns a document's entries into items, which still lack their Key.
// from is where the document was read, or nil for a file.
func (fd feed) items(doc *document, from *url.URL) []news.Item {
	base := from
	if base == nil {
		base, _ = url.Parse(cmp.Or(fd.link(nil, doc.self), fd.link(nil, doc.home)))
	}
	community := communityOf(doc.home) != news.FromFeed || communityOf(base.String()) != news.FromFeed
	items := make([]news.Item, 0, len(doc.entries))
	for _, e := range doc.entries {
		it := news.Item{Origin: news.FromFeed, Title: fd.redact(headline(e.title.raw, e.title.plain))}
		for _, link := range e.links {
			if it.URL == "" {
				it.URL = fd.link(base, link)
			}
		}
		for _, body := range e.bodies {
			if it.Text == "" {
				it.Text = fd.redact(body.words())
			}
		}
		if e.id != "" {
			it.GUID = news.KeyOf("id", fd.id, e.id)
		}
		it.Published, it.Precision = parseDate(e.published)
		it.Updated, it.UpdatedPrecision = parseDate(e.updated)
		if community {
			fd.asPost(&it, e)
		}
		if it.Title == "" {
			firstLine, _, _ := strings.Cut(it.Text, "\n")
			it.Title = text.Shorten(cmp.Or(firstLine, it.URL), 90)
		}
		if it.Title != "" { // else there is nothing to show
			items = append(items, it)
		}
	}
	return items
}
