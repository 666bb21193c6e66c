package rank

import "slices"

// A fit is what meaning says of a doc's place in the topic.
type fit uint8

const (
	unmeasured fit = iota
	onTopic
	offTopic
)

var (
	// fitMargin is how far a doc must get, from the everyday headlines towards a
	// perfect match, to be on the topic.
	fitMargin = tune("bar", 0.07)
	// leastRelated is the likeness to the best matches that stands in for a keyword.
	leastRelated = tune("rel", 0.05)
)

// judgeFit calls a doc off the topic when it is no closer to any part of the
// query than everyday headlines are. So it needs no threshold for each model.
func judgeFit(docs []*doc, vectors, queries, background []embedding) {
	var usual []float64
	for _, v := range background {
		usual = append(usual, closest(v, queries))
	}
	slices.Sort(usual)
	median := usual[len(usual)/2]
	bar := median + fitMargin*(1-median)
	for i, d := range docs {
		d.fit = offTopic
		if closest(vectors[i], queries) > bar {
			d.fit = onTopic
		}
	}
}

// hasTheWords reports whether a doc holds a keyword, or more of the interests
// than a stray word in its text.
func (p *pool) hasTheWords(d *doc) bool {
	found := 0
	for _, h := range d.hits {
		switch role := p.query.phrases[h.phrase].role; {
		case role == keyword || role == interest && h.title > 0:
			return true
		case role == interest:
			found++
		}
	}
	return found >= 2+int(d.length)/500
}

// isRelevant gives the reader's own choice of sources the benefit of the doubt.
// Only a general source's items must show that they are on the topic.
func (p *pool) isRelevant(d *doc, wordsDecide bool) bool {
	const fewestOfGeneral = 6
	s := p.sources[d.Source]
	switch {
	case p.hasTheWords(d) || d.fit == onTopic || d.Weight > 1 || d.liking >= likingInText || p.query.has(required):
		return true
	case d.fit == offTopic:
		return s.matching*2 > s.items
	}
	return !wordsDecide || s.items < fewestOfGeneral || s.matching*3 >= s.items || d.related >= leastRelated
}

// wordsDecide reports whether lacking the words counts against a doc whose
// meaning was not measured. Prose alone is too weak to go by, as are keywords
// that match nothing.
func (p *pool) wordsDecide() bool {
	fits := map[fit]int{}
	for _, d := range p.open {
		fits[d.fit]++
	}
	if fits[offTopic]*3 > fits[onTopic] {
		return true
	}
	if len(p.Profile.Keywords) == 0 || slices.ContainsFunc(p.docs, p.hasTheWords) {
		return len(p.Profile.Keywords) > 0
	}
	if fits[onTopic] == 0 && len(p.open) > 0 {
		p.note("No item matched the profile's keywords or interests, so none was left out as off the topic.")
	}
	return false
}

