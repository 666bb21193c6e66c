package claim

import (
	"slices"
	"sort"
	"strings"
)

// A passage is one or more sentences, read into terms.
type passage struct {
	terms         []term
	byKey, byRoot map[string][]int // indexes into terms
	bySense       map[int][]int
}

// A span is the terms from one index up to, but without, another.
type span struct{ from, to int }

func single(i int) span { return span{i, i + 1} }

func (s span) size() int { return s.to - s.from }

func (s span) holds(i int) bool { return s.from <= i && i < s.to }

// near returns the part of s that is at most n terms from index i.
func (s span) near(i, n int) span { return span{max(s.from, i-n), min(s.to, i+n+1)} }

func read(sentences ...string) *passage {
	var r reader
	for i, sentence := range sentences {
		r.readSentence(i, sentence)
	}
	p := &passage{terms: r.terms, byKey: map[string][]int{}, byRoot: map[string][]int{}, bySense: map[int][]int{}}
	for i := range p.terms {
		t := &p.terms[i]
		p.byKey[t.key] = append(p.byKey[t.key], i)
		p.byRoot[t.root()] = append(p.byRoot[t.root()], i)
		for _, sense := range t.senses {
			p.bySense[sense] = append(p.bySense[sense], i)
		}
	}
	return p
}

// matches returns, in order, the indexes of the terms that say what t says.
func (p *passage) matches(t *term) []int {
	found := slices.Clone(p.byKey[t.key])
	switch {
	case t.class == ordinary:
		for _, sense := range t.senses {
			found = append(found, p.bySense[sense]...)
		}
		found = append(found, p.byRoot[t.root()]...)
	case t.class == name && !t.known:
		// Russian stands for Russia, and the other way round.
		for _, ending := range []string{"n", "an", "ian", "i"} {
			if base := strings.TrimSuffix(t.folded, ending); len(base) > 4 {
				found = slices.Concat(found, p.byKey[stem(base)], p.byKey[stem(t.folded+ending)])
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (p *passage) all() span { return span{0, len(p.terms)} }

func (p *passage) in(s span) []term { return p.terms[s.from:s.to] }

func (p *passage) sentenceOf(i int) span {
	return p.stretch(i, func(k int) int { return p.terms[k].sentence })
}

func (p *passage) clauseOf(i int) span {
	return p.stretch(i, func(k int) int { return p.terms[k].clause })
}

// stretch returns the terms that have the same number as term i. The numbers never fall.
func (p *passage) stretch(i int, number func(int) int) span {
	own := number(i)
	return span{
		sort.Search(i, func(k int) bool { return number(k) >= own }),
		sort.Search(len(p.terms), func(k int) bool { return number(k) > own }),
	}
}

// clauseGap is the distance that the end of a clause adds.
const clauseGap = 2

// distance says how far apart two terms are.
func (p *passage) distance(i, j int) float64 {
	d := max(i-j, j-i)
	if p.terms[i].clause != p.terms[j].clause {
		d += clauseGap
	}
	return float64(d)
}

// continuesName reports whether term i is a further word of a name.
func (p *passage) continuesName(i int) bool {
	return i > 0 && i < len(p.terms) && p.terms[i].joined && p.terms[i].isName() && p.terms[i-1].isName()
}

// units cuts a passage into single terms, but keeps the words of a name together.
func (p *passage) units() []span {
	var units []span
	for i := range p.terms {
		if p.continuesName(i) {
			units[len(units)-1].to++
		} else {
			units = append(units, single(i))
		}
	}
	return units
}

func (p *passage) quote(s span) string {
	var b strings.Builder
	for i, t := range p.in(s) {
		if i > 0 && !isUnspaced(firstRune(t.text)) {
			b.WriteByte(' ')
		}
		b.WriteString(t.text)
	}
	return b.String()
}
