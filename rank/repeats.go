package rank

import (
	"fmt"
	"slices"
	"strings"

	"report/internal/news"
)

// A delivered is a story of a recent digest.
type delivered struct {
	*doc    // its headlines and all that is still known of its text
	earlier news.Earlier
	reports []*doc
}

// turns are words with which a headline says that something more has happened.
const turns = "after now again update updated follow-up aftermath fallout fixes fixed patch patches patched exploited " +
	"responds replies denies admits confirms apologizes apologises reverses reverts withdraws retracts cancels delays postpones " +
	"resigns fired arrested charged convicted sentenced acquitted sues settles fined appeals overturns blocks approves rejects " +
	"investigates investigation probe recalls rises climbs dies restored resumes reopens ends postmortem completes"

// dropRetellings leaves out other outlets' accounts of what was delivered, and
// points a story that develops an earlier one to that entry.
func (p *pool) dropRetellings(stories []*story) []*story {
	r := p.newReader()
	past, turning := p.readRecent(r), r.readText(turns, "")
	if len(past) == 0 {
		return stories
	}
	holders := make([][]int32, len(p.vocabulary.idf))
	for i, old := range past {
		for _, t := range old.terms {
			if len(holders[t.id()]) < mostHolders {
				holders[t.id()] = append(holders[t.id()], int32(i))
			}
		}
	}
	inParallel(len(stories), func(from, to int) {
		c := comparer{p, past, holders, p.vocabulary.newProbe(), p.vocabulary.newProbe(), p.vocabulary.newProbe(), make([]uint16, len(past))}
		c.turning.add(turning, 1)
		for _, s := range stories[from:to] {
			c.place(s)
		}
	})
	return slices.DeleteFunc(stories, func(s *story) bool { return s.docs[0].verdict != "" })
}

// mostHolders bounds the delivered stories that one term can suggest.
const mostHolders = 20

// readRecent returns the delivered stories, newest first.
func (p *pool) readRecent(r *reader) (past []delivered) {
	stillListed := map[news.Key]string{}
	for _, d := range p.docs {
		if _, shown := p.Shown[d.Key]; shown && len(d.Text) > len(stillListed[d.Key]) {
			stillListed[d.Key] = d.Text
		}
	}
	digests := slices.SortedStableFunc(slices.Values(p.Recent), func(a, b *news.Digest) int { return b.Created.Compare(a.Created) })
	for _, digest := range digests {
		for _, s := range slices.Concat(digest.Stories, digest.More) {
			old := delivered{earlier: news.Earlier{Title: s.Title, URL: s.URL, Showing: news.Showing{Digest: digest.ID, At: digest.Created}}}
			var known []string
			for _, report := range append([]news.Report{s.Report}, s.Also...) {
				old.reports = append(old.reports, &doc{Item: &news.Item{Source: report.Source, URL: report.URL, Origin: report.Origin}})
				known = append(known, report.Title)
			}
			for _, sentence := range s.Sentences {
				known = append(append(known, sentence.Text), sentence.Evidence...)
			}
			if len(s.Keys) > 0 {
				known = append(known, stillListed[s.Keys[0]])
			}
			old.doc = r.readText(s.Title, strings.Join(slices.Compact(known[1:]), "\n"))
			if old.since = s.Since(); old.since.IsZero() {
				old.since = digest.Created
			}
			past = append(past, old)
		}
	}
	return past
}

type comparer struct {
	*pool
	past                []delivered
	holders             [][]int32 // by term
	fresh, old, turning probe
	shared              []uint16
}

// place compares a story with the delivered one that it is most like.
func (c *comparer) place(s *story) {
	d := slices.MaxFunc(s.docs, func(a, b *doc) int { return len(a.terms) - len(b.terms) })
	c.fresh.add(d, 1)
	defer c.fresh.clear(d)
	var old *delivered
	var margin float64
	for _, i := range c.suggest(d) {
		other := &c.past[i]
		if m := c.fresh.dot(other.doc) - min(leastLikeness(d, other.doc), max(leastLikeness(d, d), 0.3)); m > margin && headlinesAgree(c.fresh, c.old, d, other.doc) {
			old, margin = other, m
		}
	}
	if old == nil {
		return
	}
	own := slices.ContainsFunc(old.reports, func(report *doc) bool { return sameOutlet(d, report) })
	differ := editionsDiffer(d.Title, old.Title)
	switch {
	case own && (differ || d.headline == old.headline): // the next of a series
	case !own && !differ && c.fresh.dot(old.doc) > leastLikeness(d, old.doc) && !c.develops(d, old.doc):
		s.judge(fmt.Sprintf("a retelling of %q, already shown on %s", old.Title, c.date(old.earlier.At)))
	case !own || margin > 0.1: // one outlet's posts share its habits of speech
		s.follows = &old.earlier
	}
}

// suggest returns the delivered stories that hold two terms of the headline.
func (c *comparer) suggest(d *doc) (found []int32) {
	for _, t := range d.terms[:d.titleTerms] {
		for _, i := range c.holders[t.id()] {
			if c.shared[i]++; c.shared[i] == 2 {
				found = append(found, i)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b int32) int { return int(c.shared[b]) - int(c.shared[a]) })
	clear(c.shared)
	return found[:min(len(found), mostNeighbours)]
}

// develops reports whether a headline tells what the earlier story did not.
// In doubt it does: a repeat costs the reader less than lost news.
func (c *comparer) develops(d, old *doc) bool {
	c.old.add(old, 1)
	defer c.old.clear(old)
	return c.old.covers(d) < leastKnown || slices.ContainsFunc(d.terms[:d.titleTerms], func(t term) bool {
		return c.old.weights[t.id()] == 0 && c.turning.weights[t.id()] > 0
	})
}
