package rank

import (
	"math"
	"sync"

	"report/internal/text"
)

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

const (
	// unseenDocs are added to the pool's size, so that in a pool of a few items
	// a word that two of them share still counts as rare.
	unseenDocs = 10
	// loneWeight discounts a term that only one doc has. It is more often a
	// writer's turn of phrase than a sign of another event.
	loneWeight = 0.75
	// leastRarity keeps an event's own words from vanishing when it fills the pool.
	leastRarity = 1
)

// weigh gives each term its rarity, and each doc its norm.
func (v *vocabulary) weigh(docs []*doc) {
	v.docs, v.docCounts = len(docs), make([]int32, len(v.ids))
	for _, d := range docs {
		for _, t := range d.terms {
			v.docCounts[t.id()]++
		}
	}
	v.weighNewTerms()
	inParallel(len(docs), func(from, to int) {
		for _, d := range docs[from:to] {
			d.measure(v.idf)
		}
	})
}

// weighNewTerms also serves the terms of texts that are read after the pool.
// A probe that was made before them cannot hold them.
func (v *vocabulary) weighNewTerms() {
	for id := len(v.idf); id < len(v.ids); id++ {
		if id == len(v.docCounts) {
			v.docCounts = append(v.docCounts, 0)
		}
		idf := max(math.Log(float64(v.docs+unseenDocs)/float64(max(v.docCounts[id], 1))), leastRarity)
		if v.docCounts[id] < 2 {
			idf *= loneWeight
		}
		v.idf = append(v.idf, float32(idf))
	}
}
