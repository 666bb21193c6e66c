package claim

import (
	"errors"
	"fmt"
	"slices"
)

const (
	// A term that the evidence lacks costs 1. One that it has costs slipCost for
	// each of: lost neighbours, being outside the main sentence, being a synonym.
	slipCost   = 0.3
	glueWeight = 0.25
	// maxLooseness trades unsupported sentences caught against good ones replaced.
	maxLooseness = 0.43
	// copiedLooseness is what the rest of a sentence may have, for each added
	// word, and still count as copied.
	copiedLooseness = 0.05
	// anchorFit is the fit from which a term ties its clause to the source.
	anchorFit = 0.75
)

// tooLoose refuses a sentence that strays too far from the evidence as a whole.
func (c *comparison) tooLoose() error {
	if c.main.size() == 0 {
		return errors.New("it has nothing in common with the evidence")
	}
	if c.looseness(span{}) > maxLooseness {
		return errors.New("too much of it is not in the evidence")
	}
	return nil
}

// looseness is 0 for a sentence that keeps its source's words in their company,
// and near 1 for one with other words. Late terms weigh more, because a model
// tends to add its own at the end.
func (c *comparison) looseness(except span) float64 {
	total, weights := 0.0, 0.5 // so that one word does not decide a short sentence
	for i, t := range c.said.terms {
		if except.holds(i) {
			continue
		}
		weight := 0.5 + float64(i+1)/float64(len(c.said.terms))
		if t.glue {
			weight *= glueWeight
		}
		total, weights = total+weight*c.cost(i), weights+weight
	}
	return total / weights
}

func (c *comparison) cost(i int) float64 {
	if !c.found(i) {
		return 1
	}
	cost := slipCost * max(0, 1-c.fits[i]/goodFit)
	if !c.foundIn(i, c.main) {
		cost += slipCost
	}
	if len(c.source.byKey[c.said.terms[i].key]) == 0 {
		cost += slipCost
	}
	return cost
}

// addedContent refuses new words that replace nothing, in a sentence that otherwise copies its source.
func (c *comparison) addedContent() error {
	for _, g := range c.gaps() {
		limit := copiedLooseness * float64(c.surplus(g))
		if g.added.to == len(c.said.terms) {
			limit *= 2 // where most additions are
		}
		if c.copiesAllBut(g.added) && c.looseness(g.added) < limit {
			return fmt.Errorf("the evidence says nothing of %q", c.said.quote(g.added))
		}
	}
	return nil
}

// copiesAllBut reports whether the main source sentence has the other words.
// Names and figures may come from elsewhere, as they do from a title.
func (c *comparison) copiesAllBut(added span) bool {
	for i, t := range c.said.terms {
		if !added.holds(i) && !t.glue && !t.isFact() && !c.foundIn(i, c.main) {
			return false
		}
	}
	return true
}

// surplus counts the words of a gap that cannot be standing for words of the source.
func (c *comparison) surplus(g gap) (n int) {
	added := c.said.in(g.added)
	if !slices.ContainsFunc(added, func(t term) bool { return !t.isGeneral() }) {
		return 0
	}
	for _, t := range added {
		if !t.glue {
			n++
		}
	}
	clause := c.said.clauseOf(g.added.from)
	switch {
	case slices.Max(c.fits[clause.from:clause.to]) < anchorFit: // the whole clause is new
		return n
	case g.placed:
		return n - g.replaced.size()
	}
	return 0
}
