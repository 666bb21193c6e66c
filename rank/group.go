package rank

import (
	"container/heap"
	"maps"
	"slices"
)

// mostSampled is how many of its first reports stand for a large story. As
// they never change, the story cannot drift to another subject.
const mostSampled = 5

// A grouper joins reports into clusters. A report is a set of copies, and is
// known by its place in the lists.
type grouper struct {
	comparer
	copies    [][]*doc
	reports   []*doc // the fullest of each set
	crowding  crowding
	editions  *editions
	clusterOf []*cluster // nil until the report has a link
}

// A cluster is a story in the making.
type cluster struct {
	members []int32 // in the order in which they joined
	outlets map[outlet]bool
	// margins remembers the comparisons with other clusters.
	margins map[*cluster]knownMargin
}

// A knownMargin holds for as long as both samples keep their sizes.
type knownMargin struct {
	margin  float64
	samples int
}

// group joins the reports of one event, by average linkage: two stories join
// only if their reports are alike on average and none conflict, so groups do
// not chain. The sets of copies come oldest first.
func (p *pool) group(copies [][]*doc) [][]*doc {
	g := &grouper{
		comparer: p.vocabulary.newComparer(), editions: newEditions(p.vocabulary),
		copies: copies, reports: make([]*doc, len(copies)), clusterOf: make([]*cluster, len(copies)),
	}
	for i, set := range copies {
		g.reports[i] = fullest(set)
	}
	pairs := p.vocabulary.findPairs(g.reports)
	g.crowding = measureCrowding(len(copies), pairs)
	g.followLinks(g.findLinks(pairs))
	return g.stories()
}

func fullest(docs []*doc) *doc {
	return slices.MaxFunc(docs, func(a, b *doc) int { return len(a.terms) - len(b.terms) })
}

// findLinks returns the pairs that clear their bar.
func (g *grouper) findLinks(pairs []pair) (links linkQueue) {
	const mostAdded = agreementWeight * (1 - usualAgreement)
	for _, p := range pairs {
		a, b, bar := g.reports[p.later], g.reports[p.earlier], g.crowding.bar(p.later, p.earlier)
		if float64(p.cosine)+mostAdded-lateness(a, b) <= bar || sameOutlet(a, b) {
			continue
		}
		if c := g.compare(a, b); c.likeness() > bar && c.agreement >= leastAgreement && !g.editions.differ(a, b) {
			links = append(links, link{p.later, p.earlier, c.likeness() - bar})
		}
	}
	return links
}

// followLinks always makes the best join that is left. A link whose clusters
// have grown less alike than it says goes back into the queue.
func (g *grouper) followLinks(links linkQueue) {
	heap.Init(&links)
	for len(links) > 0 {
		l := heap.Pop(&links).(link)
		large, small := g.cluster(l.a), g.cluster(l.b)
		if len(large.members) < len(small.members) {
			large, small = small, large
		}
		if large == small || large.sharesOutlet(small) {
			continue
		}
		switch margin := g.margin(large, small); {
		case margin <= 0:
		case margin < l.margin:
			heap.Push(&links, link{l.a, l.b, margin})
		default:
			g.join(large, small)
		}
	}
}

func (g *grouper) cluster(report int32) *cluster {
	if g.clusterOf[report] == nil {
		c := &cluster{members: []int32{report}, outlets: map[outlet]bool{}, margins: map[*cluster]knownMargin{}}
		for _, d := range g.copies[report] {
			if d.Source != "" {
				c.outlets[outletOf(d)] = true
			}
		}
		g.clusterOf[report] = c
	}
	return g.clusterOf[report]
}

// sharesOutlet reports whether one outlet has a post in each cluster. An outlet
// that posts twice has two things to say.
func (c *cluster) sharesOutlet(other *cluster) bool {
	for o := range other.outlets {
		if c.outlets[o] {
			return true
		}
	}
	return false
}

func (c *cluster) sample() []int32 { return c.members[:min(len(c.members), mostSampled)] }

// margin is by how much the reports of two clusters clear their bars, on
// average. It is zero when they conflict.
func (g *grouper) margin(large, small *cluster) float64 {
	these, those := small.sample(), large.sample()
	known, samples := small.margins[large], len(these)+len(those)
	if known.samples == samples {
		return known.margin
	}
	known = knownMargin{samples: samples}
	if !g.conflict(large, small) {
		for _, i := range these {
			for _, j := range those {
				known.margin += g.compare(g.reports[i], g.reports[j]).likeness() - g.crowding.bar(i, j)
			}
		}
		known.margin /= float64(len(these) * len(those))
	}
	small.margins[large] = known
	return known.margin
}

// conflict reports whether the clusters hold different editions.
func (g *grouper) conflict(large, small *cluster) bool {
	for _, i := range small.sample() {
		for _, j := range large.sample() {
			if g.editions.differ(g.reports[i], g.reports[j]) {
				return true
			}
		}
	}
	return false
}

func (g *grouper) join(large, small *cluster) {
	large.members = append(large.members, small.members...)
	maps.Copy(large.outlets, small.outlets)
	for _, report := range small.members {
		g.clusterOf[report] = large
	}
}

// stories returns the docs of each cluster, and of each report that has none.
func (g *grouper) stories() [][]*doc {
	stories := make([][]*doc, 0, len(g.copies))
	for i, c := range g.clusterOf {
		switch {
		case c == nil || g.isDoubtfulPair(c):
			stories = append(stories, g.copies[i])
		case int(c.members[0]) == i:
			var docs []*doc
			for _, report := range c.members {
				docs = append(docs, g.copies[report]...)
			}
			stories = append(stories, docs)
		}
	}
	return stories
}

// isDoubtfulPair guards quiet pools, where the bar is low and two texts on one
// subject have no nearer neighbour than each other.
func (g *grouper) isDoubtfulPair(c *cluster) bool {
	if len(c.members) != 2 {
		return false
	}
	a, b := g.reports[c.members[0]], g.reports[c.members[1]]
	return !headlinesMeet(a, b) || !g.compare(a, b).convinces()
}
