package rank

import (
	"cmp"
	"math"
	"slices"
)

// BM25's usual constants.
const k1, b = 1.2, 0.75

// The weights in this package were chosen on the labelled sets, as round
// numbers from the middle of ranges in which the scores barely change.
var (
	// interestWeight is what a word of the interests counts beside a keyword.
	interestWeight = tune("iw", 0.2)
	// feedbackDocs are the best matches, whose words then widen the query.
	feedbackDocs = int(tune("fd", 15))
)

// scoreWords gives each doc its BM25 score, and in a pool that is large enough
// adds to it for being like the best matches.
func (p *pool) scoreWords() {
	weights, lengths := make([]float64, len(p.query.phrases)), 0.0
	for _, d := range p.docs {
		lengths += d.length
		for _, h := range d.hits {
			weights[h.phrase]++
		}
	}
	n, hasKeywords := float64(len(p.docs)), p.query.has(keyword)
	for i, holders := range weights {
		idf := math.Log(1 + (n-holders+0.5)/(holders+0.5))
		switch role := p.query.phrases[i].role; {
		case role == keyword || role == interest && !hasKeywords:
			weights[i] = idf
		case role == interest:
			weights[i] = idf * interestWeight
		default:
			weights[i] = 0
		}
	}
	for _, d := range p.docs {
		for _, h := range d.hits {
			f := float64(titleWeight*h.title + h.body + min(h.inURL, 1))
			d.parts.Words += weights[h.phrase] * f * (k1 + 1) / (f + k1*(1-b+b*d.length*n/max(lengths, 1)))
		}
	}
	if len(p.open) >= 2*feedbackDocs {
		p.addFeedback()
	}
}

// addFeedback is pseudo-relevance feedback: items on the topic share words that
// the reader never listed. A bare headline has few, so they count less there.
func (p *pool) addFeedback() {
	ranked := p.byRelevance()
	floor, unit := ranked[feedbackDocs].parts.Words, unitOf(ranked)
	best, total := p.vocabulary.newProbe(), 0.0
	for _, d := range ranked[:feedbackDocs] {
		best.add(d, d.parts.Words-floor)
		total += d.parts.Words - floor
	}
	if total == 0 {
		return
	}
	related := make([]float64, len(ranked))
	for i, d := range ranked {
		own := max(d.parts.Words-floor, 0)
		d.related = max(best.dot(d)-own, 0) / (1.2*total - own)
		related[i] = d.related
	}
	mean, deviation := spread(related)
	for _, d := range ranked {
		fullness := min(float64(len(d.terms))/80, 1)
		d.parts.Words += unit * (tune("f0", 0.2) + tune("f1", 0.6)*fullness) * max(d.related-mean, -deviation) / max(deviation, tune("fdev", 0.005))
	}
}

// byRelevance returns the open docs, best first by what is known so far.
func (p *pool) byRelevance() []*doc {
	ranked := slices.Clone(p.open)
	slices.SortFunc(ranked, func(a, b *doc) int {
		if x, y := a.points(), b.points(); x != y {
			return cmp.Compare(y, x)
		}
		return compareTies(a, b)
	})
	return ranked
}

// unitOf is the BM25 points that one standard deviation of other evidence is
// worth: the spread among the docs that have a chance.
func unitOf(ranked []*doc) float64 {
	var points []float64
	for _, d := range ranked[:min(len(ranked), 150)] {
		points = append(points, d.parts.Words)
	}
	_, deviation := spread(points)
	return max(deviation, 1)
}

func spread(values []float64) (mean, deviation float64) {
	var squares float64
	for _, v := range values {
		mean, squares = mean+v/float64(len(values)), squares+v*v/float64(len(values))
	}
	return mean, math.Sqrt(max(squares-mean*mean, 0))
}

func (d *doc) points() float64 { return d.parts.Words + d.parts.Meaning }

// relevance is positive, so that factors can work on it, and flattened, so
// that a heap of keywords does not outweigh them all.
func (d *doc) relevance() float64 {
	if d.points() < 0 {
		return d.parts.Preference / math.Sqrt(1-d.points())
	}
	return d.parts.Preference * math.Sqrt(1+d.points())
}
