package rank

import "math"

// A term packs, into four bytes, a term's id, whether it was written as a name
// or a number, and how often. A large pool has ten million of them.
type term uint32

const (
	mostCounted term = 0x1f
	nameBit     term = 0x20
	idShift          = 6
)

func newTerm(id uint32) term { return term(id << idShift) }

func (t term) id() uint32 { return uint32(t >> idShift) }

func (t *term) count(times term, name bool) {
	counted := *t & mostCounted
	*t += min(times, mostCounted-counted)
	if name {
		*t |= nameBit
	}
}

// Names and numbers say which event a text is about, so they count double.
var termWeights = func() (weights [1 << idShift]float32) {
	for n := term(1); n <= mostCounted; n++ {
		weights[n] = float32(1 + math.Log(float64(n)))
		weights[n|nameBit] = 2 * weights[n]
	}
	return weights
}()

func (t term) weight() float32 { return termWeights[t&(nameBit|mostCounted)] }

// A vector is the TF-IDF vector of a title and the lead of its text.
type vector struct {
	terms      []term // in order of appearance, so the title's come first
	titleTerms int
	norm       float32
}

func (v *vector) measure(idf []float32) {
	squares := float32(1e-9) // so that an empty vector can be divided by its norm
	for _, t := range v.terms {
		weight := t.weight() * idf[t.id()]
		squares += weight * weight
	}
	v.norm = float32(math.Sqrt(float64(squares)))
}
