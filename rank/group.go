package rank

import (
	"cmp"
	"slices"
)

// Bounds that keep grouping linear, however alike the items are.
const (
	signatureTerms = 16 // the terms by which a doc is found
	postingWindow  = 6  // the docs, nearest in time, that each of them finds
	mostNeighbours = 6  // those of them that are then compared in full
	mostSampled    = 5  // the reports that stand for a large story
)

// A link is a proposal to join the stories of two sets of copies.
type link struct {
	a, b   int
	margin float64
}

// group joins the reports of one event, by average linkage: a report joins a
// story only if it is like the story's reports on average and conflicts with
// none, so groups do not chain.
func (p *pool) group(copies [][]*doc) [][]*doc {
	fullest := make([]*doc, len(copies))
	for i, set := range copies {
		fullest[i] = slices.MaxFunc(set, func(a, b *doc) int { return len(a.terms) - len(b.terms) })
	}
	links := p.findLinks(fullest)
	slices.SortFunc(links, func(x, y link) int { return cmp.Or(cmp.Compare(y.margin, x.margin), x.a-y.a, x.b-y.b) })

	storyOf, members := make([]int, len(copies)), make([][]int, len(copies))
	for i := range copies {
		storyOf[i], members[i] = i, []int{i}
	}
	probe := p.vocabulary.newProbe()
	for _, l := range links {
		into, from := storyOf[l.a], storyOf[l.b]
		if len(members[into]) < len(members[from]) {
			into, from = from, into
		}
		if into == from || !probe.belongTogether(fullest, members[into], members[from]) {
			continue
		}
		for _, i := range members[from] {
			storyOf[i] = into
		}
		members[into], members[from] = append(members[into], members[from]...), nil
	}
	var stories [][]*doc
	for i, sets := range members {
		if len(sets) > 0 {
			for _, other := range sets[1:] {
				copies[i] = append(copies[i], copies[other]...)
			}
			stories = append(stories, copies[i])
		}
	}
	return stories
}

func (p probe) belongTogether(docs []*doc, these, those []int) bool {
	const mostChecked = 50
	for _, i := range these[max(len(these)-mostChecked, 0):] {
		if slices.ContainsFunc(those[:min(len(those), mostChecked)], func(j int) bool { return sameOutlet(docs[i], docs[j]) }) {
			return false
		}
	}
	var sum float64
	for _, i := range these[:min(len(these), mostSampled)] {
		p.add(docs[i], 1)
		for _, j := range those[:min(len(those), mostSampled)] {
			if sum += p.dot(docs[j]) - leastLikeness(docs[i], docs[j]); editionsDiffer(docs[i].Title, docs[j].Title) {
				sum -= mostSampled * mostSampled
			}
		}
		p.clear(docs[i])
	}
	return sum > 0
}

// findLinks compares each doc with the few earlier ones that share the most of
// its telling terms.
func (p *pool) findLinks(docs []*doc) (links []link) {
	signatures := make([][]uint32, len(docs))
	inParallel(len(docs), func(from, to int) {
		for i := from; i < to; i++ {
			signatures[i] = p.vocabulary.signature(docs[i])
		}
	})
	index, probe, other := newIndex(p.vocabulary, len(docs)), p.vocabulary.newProbe(), p.vocabulary.newProbe()
	for i, d := range docs {
		probe.add(d, 1)
		for _, j := range index.neighbours(signatures[i]) {
			margin := probe.dot(docs[j]) - leastLikeness(d, docs[j])
			if margin > 0 && !sameOutlet(d, docs[j]) && headlinesAgree(probe, other, d, docs[j]) && !editionsDiffer(d.Title, docs[j].Title) {
				links = append(links, link{i, int(j), margin})
			}
		}
		probe.clear(d)
		index.add(int32(i), signatures[i])
	}
	return links
}

// signature returns the doc's weightiest terms, of those that another doc has.
func (v *vocabulary) signature(d *doc) []uint32 {
	var weights [signatureTerms + 1]float32
	ids := make([]uint32, 0, signatureTerms+1)
	for _, t := range d.terms {
		weight, at := t.weight()*v.idf[t.id()], len(ids)
		if weight <= weights[signatureTerms-1] || v.docCounts[t.id()] < 2 {
			continue
		}
		for ids = append(ids, 0); at > 0 && weights[at-1] < weight; at-- {
			weights[at], ids[at] = weights[at-1], ids[at-1]
		}
		weights[at], ids[at] = weight, t.id()
		ids = ids[:min(len(ids), signatureTerms)]
	}
	return ids
}

// An index remembers the last few docs that had each term in their signature.
type index struct {
	latest [][postingWindow]int32 // doc numbers plus one, newest first
	shared []uint8
	found  []int32
}

func newIndex(v *vocabulary, docs int) *index {
	return &index{latest: make([][postingWindow]int32, len(v.idf)), shared: make([]uint8, docs)}
}

func (x *index) add(doc int32, signature []uint32) {
	for _, id := range signature {
		copy(x.latest[id][1:], x.latest[id][:])
		x.latest[id][0] = doc + 1
	}
}

// neighbours returns the docs that share two terms or more, most first. The
// next call reuses the slice.
func (x *index) neighbours(signature []uint32) []int32 {
	x.found = x.found[:0]
	for _, id := range signature {
		for _, entry := range x.latest[id] {
			if entry > 0 {
				if x.shared[entry-1]++; x.shared[entry-1] == 2 {
					x.found = append(x.found, entry-1)
				}
			}
		}
	}
	slices.SortStableFunc(x.found, func(a, b int32) int { return int(x.shared[b]) - int(x.shared[a]) })
	for _, id := range signature {
		for _, entry := range x.latest[id] {
			x.shared[max(entry-1, 0)] = 0
		}
	}
	return x.found[:min(len(x.found), mostNeighbours)]
}
