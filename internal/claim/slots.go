package claim

// A slot is a place in a sentence, known by the terms on its two sides. Its
// score is how many of those are the same, one for one, in the source.
const (
	nameSlot   = 2 // the score from which the source's name must be kept
	wordSlot   = 4 // the same for any other word
	slotMargin = 2 // by how much that must beat the score of the word's own place
)

// takenSlot refuses a name or word of the evidence that stands between the very
// words that the evidence puts around another.
func (c *comparison) takenSlot() error {
	sourceUnits := c.source.units()
	for _, said := range c.said.units() {
		rival, score, own := c.bestSlots(said, sourceUnits)
		if own >= 0 && score >= own+slotMargin && c.takesSlot(said, rival, score) {
			return errInstead(c.said.quote(said), c.source.quote(rival))
		}
	}
	return nil
}

// bestSlots returns the other name or word that best fills a slot, its score,
// and the score of what the sentence has there, or -1 if the source lacks that.
func (c *comparison) bestSlots(said span, sourceUnits []span) (rival span, best, own int) {
	own = -1
	isName := c.said.terms[said.from].isName()
	for _, source := range sourceUnits {
		switch score := c.slotScore(said, source); {
		case c.shared(said, source) > 0:
			own = max(own, score)
		case score > best && isName == c.source.terms[source.from].isName():
			rival, best = source, score
		}
	}
	return rival, best, own
}

func (c *comparison) takesSlot(said, rival span, score int) bool {
	// "Oslo voted" for "Oslo, Norway, voted" leaves a name out, and replaces none.
	leftOut := c.same(said.to-1, rival.from-1) && !c.repeats(rival.from)
	if leftOut || !c.retells(said, rival) {
		return false
	}
	t, old := &c.said.terms[said.from], &c.source.terms[rival.from]
	if t.isName() {
		return score >= nameSlot
	}
	// Another word may be a paraphrase, unless the two have traded places or a figure is given for it.
	telling := c.repeats(rival.from) || said.from == 0 && c.said.hasAmount(c.said.all().near(0, retellReach))
	sameKind := t.class == old.class && t.past == old.past && !t.glue && !old.glue
	return telling && sameKind && score >= wordSlot && len(c.source.byKey[t.key]) > 0
}

func (p *passage) hasAmount(s span) bool {
	for _, t := range p.in(s) {
		if t.class == amount {
			return true
		}
	}
	return false
}

// slotScore counts outward from two spans. An edge of both sentences counts as
// one term; without it, a match on one side alone counts half.
func (c *comparison) slotScore(said, source span) int {
	if c.said.terms[said.from].lead != c.source.terms[source.from].lead {
		return 0
	}
	sentence := c.source.sentenceOf(source.from)
	alike := func(i, j int) bool {
		inside := c.said.all().holds(i) && sentence.holds(j)
		return inside && c.same(i, j) && c.said.terms[i].passive == c.source.terms[j].passive
	}
	alikeLed := func(i, j int) bool {
		return alike(i, j) && c.said.terms[i].lead == c.source.terms[j].lead && c.said.distance(i-1, i) == c.source.distance(j-1, j)
	}
	left, right := 0, 0
	for left < reach && alike(said.from-1-left, source.from-1-left) {
		left++
	}
	for right < reach && alikeLed(said.to+right, source.to+right) {
		right++
	}
	opens := said.from == 0 && source.from == sentence.from
	closes := said.to == len(c.said.terms) && source.to == sentence.to
	switch {
	case opens || closes:
		return left + right + 1
	case left == 0 || right == 0:
		return (left + right) / 2
	}
	return left + right
}
