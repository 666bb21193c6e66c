package claim

import "slices"

const (
	// reach is how far, in terms, the context of a term extends each way.
	reach = 5
	// goodFit is the fit of a term that has kept the word next to it.
	goodFit = 1.0
	// maxPlaces bounds the work on evidence that repeats itself.
	maxPlaces = 8
)

// A comparison lays a sentence beside its evidence. Throughout the package, i
// and k are indexes of the sentence's terms, and j and l of the source's.
type comparison struct {
	said, source *passage
	// matches[i] are the source terms that say what term i says, in order, and
	// best[i] those of them whose context is most like its own.
	matches, best [][]int
	fits          []float64 // how alike that context is
	main          span      // the source sentence that has the most of the terms
	strays        int       // the terms with content that it lacks
}

func compare(said, source *passage) *comparison {
	n := len(said.terms)
	c := &comparison{said: said, source: source, matches: make([][]int, n), best: make([][]int, n), fits: make([]float64, n)}
	for i := range n {
		c.matches[i] = slices.DeleteFunc(source.matches(&said.terms[i]), func(j int) bool { return !c.unitsAgree(i, j) })
	}
	c.main = c.mainSource()
	for i := range n {
		c.place(i)
		if !said.terms[i].glue && !c.foundIn(i, c.main) {
			c.strays++
		}
	}
	return c
}

// unitsAgree lets a unit be left out only where a neighbour supplies it, as in "from 5 to 9 percent".
func (c *comparison) unitsAgree(i, j int) bool {
	supplies := func(p *passage, at int, unit string) bool {
		return slices.ContainsFunc(p.in(p.sentenceOf(at).near(at, reach)), func(t term) bool { return t.unit == unit })
	}
	switch t, old := &c.said.terms[i], &c.source.terms[j]; {
	case t.rate != "" && old.rate != "" && t.rate != old.rate:
		return false
	case t.unit == old.unit:
		return true
	case t.unit == "":
		return supplies(c.said, i, old.unit)
	default:
		return old.unit == "" && supplies(c.source, j, t.unit)
	}
}

func (c *comparison) mainSource() (main span) {
	shares := map[span]int{}
	for _, found := range c.matches {
		var sentence span
		for _, j := range found {
			if sentence.holds(j) {
				continue
			}
			sentence = c.source.sentenceOf(j)
			if shares[sentence]++; shares[sentence] > shares[main] {
				main = sentence
			}
		}
	}
	return main
}

// place finds where in the source term i fits best.
func (c *comparison) place(i int) {
	const tie = 0.01
	for _, j := range c.matches[i] {
		switch fit := c.fit(i, j); {
		case fit > c.fits[i]+tie:
			c.fits[i], c.best[i] = fit, []int{j}
		case fit > c.fits[i]-tie && len(c.best[i]) < maxPlaces:
			c.best[i] = append(c.best[i], j)
		}
	}
}

// fit says how well source term j would sit in the place of term i. Each
// neighbour that the two share adds up to 1, and the same preposition a half.
func (c *comparison) fit(i, j int) (fit float64) {
	if lead := c.said.terms[i].lead; lead != "" && lead == c.source.terms[j].lead {
		fit = 0.5
	}
	around, context := c.said.all().near(i, reach), c.source.sentenceOf(j).near(j, reach)
	for k := around.from; k < around.to; k++ {
		closest := 0.0
		for _, l := range c.matchesIn(k, context) {
			if k == i || l == j {
				continue
			}
			weight := 1 / max(c.said.distance(i, k), c.source.distance(j, l))
			if changedSides := (k < i) != (l < j); changedSides {
				weight /= 2
			}
			closest = max(closest, weight)
		}
		fit += closest
	}
	return fit
}

func (c *comparison) matchesIn(i int, source span) []int {
	from, _ := slices.BinarySearch(c.matches[i], source.from)
	length, _ := slices.BinarySearch(c.matches[i][from:], source.to)
	return c.matches[i][from : from+length]
}

func (c *comparison) found(i int) bool { return len(c.matches[i]) > 0 }

func (c *comparison) foundIn(i int, source span) bool { return len(c.matchesIn(i, source)) > 0 }

func (c *comparison) same(i, j int) bool { return c.foundIn(i, single(j)) }

// shared counts the terms of a part of the sentence that a part of the source has too.
func (c *comparison) shared(said, source span) (n int) {
	for i := said.from; i < said.to; i++ {
		if c.foundIn(i, source) {
			n++
		}
	}
	return n
}

// repeats reports whether the sentence has source term j anywhere.
func (c *comparison) repeats(j int) bool { return c.shared(c.said.all(), single(j)) > 0 }

const (
	// retellReach is how many neighbours on each side retells looks at.
	retellReach = 3
	// retoldShare of them must be the same.
	retoldShare = 0.6
	// A sentence with more than maxStrays is freely reworded. There, words
	// move for innocent reasons, so rewordedShare must be the same.
	maxStrays     = 2
	rewordedShare = 0.85
)

// retells reports whether the words around a part of the sentence and around a
// part of the source are mostly the same. Only then does a small difference
// between the two places mean anything.
func (c *comparison) retells(said, source span) bool {
	context := c.source.sentenceOf(source.from).near(source.from, reach+clauseGap)
	saidKept, saidAll := c.said.weighNeighbours(said, func(k int) bool { return c.foundIn(k, context) })
	sourceKept, sourceAll := c.source.weighNeighbours(source, c.repeats)
	needed := retoldShare
	if c.strays > maxStrays {
		needed = rewordedShare
	}
	return saidKept+sourceKept >= needed*(saidAll+sourceAll)
}

// weighNeighbours sums the nearness of the terms around s: of the kept ones, and of all.
func (p *passage) weighNeighbours(s span, isKept func(int) bool) (kept, all float64) {
	sentence := p.sentenceOf(s.from)
	for k := max(sentence.from, s.from-retellReach); k < min(sentence.to, s.to+retellReach); k++ {
		if s.holds(k) || p.terms[k].glue {
			continue
		}
		weight := 1 / min(p.distance(k, s.from), p.distance(k, s.to-1))
		if all += weight; isKept(k) {
			kept += weight
		}
	}
	return kept, all
}
