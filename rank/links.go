package rank

import "cmp"

// A link proposes to join the stories that two reports are in.
type link struct {
	a, b   int32
	margin float64 // by how much their likeness clears the bar
}

// A linkQueue is a container/heap that gives the widest margin first.
type linkQueue []link

func (q linkQueue) Len() int      { return len(q) }
func (q linkQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *linkQueue) Push(l any)   { *q = append(*q, l.(link)) }

func (q linkQueue) Less(i, j int) bool {
	if q[i].margin != q[j].margin {
		return q[i].margin > q[j].margin
	}
	return cmp.Or(q[i].a-q[j].a, q[i].b-q[j].b) < 0
}

func (q *linkQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
