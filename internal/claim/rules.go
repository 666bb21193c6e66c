package claim

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// missingFact refuses a name, amount or date that the evidence lacks.
func (c *comparison) missingFact() error {
	for i := range c.said.terms {
		if t := &c.said.terms[i]; len(c.matches[i]) == 0 && (t.class != ordinary || t.grave || t.capital && unlisted(t)) {
			return fmt.Errorf("%q is not in the evidence", t.text)
		}
	}
	return nil
}

// unlisted reports whether a word is in no list and is not built like an English word.
func unlisted(t *term) bool {
	return !t.known && !slices.ContainsFunc([]string{"ed", "ing", "ly", "tion", "tions", "ment", "ments", "ity", "ness", "ive", "ous", "able", "ful"},
		func(ending string) bool { return len(t.folded) > len(ending)+2 && strings.HasSuffix(t.folded, ending) })
}

// replacedWord refuses a new word in the very place of a name, or of the thing that a number counts.
func (c *comparison) replacedWord() error {
	for _, g := range c.gaps() {
		if c.strays > maxStrays+1 || len(g.replaced) == 0 || len(g.added) > 2 && !isUnspaced(firstRune(g.added[0].text)) {
			continue
		}
		for i := range g.added {
			t, old := &g.added[i], &g.replaced[min(i, len(g.replaced)-1)]
			sameSize := len(g.added) == len(g.replaced)
			foreign := firstRune(t.folded) > unicode.MaxLatin1 && len(t.folded)*len(g.added) > 3
			if foreign || t.capital && old.capital && (old.class == name || unlisted(old)) && !t.glue || sameSize && len(g.added) == 1 && unlisted(t) && (unlisted(old) || old.class == name) {
				return fmt.Errorf("it says %q where the evidence says %q", quote(g.added), quote(g.replaced))
			}
		}
	}
	return nil
}

// misplaced refuses an amount, date or direction that stands where the evidence has another.
func (c *comparison) misplaced() error {
	for i := range c.said.terms {
		t := &c.said.terms[i]
		for j := range c.source.terms {
			rival := &c.source.terms[j]
			margin := rivalry(t, rival)
			if margin == 0 || c.same(i, j) || c.fit(i, j) < c.fits[i]+margin || !c.retells(i, j, retoldShare) {
				continue
			}
			atHome := func(own int) bool { return c.sharedInClause(i, own) > c.sharedInClause(i, j) }
			if !slices.ContainsFunc(c.matches[i], atHome) && !c.placedBetter(i, j) {
				return fmt.Errorf("it says %q where the evidence says %q", t.text, rival.text)
			}
		}
	}
	return nil
}

// rivalry returns how much better a rival must fit in a term's place to show a mistake, or 0 if it is no rival.
func rivalry(t, rival *term) float64 {
	switch {
	case t.class == amount && rival.class == amount && t.unit != rival.unit:
		return otherUnitMargin
	case t.class == rival.class && (t.class == amount || t.class == date):
		return amountMargin
	case t.class == ordinary && opposed(t, rival):
		return oppositeMargin
	}
	return 0
}

// sharedInClause counts the terms near the sentence's term i that the clause of source term j has too.
func (c *comparison) sharedInClause(i, j int) int {
	n := 0
	for k := max(0, i-reach); k < min(len(c.matches), i+reach+1); k++ {
		inClause := func(l int) bool { return c.source.terms[l].clause == c.source.terms[j].clause }
		if k != i && slices.ContainsFunc(c.matches[k], inClause) {
			n++
		}
	}
	return n
}

// retells reports whether the words around the sentence's term i and around
// source term j are mostly the same. Only then does a small difference between the two places mean anything.
func (c *comparison) retells(i, j int, share float64) bool {
	kept, all := 0.0, 0.0
	for d := -3; d <= 3; d++ {
		if k := i + d; d != 0 && c.said.has(k, 0) && !c.said.terms[k].glue {
			weight := 1 / float64(c.said.distance(i, k))
			all += weight
			if slices.ContainsFunc(c.matches[k], func(l int) bool { return c.source.has(l, c.source.terms[j].sentence) && max(l-j, j-l) <= reach+2 }) {
				kept += weight
			}
		}
		if l := j + d; d != 0 && c.source.has(l, c.source.terms[j].sentence) && !c.source.terms[l].glue {
			weight := sourceWeight / float64(c.source.distance(j, l))
			all += weight
			if c.repeats(l) {
				kept += weight
			}
		}
	}
	if c.strays > maxStrays {
		share = strictShare
	}
	return kept >= share*all
}

