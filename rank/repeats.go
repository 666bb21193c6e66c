package rank

import (
	"fmt"
	"slices"

	"report/internal/news"
)

// turns are words with which a headline says that something more has happened.
const turns = "now update updated aftermath fallout fixes fixed patch patches patched exploited " +
	"responds replies denies admits confirms apologizes apologises reverses reverts withdraws retracts cancels delays postpones " +
	"resigns fired arrested charged convicted sentenced acquitted sues settles fined appeals overturns blocks approves rejects " +
	"investigates investigation probe recalls rises climbs dies restored resumes reopens ends postmortem completes"

const (
	// leastKnown is how much of a headline the earlier story must hold for the
	// headline to tell nothing new.
	leastKnown = 0.4
	// mostLateness lets a development find its story after many days.
	mostLateness = 0.1
	// houseStyle is the likeness that one outlet's posts have from its habits.
	houseStyle = 0.1
)

// dropRetellings leaves out other outlets' accounts of what was delivered, and
// points a story that develops an earlier one to that entry.
func (p *pool) dropRetellings(stories []*story) []*story {
	if len(p.Recent) == 0 {
		return stories
	}
	r := p.newReader()
	turning := r.readText(turns, "")
	past := p.readHistory(r)
	inParallel(len(stories), func(from, to int) {
		j := repeatJudge{
			pool: p, past: past, shared: newTally(len(past.stories)),
			comparer: p.vocabulary.newComparer(), editions: newEditions(p.vocabulary), turning: p.vocabulary.newHolder().hold(turning),
		}
		for _, s := range stories[from:to] {
			j.place(s)
		}
	})
	return slices.DeleteFunc(stories, func(s *story) bool { return s.docs[0].verdict != "" })
}

// A repeatJudge compares stories with the delivered ones, on one core.
type repeatJudge struct {
	comparer
	pool     *pool
	past     *history
	editions *editions
	turning  probe
	shared   *tally
}

// place decides whether a story is a repeat, a development, or unrelated.
func (j *repeatJudge) place(s *story) {
	for _, d := range s.docs {
		if old := j.past.byHeadline[d.headline]; old != nil && old.isCopiedBy(s, d) {
			j.drop(s, old)
			return
		}
	}
	d := fullest(s.docs)
	old, c := j.closest(d)
	if old == nil {
		return
	}
	otherEdition := j.editions.differ(d, old.doc)
	if old.sharesOutlet(s) {
		nextOfSeries := otherEdition || d.headline == old.headline
		if !nextOfSeries && relatedness(c) > houseStyle {
			s.follows = &old.earlier
		}
		return
	}
	if c.convinces() && !otherEdition && !j.develops(d, old.doc) {
		j.drop(s, old)
	} else {
		s.follows = &old.earlier
	}
}

func (j *repeatJudge) drop(s *story, old *delivered) {
	s.judge(fmt.Sprintf("a retelling of %q, already shown on %s", old.Title, j.pool.date(old.earlier.At)))
}

// isCopiedBy judges a doc of s that has the headline of one of the reports.
func (old *delivered) isCopiedBy(s *story, d *doc) bool {
	if d.titleTerms < fewestHeadlineTerms {
		return false
	}
	if old.sharesOutlet(s) {
		// The next of a series has a later time; a post that has moved keeps its own.
		isMoved := func(report *doc) bool { return report.headline == d.headline && report.since.Equal(d.since) }
		return d.Precision == news.Exact && slices.ContainsFunc(old.reports, isMoved)
	}
	return d.since.Sub(old.since).Abs() < copyWindow
}

func (old *delivered) sharesOutlet(s *story) bool {
	for _, d := range s.docs {
		if slices.ContainsFunc(old.reports, func(report *doc) bool { return sameOutlet(d, report) }) {
			return true
		}
	}
	return false
}

// closest returns the delivered story that d is most related to, if any is.
func (j *repeatJudge) closest(d *doc) (old *delivered, best comparison) {
	for _, other := range j.past.suggest(d, j.shared) {
		c := j.compare(d, other.doc)
		if c.agreement >= leastAgreement && relatedness(c) > relatedness(best) {
			old, best = other, c
		}
	}
	return old, best
}

// relatedness is above zero for two texts on one matter, however far apart in time.
func relatedness(c comparison) float64 { return c.wording - min(c.lateness, mostLateness) - c.alone }

// develops reports whether a headline tells what the earlier story did not.
// In doubt it does: a repeat costs the reader less than lost news.
func (j *repeatJudge) develops(d, old *doc) bool {
	known := j.second.hold(old)
	isNewTurn := func(t term) bool { return j.turning.holds(t) && !known.holds(t) }
	return known.covers(d) < leastKnown || j.editions.figuresDiffer(d, old) ||
		slices.ContainsFunc(d.terms[:d.titleTerms], isNewTurn)
}
