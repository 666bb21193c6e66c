// Package explain looks an item up in what past runs kept, their rankings and
// their digests, to tell what became of it and to see what a reader's "more" or
// "less" refers to. It changes nothing and uses no network.
package explain

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"report/internal/archive"
	"report/internal/config"
	"report/internal/news"
	"report/internal/store"
	"report/internal/text"
)

// A History is what the runs of one profile have kept.
type History struct {
	Profile string
	Notes   []string // what could not be read

	rankings []store.Ranking // newest first
	digests  []archive.Entry // oldest first
}

// Open returns the histories of those of the profiles that have run. Without
// the database it makes do with the digests.
func Open(dirs config.Dirs, profiles []string) ([]*History, error) {
	state, stateErr := store.OpenExisting(dirs)
	if stateErr == nil {
		defer state.Close()
	}
	var histories []*History
	for _, name := range profiles {
		h := &History{Profile: name}
		var err error
		if h.digests, err = archive.Archive(dirs.Digests()).List(name); err != nil {
			return nil, err
		}
		if stateErr == nil {
			for ranking, err := range state.Candidates(name) {
				if h.readable(err) {
					h.rankings = append(h.rankings, ranking)
				}
			}
		} else if !errors.Is(stateErr, fs.ErrNotExist) {
			h.readable(stateErr)
		}
		if len(h.digests)+len(h.rankings) > 0 {
			histories = append(histories, h)
		}
	}
	return histories, nil
}

func (h *History) readable(err error) bool {
	if err != nil {
		h.Notes = append(h.Notes, "Not looked at: "+err.Error())
	}
	return err == nil
}

// A subject is what the reader asks about: a link, or words.
type subject struct {
	typed string
	link  *url.URL // canonical
	terms []string
}

func subjectOf(typed string) subject {
	s := subject{typed: strings.Trim(text.Clean(typed), "<>")}
	address := s.typed
	if host, _, hasPath := strings.Cut(address, "/"); hasPath && isDomain(host) {
		address = "https://" + address
	}
	if u, err := url.Parse(text.CanonicalURL(address)); err == nil && u.Host != "" && !strings.Contains(address, " ") {
		s.link = u
		return s
	}
	for word := range strings.FieldsSeq(s.typed) { // one by one, or "generics go" would hold a verb
		s.terms = append(s.terms, text.Terms(word)...)
	}
	return s
}

// matches reports whether an item has the link, is on the site, or has all the
// words in its headline and its source's name.
func (s subject) matches(title, address, source string) bool {
	switch {
	case s.link != nil:
		return text.CanonicalURL(address) == s.link.String()
	case strings.EqualFold(s.typed, title) || isDomain(s.typed) && onSite(address, s.typed):
		return true
	}
	terms := append(text.Terms(title), text.Terms(source)...)
	return len(s.terms) > 0 && !slices.ContainsFunc(s.terms, func(term string) bool { return !slices.Contains(terms, term) })
}

func hostOf(address string) string {
	u, err := url.Parse(text.CanonicalURL(address))
	if err != nil {
		return ""
	}
	return u.Host
}

func onSite(address, site string) bool {
	return strings.HasSuffix("."+hostOf(address), "."+strings.TrimPrefix(strings.ToLower(site), "www."))
}

// isDomain tells example.org from Node.js and ASP.NET.
func isDomain(s string) bool {
	if !strings.Contains(strings.Trim(s, "."), ".") || strings.ContainsAny(s, " /:") || s != strings.ToLower(s) {
		return false
	}
	_, registered := publicsuffix.PublicSuffix(s[strings.LastIndexByte(s, '.')+1:])
	return registered
}

// An item is one thing that was read, with what became of it.
type item struct {
	title, url, source string
	outcomes           []outcome // in the latest run that read it, and in the run that showed it
	shown              string    // where a digest has it
}

// An outcome is an item's place in one ranking.
type outcome struct {
	news.Candidate
	at        time.Time
	place, of int
}

// find returns the items that match: those of the latest run first, best first.
// It stops going back through the digests once it has enough.
func (h *History) find(s subject, enough int) []*item {
	var items []*item
	byIdentity := map[string]*item{}
	itemOf := func(title, address, source string) *item {
		identity := cmp.Or(text.CanonicalURL(address), source+"\n"+title)
		if byIdentity[identity] == nil {
			byIdentity[identity] = &item{title: title, url: address, source: source}
			items = append(items, byIdentity[identity])
		}
		return byIdentity[identity]
	}
	matched := map[[2]string]bool{} // most items are in every ranking
	for _, r := range h.rankings {
		for i, c := range r.Candidates {
			ok, known := matched[[2]string{c.Title, c.URL}]
			if !known {
				ok = s.matches(c.Title, c.URL, c.Source)
				matched[[2]string{c.Title, c.URL}] = ok
			}
			if !ok {
				continue
			}
			if it := itemOf(c.Title, c.URL, c.Source); len(it.outcomes) == 0 || c.Verdict == news.VerdictShown {
				it.outcomes = append(it.outcomes, outcome{c, r.At, i + 1, len(r.Candidates)})
			}
		}
	}
	showings := 0
	for _, entry := range slices.Backward(h.digests) {
		if showings >= enough {
			break
		}
		d, err := archive.Read(entry.Path)
		if !h.readable(err) || d.Kind != news.KindDigest {
			continue
		}
		eachReport(d, s.link != nil, func(r *news.Report, where string) {
			if s.matches(r.Title, r.URL, r.Source) {
				it := itemOf(r.Title, r.URL, r.Source)
				it.shown = cmp.Or(it.shown, fmt.Sprintf("Shown on %s %s (digest %s).", d.Created.In(d.Zone()).Format(day), where, d.ID))
				showings++
			}
		})
	}
	return items
}

// eachReport visits all that a digest links to, and says where it stands.
func eachReport(d *news.Digest, withThreads bool, visit func(r *news.Report, where string)) {
	for i, story := range slices.Concat(d.Stories, d.More) {
		where := fmt.Sprintf("as story %d of %d", i+1, len(d.Stories))
		if i >= len(d.Stories) {
			where = `under "Also worth a look"`
		}
		if story.Why != "" {
			visit(&story.Report, where+": "+story.Why)
		} else {
			visit(&story.Report, where)
		}
		for _, other := range story.Also {
			visit(&other, "merged into “"+story.Title+"”")
		}
		for _, thread := range story.Discussions {
			if withThreads && thread.URL != story.URL {
				visit(&news.Report{Title: story.Title, URL: thread.URL, Source: thread.Site}, "as a story's discussion")
			}
		}
	}
}