// takenPlace refuses a name or word of the evidence that stands between the very words that the evidence puts around another.
func (c *comparison) takenPlace() error {
	for _, said := range c.said.runs() {
		own, best, rival := -1, 0, span{}
		for _, source := range c.source.runs() {
			switch score := c.slot(said, source); {
			case c.overlap(said, source):
				own = max(own, score)
			case score > best && nameLike(&c.said.terms[said.from]) == nameLike(&c.source.terms[source.from]):
				best, rival = score, source
			}
		}
		needed := nameSlot
		if t := &c.said.terms[said.from]; !nameLike(t) {
			if needed = wordSlot; t.glue || len(c.source.byKey[t.key]) == 0 || !c.repeats(rival.from) && !c.opensFigure(said.from) {
				continue
			}
		}
		if own >= 0 && best >= needed && best >= own+slotMargin && c.retells(said.from, rival.from, retoldShare) && !(rival.from > 0 && c.same(said.to-1, rival.from-1) && !c.repeats(rival.from)) {
			return fmt.Errorf("it says %q where the evidence says %q", quote(c.said.terms[said.from:said.to]), quote(c.source.terms[rival.from:rival.to]))
		}
	}
	return nil
}

// opensFigure reports whether term i opens the sentence and an amount is given for it.
func (c *comparison) opensFigure(i int) bool {
	return i == 0 && slices.ContainsFunc(c.said.terms[:min(len(c.said.terms), 4)], func(t term) bool { return t.class == amount })
}

// A span is the terms from one index up to another.
type span struct{ from, to int }

// runs cuts a passage into single terms, but keeps the words of a name together.
func (p *passage) runs() []span {
	var runs []span
	for i := range p.terms {
		if t := &p.terms[i]; t.joined && nameLike(t) && nameLike(&p.terms[i-1]) {
			runs[len(runs)-1].to++
		} else {
			runs = append(runs, span{i, i + 1})
		}
	}
	return runs
}

func (c *comparison) overlap(said, source span) bool {
	for i := said.from; i < said.to; i++ {
		for j := source.from; j < source.to; j++ {
			if c.same(i, j) {
				return true
			}
		}
	}
	return false
}

// slot counts the terms that are the same, one for one, going outward from two spans. Opening both sentences counts as one.
func (c *comparison) slot(said, source span) int {
	sentence := c.source.terms[source.from].sentence
	if c.said.terms[said.from].lead != c.source.terms[source.from].lead {
		return 0
	}
	alike := func(i, j int) bool {
		return c.said.has(i, 0) && c.source.has(j, sentence) && c.same(i, j) && c.said.terms[i].passive == c.source.terms[j].passive
	}
	left, right := 0, 0
	for left < reach && alike(said.from-1-left, source.from-1-left) {
		left++
	}
	for right < reach && alike(said.to+right, source.to+right) && c.said.terms[said.to+right].lead == c.source.terms[source.to+right].lead {
		right++
	}
	opens := said.from == 0 && !c.source.has(source.from-1, sentence)
	closes := said.to == len(c.matches) && !c.source.has(source.to, sentence)
	switch {
	case opens || closes:
		return left + right + 1
	case left == 0 || right == 0:
		return (left + right) / 2
	}
	return left + right
}

// splicedName refuses one person's first name with another's last.
func (c *comparison) splicedName() error {
	for i := 1; i < len(c.said.terms); i++ {
		first, last := &c.said.terms[i-1], &c.said.terms[i]
		if !last.joined || !nameLike(first) || !nameLike(last) || first.known || last.known || len(first.text) < 3 || len(c.matches[i-1]) == 0 {
			continue
		}
		spliced := true
		for _, j := range c.matches[i-1] {
			spliced = spliced && j+1 < len(c.source.terms) && c.source.terms[j+1].joined && nameLike(&c.source.terms[j+1]) &&
				!c.source.terms[j+1].known && !c.same(i, j+1) && !c.same(i, j+2)
		}
		if spliced {
			return fmt.Errorf("the name %q is not in the evidence", first.text+" "+last.text)
		}
	}
	return nil
}

func nameLike(t *term) bool {
	return t.class == name || t.class == ordinary && t.capital && unlisted(t)
}

func opposed(a, b *term) bool {
	return a.cue&negation == b.cue&negation && slices.ContainsFunc(a.senses, func(sense int) bool { return slices.Contains(b.senses, sense^1) }) ||
		slices.ContainsFunc([]string{"un", "in", "im", "il", "ir", "dis", "non"}, func(not string) bool {
			return a.cue&negation == b.cue&negation && min(len(a.key), len(b.key)) > 3 && (a.key == not+b.key || b.key == not+a.key)
		})
}

