package rank

import (
	"math"
	"slices"
)

// These were chosen on the labelled story sets together, and on real feeds.
const (
	// agreementWeight is what agreeing headlines add to the cosine, from none
	// to full. At usualAgreement they add nothing.
	agreementWeight = 0.1
	usualAgreement  = 0.5
	// leastAgreement keeps apart texts that share only boilerplate, and keeps a
	// roundup away from the stories that it mentions.
	leastAgreement = 0.25

	// Two reports need pairLikeness and pairAgreement when no third bears them out.
	pairAgreement = 0.35
	pairLikeness  = 0.25
	// Short texts are alike by chance more easily. They need shortTextLikeness
	// divided by the number of their terms, where that is more.
	shortTextLikeness = 4

	// Reports further apart than newsCycle lose dailyLoss of likeness a day.
	newsCycle = day + day/2
	dailyLoss = 0.07
)

// A comparison says how alike two docs are.
type comparison struct {
	// wording is the cosine of the texts, adjusted for agreement.
	wording float64
	// agreement is the geometric mean of the share of each headline that the
	// other doc holds, so it is high only if both are about one thing.
	agreement float64
	// lateness is what the time between the docs takes from the wording.
	lateness float64
	// alone is the likeness that the docs need with no other evidence.
	alone float64
}

func (c comparison) likeness() float64 { return c.wording - c.lateness }

// convinces reports whether the two docs, taken alone, report one event.
func (c comparison) convinces() bool {
	return c.agreement >= pairAgreement && c.likeness() >= c.alone
}

// A comparer compares docs. It is fastest when the first doc stays the same,
// and is not safe for concurrent use.
type comparer struct{ first, second *holder }

func (v *vocabulary) newComparer() comparer { return comparer{v.newHolder(), v.newHolder()} }

func (c comparer) compare(a, b *doc) comparison {
	ofA, ofB := c.first.hold(a), c.second.hold(b)
	agreement := math.Sqrt(ofA.covers(b) * ofB.covers(a))
	return comparison{
		wording:   ofA.dot(b) + agreementWeight*(agreement-usualAgreement),
		agreement: agreement,
		lateness:  lateness(a, b),
		alone:     max(pairLikeness, shortTextLikeness/float64(min(len(a.terms), len(b.terms))+2)),
	}
}

// headlinesMeet reports whether the headlines have a term in common.
func headlinesMeet(a, b *doc) bool {
	return slices.ContainsFunc(a.terms[:a.titleTerms], func(t term) bool {
		return slices.ContainsFunc(b.terms[:b.titleTerms], func(u term) bool { return t.id() == u.id() })
	})
}

func lateness(a, b *doc) float64 {
	if a.since.IsZero() || b.since.IsZero() {
		return 0
	}
	beyond := max(a.since.Sub(b.since).Abs()-newsCycle, 0)
	return dailyLoss * float64(beyond) / float64(day)
}
