package claim

import (
	"fmt"
	"slices"
)

// How much better than a term's own match a rival must fit in its place to show a mistake.
const (
	rivalMargin     = 0.5
	otherUnitMargin = 1.0
)

// reversedWord refuses a word that stands where the evidence has its opposite.
func (c *comparison) reversedWord() error {
	return c.findRival(func(i, j int) bool {
		if !c.said.terms[i].opposes(&c.source.terms[j]) {
			return false
		}
		if !c.found(i) && c.fit(i, j) >= goodFit && !c.repeats(j) {
			return true
		}
		// A passive puts its verb where the source may have another.
		movedVerb := c.said.terms[i].past && c.foundIn(i, c.source.clauseOf(j))
		return !movedVerb && c.displaces(i, j, rivalMargin)
	})
}

// misplacedFigure refuses an amount or date of the evidence that stands where the evidence has another.
func (c *comparison) misplacedFigure() error {
	return c.findRival(func(i, j int) bool {
		switch t, rival := &c.said.terms[i], &c.source.terms[j]; {
		case t.class != rival.class || t.class != amount && t.class != date:
			return false
		case t.unit != rival.unit:
			return c.displaces(i, j, otherUnitMargin)
		}
		return c.displaces(i, j, rivalMargin)
	})
}

// tradedAmounts refuses two amounts that each follow the word which the evidence puts before the other.
func (c *comparison) tradedAmounts() error {
	for i, a := range c.said.terms {
		for k, b := range c.said.terms[:i] {
			if a.class == amount && b.class == amount && c.followsWordOf(i, k) && c.followsWordOf(k, i) {
				return fmt.Errorf("the evidence has %q and %q the other way round", b.text, a.text)
			}
		}
	}
	return nil
}

// followsWordOf reports whether the word before term i is the one that the source has before term k instead.
func (c *comparison) followsWordOf(i, k int) bool {
	follows := func(j int) bool { return c.same(i-1, j-1) }
	return i > 0 && slices.ContainsFunc(c.best[k], follows) && !slices.ContainsFunc(c.matches[i], follows)
}

func (c *comparison) findRival(isRival func(i, j int) bool) error {
	for i := range c.said.terms {
		for j := range c.source.terms {
			if isRival(i, j) {
				return errInstead(c.said.terms[i].text, c.source.terms[j].text)
			}
		}
	}
	return nil
}

// displaces reports whether source term j belongs in the place of term i.
func (c *comparison) displaces(i, j int, margin float64) bool {
	fit := c.fit(i, j)
	if fit < c.fits[i]+margin || c.same(i, j) || !c.retells(single(i), single(j)) {
		return false
	}
	for k := range c.said.terms {
		if c.same(k, j) && c.fit(k, j) >= fit {
			return false // the sentence has it in as good a place
		}
	}
	company := func(l int) int {
		around, clause := c.said.all().near(i, reach), c.source.clauseOf(l)
		return c.shared(span{around.from, i}, clause) + c.shared(span{i + 1, around.to}, clause)
	}
	rivalCompany := company(j)
	return !slices.ContainsFunc(c.matches[i], func(own int) bool { return company(own) > rivalCompany })
}