// placedBetter reports whether the sentence has source term j in as good a place as that of its term i.
func (c *comparison) placedBetter(i, j int) bool {
	for k := range c.said.terms {
		if k != i && c.same(k, j) && c.fit(k, j) >= c.fit(i, j) {
			return true
		}
	}
	return false
}

// changedMood refuses a negation that was added or dropped, and a hedge, plan or allegation turned into fact.
func (c *comparison) changedMood() error {
	for i := range c.said.terms {
		t := &c.said.terms[i]
		if len(c.best[i]) == 0 {
			continue
		}
		j := c.best[i][0]
		problem := c.moodProblem(i, j)
		agrees := func(other int) bool { return c.fit(i, other) > 0.8*c.fits[i]-0.01 && c.moodProblem(i, other) == "" }
		if problem != "" && c.retells(i, j, retoldShare) && !slices.ContainsFunc(c.matches[i], agrees) {
			return fmt.Errorf(problem, t.text)
		}
	}
	return nil
}

func (c *comparison) moodProblem(i, j int) string {
	t, old := &c.said.terms[i], &c.source.terms[j]
	saidMood, sourceMood := t.hint, old.hint
	// A cue elsewhere in the clause may have moved, unless the other side has it there too.
	for k := range c.said.terms {
		if other := &c.said.terms[k]; other.clause == t.clause {
			saidMood |= other.hint &^ c.source.hints(c.best[k])
		}
	}
	for l := max(0, j-2*reach); l < min(len(c.source.terms), j+reach); l++ {
		if other := &c.source.terms[l]; other.clause == old.clause {
			sourceMood |= other.hint &^ c.said.hints(c.repeatedBy(l))
		}
	}
	added := c.said.cuesBefore(i, func(k int) bool { return len(c.matches[k]) > 0 }) &^ sourceMood
	dropped := c.source.cuesBefore(j, c.repeats) &^ saidMood
	switch {
	case added&negation != 0:
		return "it negates %q, and the evidence does not"
	case dropped&negation != 0:
		return "the evidence negates %q, and it does not"
	case dropped&doubt != 0 && c.said.count(0, doubt) < c.source.count(old.sentence, doubt):
		return "the evidence gives %q as a possibility or plan, not as fact"
	case dropped&allegation != 0 && c.said.count(0, allegation) == 0:
		return "the evidence gives %q as an allegation, not as fact"
	case dropped&future != 0 && t.past && t.lead == "" && saidMood&doubt == 0:
		return "the evidence has %q still to come"
	case added&future != 0 && old.past && old.lead == "" && c.source.count(old.sentence, doubt|future) == 0:
		return "the evidence has %q as already done"
	}
	return ""
}

// cuesBefore returns the cues that bear on term i: its own, and those of the
// nearest terms before it in its clause that the other side does not share.
func (p *passage) cuesBefore(i int, shared func(int) bool) cue {
	cues := p.terms[i].cue
	for k := i - 1; k >= max(0, i-2) && p.terms[k].clause == p.terms[i].clause && !shared(k); k-- {
		cues |= p.terms[k].cue
	}
	return cues
}

func (p *passage) hints(indexes []int) (all cue) {
	for _, i := range indexes {
		all |= p.terms[i].hint
	}
	return all
}

// count returns how many clauses of a sentence have one of the cues.
func (p *passage) count(sentence int, cues cue) int {
	n, last := 0, -1
	for i := range p.terms {
		if t := &p.terms[i]; t.sentence == sentence && t.clause != last && t.hint&cues != 0 {
			n, last = n+1, t.clause
		}
	}
	return n
}

// swappedRoles refuses a sentence in which two parties have changed places around a verb, or have traded prepositions.
func (c *comparison) swappedRoles() error {
	for i := range c.said.terms {
		if len(c.best[i]) == 0 {
			continue
		}
		if !slices.ContainsFunc(c.best[i], func(j int) bool { return !c.swappedAround(i, j) }) {
			return fmt.Errorf("the evidence has the roles around %q the other way round", c.said.terms[i].text)
		}
		for k := i + 1; k < min(len(c.said.terms), i+reach); k++ {
			a, b := &c.said.terms[i], &c.said.terms[k]
			if a.lead != b.lead && (a.lead == "from" || b.lead == "from" || a.lead == "by" || b.lead == "by") && c.alwaysLedBy(i, b.lead) && c.alwaysLedBy(k, a.lead) {
				return fmt.Errorf("the evidence has %q and %q the other way round", a.text, b.text)
			}
		}
	}
	return nil
}

