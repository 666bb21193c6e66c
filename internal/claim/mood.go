package claim

import (
	"fmt"
	"slices"
)

// nearlyAsGood is the share of the best fit at which another place in the source may be the one meant.
const nearlyAsGood = 0.8

// changedMood refuses a negation that was added or dropped, and a hedge, plan or allegation turned into fact.
func (c *comparison) changedMood() error {
	for i, t := range c.said.terms {
		if !c.found(i) {
			continue
		}
		j := c.best[i][0]
		problem := c.moodProblem(i, j)
		if problem == "" || !c.retells(single(i), single(j)) && !c.turnsSentence(i, j) {
			continue
		}
		agrees := func(l int) bool { return c.fit(i, l) >= nearlyAsGood*c.fits[i] && c.moodProblem(i, l) == "" }
		if !slices.ContainsFunc(c.matches[i], agrees) {
			return fmt.Errorf(problem, t.text)
		}
	}
	return nil
}

// turnsSentence reports whether one side negates the term and the other negates
// nothing near it, in a sentence that otherwise keeps to its source.
func (c *comparison) turnsSentence(i, j int) bool {
	added := c.said.terms[i].cue&negation != 0 && c.source.clausesWith(negation, j) == 0
	dropped := c.source.terms[j].cue&negation != 0 && c.said.clausesWith(negation, i) == 0
	return c.strays <= maxStrays && (added || dropped && c.fits[i] >= goodFit)
}

// moodProblem returns a format for the name of term i, or nothing if it has the mood of source term j.
func (c *comparison) moodProblem(i, j int) string {
	saidMood := c.saidMood(i)
	added := c.said.cuesOn(i, c.found) &^ c.sourceMood(j)
	dropped := c.source.cuesOn(j, c.repeats) &^ saidMood
	isDone := func(t *term) bool { return t.past && t.lead == "" }
	switch {
	case added&negation != 0:
		return "it negates %q, and the evidence does not"
	case dropped&negation != 0:
		return "the evidence negates %q, and it does not"
	case dropped&doubt != 0 && c.said.clausesWith(doubt, i) < c.source.clausesWith(doubt, j):
		return "the evidence gives %q as a possibility or plan, not as fact"
	case dropped&allegation != 0 && c.said.clausesWith(allegation, i) == 0:
		return "the evidence gives %q as an allegation, not as fact"
	case dropped&future != 0 && isDone(&c.said.terms[i]) && saidMood&doubt == 0:
		return "the evidence has %q still to come"
	case added&future != 0 && isDone(&c.source.terms[j]) && c.source.clausesWith(doubt|future, j) == 0:
		return "the evidence has %q as already done"
	}
	return ""
}

// saidMood returns the cues that may bear on term i. One elsewhere in its
// clause may have moved there, unless the source has it in that place too.
func (c *comparison) saidMood(i int) cue {
	mood, clause := c.said.terms[i].hint, c.said.clauseOf(i)
	for k := clause.from; k < clause.to; k++ {
		moved := c.said.terms[k].hint
		for _, l := range c.best[k] {
			moved &^= c.source.terms[l].hint
		}
		mood |= moved
	}
	return mood
}

// sourceMood is saidMood for source term j.
func (c *comparison) sourceMood(j int) cue {
	mood, clause := c.source.terms[j].hint, c.source.clauseOf(j).near(j, 2*reach)
	for l := clause.from; l < clause.to; l++ {
		moved := c.source.terms[l].hint
		for k := 0; moved != 0 && k < len(c.said.terms); k++ {
			if c.same(k, l) {
				moved &^= c.said.terms[k].hint
			}
		}
		mood |= moved
	}
	return mood
}

// cuesOn returns the cues that surely bear on term i: its own, and those of the
// two terms before it in its clause, as far as the other side left them out.
func (p *passage) cuesOn(i int, shared func(int) bool) cue {
	cues, first := p.terms[i].cue, p.clauseOf(i).near(i, 2).from
	for k := i - 1; k >= first && !shared(k); k-- {
		cues |= p.terms[k].cue
	}
	return cues
}

// clausesWith counts the clauses that have one of the cues, in the sentence of term i.
func (p *passage) clausesWith(cues cue, i int) int {
	const longSentence = 50 // terms; evidence may have no full stops at all
	n, last := 0, -1
	for _, t := range p.in(p.sentenceOf(i).near(i, longSentence)) {
		if t.clause != last && t.hint&cues != 0 {
			n, last = n+1, t.clause
		}
	}
	return n
}
