package claim

import (
	"errors"
	"fmt"
	"slices"
)

// addedClause refuses words that the evidence lacks when they replace nothing, and so are no paraphrase.
func (c *comparison) addedClause() error {
	for _, g := range c.gaps() {
		added := substance(g.added)
		if g.placed && !c.adrift(g.added[0].clause) {
			added -= len(g.replaced)
		} else if !c.adrift(g.added[0].clause) {
			continue
		}
		if added <= 0 || c.paraphrases(g) {
			continue
		}
		limit := addedAllowance * float64(added)
		if &g.added[len(g.added)-1] == &c.said.terms[len(c.said.terms)-1] {
			limit *= trailingWeight
		}
		if rest := c.looseness(g.added); rest < limit {
			return fmt.Errorf("the evidence says nothing of %q", quote(g.added))
		}
	}
	return nil
}

// paraphrases reports whether one added word only names the kind of thing at hand, as "deal" or "company" does.
func (c *comparison) paraphrases(g gap) bool {
	return !slices.ContainsFunc(g.added, func(t term) bool { return !t.glue && !t.subject })
}

// adrift reports whether no term of a clause stands in the company that it has in the evidence.
func (c *comparison) adrift(clause int) bool {
	for i := range c.said.terms {
		if c.said.terms[i].clause == clause && c.fits[i] >= 0.75 {
			return false
		}
	}
	return true
}

func substance(terms []term) int {
	n := 0
	for i := range terms {
		if !terms[i].glue {
			n++
		}
	}
	return n
}

// tooLoose refuses a sentence that strays too far from the evidence as a whole.
func (c *comparison) tooLoose() error {
	if !slices.ContainsFunc(c.matches, func(found []int) bool { return len(found) > 0 }) {
		return errors.New("it has nothing in common with the evidence")
	}
	if c.looseness(nil) > maxLooseness {
		return errors.New("too much of it is not in the evidence")
	}
	return nil
}

// looseness is 0 for a sentence that keeps its source's words in their company, and near 1 for one with other words.
func (c *comparison) looseness(except []term) float64 {
	main := c.mainSource()
	total, weights := 0.0, looseningPrior
	for i := range c.said.terms {
		t := &c.said.terms[i]
		if len(except) > 0 && len(c.matches[i]) == 0 && t.clause == except[0].clause && slices.ContainsFunc(except, func(e term) bool { return e.key == t.key }) {
			continue
		}
		weight := 1 + lateWeight*(float64(i+1)/float64(len(c.said.terms))-0.5)
		if t.glue {
			weight *= glueWeight
		}
		if t.class == amount {
			weight *= amountWeight
		}
		cost := 1.0
		if len(c.matches[i]) > 0 {
			cost = movedCost * max(0, 1-c.fits[i]/goodFit)
			if !slices.ContainsFunc(c.matches[i], func(j int) bool { return c.source.terms[j].sentence == main }) {
				cost += strayCost
			}
			if len(c.source.byKey[t.key]) == 0 {
				cost += synonymCost
			}
		}
		total, weights = total+weight*cost, weights+weight
	}
	return total / weights
}

// mainSource returns the source sentence that has the most of the sentence's terms.
func (c *comparison) mainSource() int {
	shares, main := map[int]int{}, 0
	for _, found := range c.matches {
		last := -1
		for _, j := range found {
			if s := c.source.terms[j].sentence; s != last {
				if shares[s]++; shares[s] > shares[main] {
					main = s
				}
				last = s
			}
		}
	}
	return main
}
