package rank

import (
	"slices"
	"time"

	"report/internal/meaning"
)

// The work that embedding may take, in the embedder's own estimate.
const (
	timePerItem = 1400 * time.Microsecond
	leastTime   = 1400 * time.Millisecond
	mostTime    = 4000 * time.Millisecond
	// leastCost bounds the shortlist's length when the model is very quick.
	leastCost = time.Millisecond
)

const (
	// mostPromising bounds the cheaper work: sketches, and comparisons with marks.
	mostPromising = 10000
	// sketchWeight is the units that a standard deviation among sketches is worth.
	sketchWeight = 0.3
)

// shortlist returns the most promising docs, best first, and their gists: as
// many as can be embedded in the time that the other texts leave.
func (p *pool) shortlist(others []string) (docs []*doc, gists []string) {
	budget := min(max(timePerItem*time.Duration(len(p.open)), leastTime), mostTime)
	var spent time.Duration
	for _, other := range others {
		cost, _ := p.Meaning.Cost(other)
		spent += cost
	}
	spent = min(spent, budget/2) // however many marks there are, docs get their turn

	paid := map[string]bool{} // copies share one vector
	for _, d := range p.promising() {
		gist := d.gist()
		cost, readable := p.Meaning.Cost(gist)
		if !readable {
			// Meaning about doubles a good match's points. Without a stand-in,
			// items in other scripts would sink below the English ones.
			d.parts.Meaning = d.parts.Words
			continue
		}
		if !paid[gist] {
			spent += max(cost, leastCost)
			paid[gist] = true
		}
		if spent > budget && len(docs) > 0 {
			break
		}
		docs, gists = append(docs, d), append(gists, gist)
	}
	return docs, gists
}

// promising returns the docs that get more than a look at their words.
func (p *pool) promising() []*doc {
	return byPoints(p.open)[:min(len(p.open), mostPromising)]
}

// addSketches gives rough points for meaning, which cost next to nothing. They
// let a doc that has none of the query's words reach the shortlist.
func (p *pool) addSketches(subjects []string, unit float64) {
	const sampleSize, leastSpread = 100, 0.01
	wanted := p.meanSketch(subjects)
	if len(wanted) == 0 {
		return
	}
	docs, sample := p.promising(), slices.Clone(everyday)
	for i := 0; i < len(docs); i += len(docs)/sampleSize + 1 {
		sample = append(sample, docs[i].gist())
	}
	centre, closeness := p.meanSketch(sample), make([]float64, len(docs))
	inParallel(len(docs), func(from, to int) {
		for i := from; i < to; i++ {
			sketch := p.Meaning.Sketch(docs[i].gist())
			closeness[i] = meaning.Similarity(wanted, centred(sketch, centre))
		}
	})
	usual, deviation := spread(closeness)
	for i, d := range docs {
		d.parts.Meaning = sketchWeight * unit * (closeness[i] - usual) / max(deviation, leastSpread)
	}
}

func (p *pool) meanSketch(texts []string) embedding {
	sketches := make([]embedding, len(texts))
	for i, s := range texts {
		sketches[i] = p.Meaning.Sketch(s)
	}
	return centreOf(sketches)
}
