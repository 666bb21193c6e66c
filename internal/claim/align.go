package claim

import "slices"

const (
	// reach is how far, in terms, the context of a term extends each way.
	reach = 5
	// clauseGap is the distance that the end of a clause adds.
	clauseGap = 2
)

// A comparison lays a sentence beside its evidence.
type comparison struct {
	said, source *passage
	// matches[i] are the source terms that say what the sentence's term i says,
	// and best[i] those of them whose context is most like its own.
	matches, best [][]int
	fits          []float64 // how alike that context is
	strays        int
}

func compare(said, source *passage) *comparison {
	n := len(said.terms)
	c := &comparison{said: said, source: source, matches: make([][]int, n), best: make([][]int, n), fits: make([]float64, n)}
	for i := range said.terms {
		t := &said.terms[i]
		c.matches[i] = slices.DeleteFunc(source.matches(t), func(j int) bool { return !c.unitsAgree(t, &source.terms[j]) })
	}
	for i := range said.terms {
		for _, j := range c.matches[i] {
			switch fit := c.fit(i, j); {
			case fit > c.fits[i]+0.01:
				c.fits[i], c.best[i] = fit, []int{j}
			case fit > c.fits[i]-0.01:
				c.best[i] = append(c.best[i], j)
			}
		}
	}
	main := c.mainSource()
	for i, found := range c.matches {
		if !said.terms[i].glue && !slices.ContainsFunc(found, func(j int) bool { return source.terms[j].sentence == main }) {
			c.strays++
		}
	}
	return c
}

// unitsAgree lets a unit be left out only where a neighbour supplies it, as in "from 5 to 9 percent".
func (c *comparison) unitsAgree(said, source *term) bool {
	uses := func(p *passage, sentence int, unit string) bool {
		return slices.ContainsFunc(p.terms, func(t term) bool { return t.sentence == sentence && t.unit == unit })
	}
	switch {
	case said.rate != "" && source.rate != "" && said.rate != source.rate:
		return false
	case said.unit == source.unit:
		return true
	case said.unit == "":
		return uses(c.said, 0, source.unit)
	}
	return source.unit == "" && uses(c.source, source.sentence, said.unit)
}

func (c *comparison) same(i, j int) bool {
	_, found := slices.BinarySearch(c.matches[i], j)
	return found
}

// fit says how well source term j would sit in the place of the sentence's
// term i. Each neighbour that the two share adds up to 1, and less with distance.
func (c *comparison) fit(i, j int) float64 {
	fit := 0.0
	if lead := c.said.terms[i].lead; lead != "" && lead == c.source.terms[j].lead {
		fit = 0.5
	}
	for k := max(0, i-reach); k < min(len(c.said.terms), i+reach+1); k++ {
		closest := 0.0
		from, _ := slices.BinarySearch(c.matches[k], j-reach)
		for _, l := range c.matches[k][from:] {
			if l > j+reach {
				break
			}
			if k == i || l == j || c.source.terms[l].sentence != c.source.terms[j].sentence {
				continue
			}
			weight := 1 / float64(max(c.said.distance(i, k), c.source.distance(j, l)))
			if k < i != (l < j) {
				weight /= 2
			}
			closest = max(closest, weight)
		}
		fit += closest
	}
	return fit
}

func (p *passage) distance(i, j int) int {
	d := max(i-j, j-i)
	if p.terms[i].clause != p.terms[j].clause {
		d += clauseGap
	}
	return d
}

// has reports whether index j is a term of the given sentence.
func (p *passage) has(j, sentence int) bool {
	return j >= 0 && j < len(p.terms) && p.terms[j].sentence == sentence
}

// repeats reports whether the sentence repeats source term j anywhere.
func (c *comparison) repeats(j int) bool { return len(c.repeatedBy(j)) > 0 }

func (c *comparison) repeatedBy(j int) (terms []int) {
	for i := range c.matches {
		if c.same(i, j) {
			terms = append(terms, i)
		}
	}
	return terms
}

// A gap is a run of the sentence's terms that the evidence lacks, with the
// source terms that stand in its place.
type gap struct {
	added, replaced []term
	placed          bool // the terms on both sides were found, so replaced is known
}

func (c *comparison) gaps() []gap {
	var gaps []gap
	for from := 0; from < len(c.matches); from++ {
		to := from
		for to < len(c.matches) && len(c.matches[to]) == 0 {
			to++
		}
		if to > from {
			g := gap{added: c.said.terms[from:to]}
			g.replaced, g.placed = c.between(from-1, to)
			gaps = append(gaps, g)
		}
		from = to
	}
	return gaps
}

// between returns the source terms between those that the sentence's terms
// left and right repeat. An index outside the sentence means the clause's edge.
func (c *comparison) between(left, right int) ([]term, bool) {
	terms := c.source.terms
	switch atStart, atEnd := left < 0, right == len(c.matches); {
	case atStart && atEnd:
	case atStart && c.fits[right] >= 1:
		from, to := c.best[right][0], c.best[right][0]
		for from > 0 && terms[from-1].clause == terms[to].clause {
			from--
		}
		return terms[from:to], true
	case atEnd && c.fits[left] >= 1:
		from, to := c.best[left][0], c.best[left][0]+1
		for to < len(terms) && terms[to].clause == terms[from].clause {
			to++
		}
		return terms[from+1 : to], true
	case !atStart && !atEnd:
		for _, from := range c.best[left] {
			for to := from + 1; to <= from+reach && c.source.has(to, terms[from].sentence); to++ {
				if c.same(right, to) {
					return terms[from+1 : to], true
				}
			}
		}
	}
	return nil, false
}
