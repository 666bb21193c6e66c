package rank

import (
	"slices"
	"strings"

	"report/internal/news"
)

// A delivered is a story of a recent digest.
type delivered struct {
	*doc    // its headlines and all that is still known of its text
	earlier news.Earlier
	reports []*doc // with no text
}

// A history is the delivered stories, and the means to find them.
type history struct {
	stories    []*delivered // newest first
	byTerm     [][]int32    // places in stories
	byHeadline map[news.Key]*delivered
}

// mostHolders bounds the delivered stories that one term can suggest.
const mostHolders = 20

func (p *pool) readHistory(r *reader) *history {
	// A digest keeps only a few sentences, but the source may still list the text.
	stillListed := map[news.Key]string{}
	for _, d := range p.docs {
		if _, shown := p.Shown[d.Key]; shown && len(d.Text) > len(stillListed[d.Key]) {
			stillListed[d.Key] = d.Text
		}
	}
	h := &history{byHeadline: map[news.Key]*delivered{}}
	newestFirst := func(a, b *news.Digest) int { return b.Created.Compare(a.Created) }
	for _, digest := range slices.SortedStableFunc(slices.Values(p.Recent), newestFirst) {
		for _, s := range slices.Concat(digest.Stories, digest.More) {
			h.stories = append(h.stories, r.readDelivered(digest, s, stillListed))
		}
	}
	h.byTerm = make([][]int32, len(p.vocabulary.idf))
	for i, old := range h.stories {
		for _, t := range old.terms {
			if len(h.byTerm[t.id()]) < mostHolders {
				h.byTerm[t.id()] = append(h.byTerm[t.id()], int32(i))
			}
		}
		for _, report := range old.reports {
			if h.byHeadline[report.headline] == nil && report.headline != 0 {
				h.byHeadline[report.headline] = old
			}
		}
	}
	return h
}

func (r *reader) readDelivered(digest *news.Digest, s news.Story, stillListed map[news.Key]string) *delivered {
	showing := news.Showing{Digest: digest.ID, At: digest.Created}
	old := &delivered{earlier: news.Earlier{Title: s.Title, URL: s.URL, Showing: showing}}
	for _, report := range append([]news.Report{s.Report}, s.Also...) {
		it := &news.Item{Source: report.Source, URL: report.URL}
		old.reports = append(old.reports, &doc{Item: it, since: report.Since(), headline: r.headlineKey(report.Title)})
	}

	var known []string
	for _, report := range s.Also {
		known = append(known, report.Title)
	}
	for _, sentence := range s.Sentences {
		known = append(known, sentence.Text)
		known = append(known, sentence.Evidence...)
	}
	if len(s.Keys) > 0 {
		known = append(known, stillListed[s.Keys[0]])
	}
	old.doc = r.readText(s.Title, strings.Join(slices.Compact(known), "\n"))
	old.since = s.Since()
	if old.since.IsZero() {
		old.since = digest.Created
	}
	return old
}

// suggest returns a few delivered stories that hold two terms of d's headline,
// those that hold most first.
func (h *history) suggest(d *doc, shared *tally) (suggested []*delivered) {
	const mostSuggested = 4
	for _, t := range d.terms[:d.titleTerms] {
		for _, i := range h.byTerm[t.id()] {
			shared.count(i)
		}
	}
	for _, i := range shared.take(mostSuggested) {
		suggested = append(suggested, h.stories[i])
	}
	return suggested
}
