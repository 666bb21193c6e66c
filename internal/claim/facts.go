package claim

import (
	"fmt"
	"slices"
	"unicode"
)

// missingFact refuses a name, amount, date or grave word that the evidence lacks.
func (c *comparison) missingFact() error {
	for i, t := range c.said.terms {
		if t.isFact() && !c.found(i) {
			return errMissing(t.text)
		}
	}
	return nil
}

// changedAmount refuses an amount that has kept its value, but not its bound, its rate or what it counts.
func (c *comparison) changedAmount() error {
	for i, t := range c.said.terms {
		kept := func(j int) bool { return keepsTerms(&t, &c.source.terms[j]) && c.countsSame(i, j) }
		if t.class == amount && c.found(i) && !slices.ContainsFunc(c.best[i], kept) {
			return fmt.Errorf("the evidence says something else of %q", t.text)
		}
	}
	return nil
}

// keepsTerms compares the words that qualify two equal amounts. "More than 500" may become "500", but "up to 500" may not.
func keepsTerms(t, old *term) bool {
	isCeiling := func(t *term) bool { return t.ledBy("less_than", "fewer_than", "under", "at_most", "up_to") }
	isStep := func(t *term) bool { return t.ledBy("from", "to", "by") }
	switch {
	case isCeiling(t) != isCeiling(old):
		return false
	case t.ledBy("more_than", "at_least"):
		return old.ledBy("more_than", "at_least", "over")
	case isStep(t) && isStep(old) && t.lead != old.lead && t.unit != "":
		return false
	}
	return t.rate == "" || old.rate != ""
}

func (t *term) ledBy(prepositions ...string) bool { return slices.Contains(prepositions, t.lead) }

// countsSame is false when a new word stands for the thing that the source counts.
func (c *comparison) countsSame(i, j int) bool {
	if !c.said.countsNext(i) || !c.source.countsNext(j) {
		return true
	}
	return c.found(i+1) || c.said.terms[i+1].glue || c.repeats(j+1)
}

// countsNext reports whether amount i counts the word after it, as in "2,000 banks" but not in "Tern 2 adds".
func (p *passage) countsNext(i int) bool {
	isVersion := p.terms[i].joined && i > 0 && p.terms[i-1].isName()
	return !isVersion && p.terms[i].unit == "" && i+1 < len(p.terms) && p.terms[i+1].joined
}

// splicedName refuses one person's first name with another's last.
func (c *comparison) splicedName() error {
	for last := range c.said.terms {
		first := last - 1
		if !c.said.continuesName(last) || c.said.terms[first].known || c.said.terms[last].known || !c.found(first) {
			continue
		}
		allowsLast := func(j int) bool {
			hasSurname := c.source.continuesName(j+1) && !c.source.terms[j+1].known
			return !hasSurname || c.foundIn(last, span{j + 1, j + 3}) // perhaps after a middle name
		}
		if !slices.ContainsFunc(c.matches[first], allowsLast) {
			return errMissing(c.said.quote(span{first, last + 1}))
		}
	}
	return nil
}

// replacedName refuses a new word in the very place of a name. That catches the
// names which no capital marks: the first word, ripgrep, and those in Chinese.
func (c *comparison) replacedName() error {
	if c.strays > maxStrays+1 {
		return nil
	}
	for _, g := range c.gaps() {
		if g.replaced.size() > 0 && replacesName(c.said.in(g.added), c.source.in(g.replaced)) {
			return errInstead(c.said.quote(g.added), c.source.quote(g.replaced))
		}
	}
	return nil
}

func replacesName(added, replaced []term) bool {
	t, old := &added[0], &replaced[0]
	switch first := firstRune(t.folded); {
	case first > unicode.MaxLatin1: // the lists hold no paraphrases in other scripts
		return len(added) > 1 || len(t.folded) > len(string(first))
	case len(added) > 2 || t.glue:
		return false
	case t.capital && old.capital:
		return old.isName()
	}
	return len(added) == 1 && len(replaced) == 1 && t.isUnlisted() && (old.isUnlisted() || old.isName())
}
