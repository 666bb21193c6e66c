package rank

import "slices"

// A tally counts the terms that one doc shares with each of a list of others.
type tally struct {
	shared  []uint16 // by place in the list
	counted []int32  // the places that share one term or more
	found   []int32  // those that share two or more
}

func newTally(others int) *tally { return &tally{shared: make([]uint16, others)} }

func (t *tally) count(other int32) {
	t.shared[other]++
	switch t.shared[other] {
	case 1:
		t.counted = append(t.counted, other)
	case 2:
		t.found = append(t.found, other)
	}
}

// take returns at most limit places that share two terms or more, those that
// share most first. It empties the tally, and the next count reuses the slice.
func (t *tally) take(limit int) []int32 {
	found := t.found
	slices.SortStableFunc(found, func(a, b int32) int { return int(t.shared[b]) - int(t.shared[a]) })
	for _, other := range t.counted {
		t.shared[other] = 0
	}
	t.counted, t.found = t.counted[:0], t.found[:0]
	return found[:min(len(found), limit)]
}
