package rank

import (
	"math"
	"sync"

	"report/internal/text"
)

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
	if *t += min(times, mostCounted-*t&mostCounted); name {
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

// A vocabulary numbers the pool's terms. The numbers depend on how the readers
// raced, so no result may depend on their order.
type vocabulary struct {
	mutex sync.Mutex
	ids   map[string]uint32
	forms map[string]knownForm

	docs      int
	docCounts []int32
	idf       []float32
}

type knownForm struct {
	text.Form
	id uint32
}

func newVocabulary() *vocabulary {
	return &vocabulary{ids: map[string]uint32{"": 0}, forms: map[string]knownForm{}}
}

func (v *vocabulary) form(word string) knownForm {
	v.mutex.Lock()
	form, known := v.forms[word]
	v.mutex.Unlock()
	if known {
		return form
	}
	form.Form = text.FormOf(word)
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if form.id, known = v.ids[form.Term]; !known {
		form.id = uint32(len(v.ids))
		v.ids[form.Term] = form.id
	}
	v.forms[word] = form
	return form
}

// unseenDocs are added to the pool's size, so that in a pool of a few items a
// word that two of them share still counts as rare.
const unseenDocs = 10

// weigh gives each term its rarity, and each doc its norm.
func (v *vocabulary) weigh(docs []*doc) {
	v.docs, v.docCounts = len(docs), make([]int32, len(v.ids))
	for _, d := range docs {
		for _, t := range d.terms {
			v.docCounts[t.id()]++
		}
	}
	for _, d := range docs {
		v.measure(&d.vector)
	}
}

func (v *vocabulary) measure(of *vector) {
	for id := len(v.idf); id < len(v.ids); id++ {
		if id == len(v.docCounts) {
			v.docCounts = append(v.docCounts, 0)
		}
		v.idf = append(v.idf, float32(math.Log(float64(v.docs+unseenDocs)/float64(max(v.docCounts[id], 1)))))
	}
	squares := float32(1e-9)
	for _, t := range of.terms {
		w := t.weight() * v.idf[t.id()]
		squares += w * w
	}
	of.norm = float32(math.Sqrt(float64(squares)))
}

// A probe is a sum of vectors, spread over the vocabulary so that comparing it
// with another takes one pass over that one's terms.
type probe struct {
	idf, weights []float32
}

func (v *vocabulary) newProbe() probe { return probe{v.idf, make([]float32, len(v.idf))} }

func (p probe) add(d *doc, times float64) {
	scale := float32(times) / d.norm
	for _, t := range d.terms {
		idf := p.idf[t.id()]
		p.weights[t.id()] += scale * t.weight() * idf * idf
	}
}

func (p probe) clear(d *doc) {
	for _, t := range d.terms {
		p.weights[t.id()] = 0
	}
}

// dot is the cosine, when the probe holds one doc.
func (p probe) dot(d *doc) float64 {
	var sum float32
	for _, t := range d.terms {
		sum += p.weights[t.id()] * t.weight()
	}
	return float64(sum / d.norm)
}

// covers returns the share of d's headline, by rarity, that the probe holds.
func (p probe) covers(d *doc) float64 {
	found, all := float32(0), float32(1e-9)
	for _, t := range d.terms[:d.titleTerms] {
		if all += p.idf[t.id()]; p.weights[t.id()] > 0 {
			found += p.idf[t.id()]
		}
	}
	return float64(found / all)
}
