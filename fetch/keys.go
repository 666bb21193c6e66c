package fetch

import (
	"strings"
	"time"

	"report/internal/news"
	"report/internal/text"
)

// assignKeys gives each item its Key, and takes away the GUIDs that cannot be
// trusted. A URL is an item's key unless the feed uses that page for several
// items: a changelog with anchors, or a podcast that links to its home page.
// What the feed listed before counts too, since it may list one at a time.
func (r *record) assignKeys(source, home string, last *record) {
	r.distrustIDs(last)
	pages := make([]string, len(r.Items))
	first := make(map[string]*news.Item, len(r.Items))
	shared := map[string]bool{"": true, text.CanonicalURL(home): true}
	for i := range r.Items {
		it := &r.Items[i]
		pages[i] = text.CanonicalURL(it.URL)
		if other := first[pages[i]]; other == nil {
			first[pages[i]] = it
		} else if d := compare(it, other); d.title || (d.text && d.date) || (d.anchor && (d.text || d.date)) {
			shared[pages[i]] = true
		}
	}

	known := map[news.Key]news.Key{} // by GUID, and by the key that it would get as one of several
	for i := range last.Items {
		old := &last.Items[i]
		page := text.CanonicalURL(old.URL)
		it := first[page]
		if it == nil {
			continue
		}
		known[old.GUID], known[privateKey(source, page, old)] = old.Key, old.Key
		d := compare(it, old)
		another := (it.GUID == 0 || it.GUID != old.GUID) && ((d.anchor && (d.title || d.date)) || (d.title && d.text && d.date))
		shared[page] = shared[page] || another || old.Key != news.KeyOf(page)
	}
	delete(known, 0)

	for i := range r.Items {
		it := &r.Items[i]
		if it.Key = news.KeyOf(pages[i]); !shared[pages[i]] || it.Discussion != nil {
			continue
		}
		it.Key = privateKey(source, pages[i], it)
		for _, alias := range []news.Key{it.GUID, it.Key} {
			if key, ok := known[alias]; ok {
				it.Key = key
			}
		}
	}
}

func privateKey(source, page string, it *news.Item) news.Key {
	detail := it.Since().Format(time.RFC3339)
	if it.Published == nil { // an update's time changes, so it cannot name the item
		detail = it.Text[:min(len(it.Text), 200)]
	}
	return news.KeyOf(source, page, anchorOf(it), it.Title, detail)
}

// distrustIDs drops ids that name several items, at once or in turn.
func (r *record) distrustIDs(last *record) {
	first := make(map[news.Key]*news.Item, len(r.Items))
	repeated := map[news.Key]bool{}
	for i := range r.Items {
		it := &r.Items[i]
		if other := first[it.GUID]; other == nil {
			first[it.GUID] = it
		} else if it.URL != other.URL || it.Title != other.Title {
			repeated[it.GUID] = true
		}
	}
	for i := range last.Items {
		old := &last.Items[i]
		if it := first[old.GUID]; it != nil && old.GUID != 0 && !repeated[old.GUID] {
			d := compare(it, old)
			r.ReusesIDs = r.ReusesIDs || (it.URL != old.URL && d.title && d.text && it.Published != nil && d.date)
		}
	}
	for i := range r.Items {
		if r.ReusesIDs || repeated[r.Items[i].GUID] {
			r.Items[i].GUID = 0
		}
	}
}

type difference struct{ title, text, date, anchor bool }

func compare(a, b *news.Item) difference {
	return difference{a.Title != b.Title, a.Text != b.Text, !a.Since().Equal(b.Since()), anchorOf(a) != anchorOf(b)}
}

func anchorOf(it *news.Item) string {
	_, anchor, _ := strings.Cut(it.URL, "#")
	return anchor
}