func (c *comparison) alwaysLedBy(i int, lead string) bool {
	return lead != "" && len(c.matches[i]) > 0 && !slices.ContainsFunc(c.matches[i], func(j int) bool { return c.source.terms[j].lead != lead })
}

// swappedAround reports whether the parties on the two sides of the sentence's
// term i are on the wrong sides of source term j, allowing for the passive.
func (c *comparison) swappedAround(i, j int) bool {
	verb, old := &c.said.terms[i], &c.source.terms[j]
	if verb.class != ordinary || !verb.bare && verb.lead != "to" || !old.bare && old.lead != "to" ||
		slices.Contains([]string{"say", "meet", "partner", "merg", "includ", "call", "name", "know"}, verb.key) {
		return false
	}
	subject, object := c.said.party(i, -1), c.said.party(i, 1)
	oldSubject, oldObject := c.source.party(j, -1), c.source.party(j, 1)
	if len(object) == 0 || len(oldObject) == 0 {
		return false
	}
	switch lead, oldLead := c.said.terms[i+1].lead, c.source.terms[j+1].lead; {
	case verb.passive && oldLead == "", old.passive && lead == "":
		oldSubject, oldObject = oldObject, oldSubject
	case lead != oldLead || lead == "with":
		return false
	}
	crossed := func(party, own, other []int) bool {
		return slices.ContainsFunc(party, func(k int) bool {
			same := func(l int) bool { return c.same(k, l) }
			return slices.ContainsFunc(other, same) && !slices.ContainsFunc(own, same)
		})
	}
	return crossed(subject, oldSubject, oldObject) && crossed(object, oldObject, oldSubject)
}

// party returns the few terms of the clause that come before (step -1) or after (step 1) term i.
func (p *passage) party(i, step int) []int {
	var party []int
	for k := i + step; len(party) < 4 && k >= 0 && k < len(p.terms) && p.terms[k].clause == p.terms[i].clause; k += step {
		if step > 0 && len(party) > 0 && p.terms[k].lead != "" {
			break
		}
		party = append(party, k)
	}
	return party
}

func quote(terms []term) string {
	var b strings.Builder
	for i := range terms {
		if i > 0 && !isUnspaced(firstRune(terms[i].text)) {
			b.WriteByte(' ')
		}
		b.WriteString(terms[i].text)
	}
	return b.String()
}

// changedAmount refuses an amount that has kept its value, but not its bound, its rate or what it counts.
func (c *comparison) changedAmount() error {
	for i := range c.said.terms {
		t := &c.said.terms[i]
		if t.class == amount && len(c.best[i]) > 0 && !slices.ContainsFunc(c.best[i], func(j int) bool { return c.sameAmount(i, j) }) {
			return fmt.Errorf("the evidence says something else of %q", t.text)
		}
	}
	return nil
}

func (c *comparison) sameAmount(i, j int) bool {
	t, old := &c.said.terms[i], &c.source.terms[j]
	above := func(t *term) bool { return slices.Contains([]string{"more_than", "over", "at_least"}, t.lead) }
	below := func(t *term) bool {
		return slices.Contains([]string{"less_than", "fewer_than", "under", "at_most", "up_to"}, t.lead)
	}
	step := func(t *term) bool { return t.lead == "to" || t.lead == "by" || t.lead == "from" }
	counts := func(p *passage, k int) bool {
		return k+1 < len(p.terms) && p.terms[k+1].joined && p.terms[k].unit == "" && (k == 0 || !p.terms[k].joined || !nameLike(&p.terms[k-1]))
	}
	switch {
	case below(t) != below(old), above(t) && !above(old) && t.lead != "over":
		return false
	case step(t) && step(old) && t.lead != old.lead && t.unit != "":
		return false
	case t.rate != "" && old.rate == "":
		return false
	}
	return !counts(c.said, i) || !counts(c.source, j) || len(c.matches[i+1]) > 0 || c.said.terms[i+1].glue || c.repeats(j+1)
}

const (
	amountMargin    = 0.3
	oppositeMargin  = 0.5
	otherUnitMargin = 0.9
	maxLooseness    = 0.44
	retoldShare     = 0.6
	sourceWeight    = 1.0
	looseningPrior  = 0.5
	lateWeight      = 1.0
	glueWeight      = 0.25
	movedCost       = 0.3
	strayCost       = 0.3
	synonymCost     = 0.3
	amountWeight    = 1.0
	goodFit         = 1.0
	wordSlot        = 4
	nameSlot        = 2
	slotMargin      = 2
	addedAllowance  = 0.07
	maxStrays       = 2
	strictShare     = 0.85
	trailingWeight  = 2.0
)
