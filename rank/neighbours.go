package rank

import "slices"

// Bounds that keep the search for neighbours linear, however alike the docs are.
// The first two are multiplied by the effort.
const (
	signatureTerms = 12 // the terms by which a doc is found
	comparedInFull = 4  // the most promising of the docs that it finds
	postingWindow  = 8  // the docs, nearest in time, that each term finds

	// The effort is effortBudget divided by the size of the pool, from one to mostEffort.
	effortBudget = 24_000
	mostEffort   = 4
)

// A pair is two docs that have been compared, by their places in a list.
type pair struct {
	later, earlier int32
	cosine         float32
}

// findPairs compares each doc with the few earlier ones that share the most of
// its telling terms. The docs come oldest first.
func (v *vocabulary) findPairs(docs []*doc) []pair {
	effort := min(max(effortBudget/max(len(docs), 1), 1), mostEffort)
	signatures := make([][]uint32, len(docs))
	inParallel(len(docs), func(from, to int) {
		for i := from; i < to; i++ {
			signatures[i] = v.signatureOf(docs[i], effort*signatureTerms)
		}
	})

	each := effort * comparedInFull
	pairs, index := make([]pair, 0, each*len(docs)), newIndex(v, len(docs))
	for i := range signatures {
		for _, earlier := range index.neighbours(signatures[i], each) {
			pairs = append(pairs, pair{later: int32(i), earlier: earlier})
		}
		index.add(int32(i), signatures[i])
	}

	inParallel(len(pairs), func(from, to int) {
		probe := v.newHolder()
		for i := from; i < to; i++ {
			pairs[i].cosine = float32(probe.hold(docs[pairs[i].later]).dot(docs[pairs[i].earlier]))
		}
	})
	return pairs
}

// signatureOf returns the doc's weightiest terms, of those that another doc has too.
func (v *vocabulary) signatureOf(d *doc, size int) []uint32 {
	var weights [mostEffort * signatureTerms]float32 // falling
	ids := make([]uint32, size)
	for _, t := range d.terms {
		weight, at := t.weight()*v.idf[t.id()], size-1
		if weight <= weights[at] || v.docCounts[t.id()] < 2 {
			continue
		}
		for ; at > 0 && weights[at-1] < weight; at-- {
			weights[at], ids[at] = weights[at-1], ids[at-1]
		}
		weights[at], ids[at] = weight, t.id()
	}
	if unused := slices.Index(ids, 0); unused >= 0 {
		return ids[:unused]
	}
	return ids
}

// An index remembers the last few docs that had each term in their signature.
type index struct {
	latest [][postingWindow]int32 // by term: doc numbers plus one, newest first
	shared *tally
}

func newIndex(v *vocabulary, docs int) *index {
	return &index{latest: make([][postingWindow]int32, len(v.idf)), shared: newTally(docs)}
}

func (x *index) add(doc int32, signature []uint32) {
	for _, id := range signature {
		copy(x.latest[id][1:], x.latest[id][:])
		x.latest[id][0] = doc + 1
	}
}

// neighbours returns at most limit docs that share two terms or more, those
// that share most first. The next call reuses the slice.
func (x *index) neighbours(signature []uint32, limit int) []int32 {
	for _, id := range signature {
		for _, entry := range x.latest[id] {
			if entry == 0 {
				break
			}
			x.shared.count(entry - 1)
		}
	}
	return x.shared.take(limit)
}
