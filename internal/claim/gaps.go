package claim

// A gap is a run of the sentence's terms that the evidence lacks.
type gap struct {
	added    span
	replaced span // the source terms that stand in its place
	placed   bool // the terms around it were found, so replaced is known
}

func (c *comparison) gaps() []gap {
	var gaps []gap
	for from := 0; from < len(c.matches); from++ {
		to := from
		for to < len(c.matches) && !c.found(to) {
			to++
		}
		if to > from {
			g := gap{added: span{from, to}}
			g.replaced, g.placed = c.between(from-1, to)
			gaps = append(gaps, g)
		}
		from = to
	}
	return gaps
}

// between returns the source terms between those that the terms left and right
// repeat. An index outside the sentence stands for the edge of the source's clause.
func (c *comparison) between(left, right int) (span, bool) {
	switch atStart, atEnd := left < 0, right == len(c.matches); {
	case atStart && atEnd:
	case atStart && c.fits[right] >= goodFit:
		j := c.best[right][0]
		return span{c.source.clauseOf(j).from, j}, true
	case atEnd && c.fits[left] >= goodFit:
		j := c.best[left][0]
		return span{j + 1, c.source.clauseOf(j).to}, true
	case !atStart && !atEnd:
		for _, j := range c.best[left] {
			following := span{j + 1, c.source.sentenceOf(j).near(j, reach).to}
			if ends := c.matchesIn(right, following); len(ends) > 0 {
				return span{j + 1, ends[0]}, true
			}
		}
	}
	return span{}, false
}
