package rank

import (
	"cmp"
	"math"
	"slices"
)

// points are a doc's evidence of relevance, on BM25's scale. They can be
// negative.
func (d *doc) points() float64 { return d.parts.Words + d.parts.Meaning }

// relevance is positive, so that factors can work on it, and flattened, so
// that a heap of keywords does not outweigh them all.
func (d *doc) relevance() float64 {
	if d.points() < 0 {
		return d.parts.Preference / math.Sqrt(1-d.points())
	}
	return d.parts.Preference * math.Sqrt(1+d.points())
}

// byPoints returns the docs, best first by what is known so far.
func byPoints(docs []*doc) []*doc {
	return slices.SortedFunc(slices.Values(docs), func(a, b *doc) int {
		if a.points() != b.points() {
			return cmp.Compare(b.points(), a.points())
		}
		return compareTies(a, b)
	})
}

// contenders is how many of the best docs have a chance of being shown.
const contenders = 150

// unitOf is the spread of the contenders' BM25 scores. Other evidence is
// counted in this unit, so that its share does not depend on the query's length.
func unitOf(docs []*doc) float64 {
	var scores []float64
	for _, d := range byPoints(docs)[:min(len(docs), contenders)] {
		scores = append(scores, d.parts.Words)
	}
	_, deviation := spread(scores)
	return max(deviation, 1)
}

// spread returns the mean and the standard deviation.
func spread(values []float64) (mean, deviation float64) {
	var meanSquare float64
	for _, v := range values {
		mean += v / float64(len(values))
		meanSquare += v * v / float64(len(values))
	}
	return mean, math.Sqrt(max(meanSquare-mean*mean, 0))
}
