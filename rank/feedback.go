package rank

import "report/internal/meaning"

// Pseudo-relevance feedback: items on a topic resemble each other in ways that
// the reader never listed, so a doc gains by being like the best matches.
const (
	// exampleCount is how many of the best matches serve as examples. A pool of
	// fewer than twice as many gets no feedback.
	exampleCount = 12
	// wordFeedback is the units for a standard deviation of shared words. A doc
	// with fewer than fullTerms has less to go by, and gets less.
	wordFeedback = 0.5
	fullTerms    = 80
	// leastDeviation keeps chance likenesses small in a pool with no others.
	leastDeviation = 0.005
	// meaningFeedback is the units for a cosine of one with the examples.
	meaningFeedback = 10
)

// examples are the best matches, each weighted by its lead over the rest.
type examples struct {
	docs    []*doc
	weights map[*doc]float64
	total   float64
}

// examplesAmong returns false if no docs stand out.
func examplesAmong(docs []*doc) (examples, bool) {
	if len(docs) < 2*exampleCount {
		return examples{}, false
	}
	ranked := byPoints(docs)
	e := examples{docs: ranked[:exampleCount], weights: map[*doc]float64{}}
	for _, d := range e.docs {
		e.weights[d] = d.points() - ranked[exampleCount].points()
		e.total += e.weights[d]
	}
	return e, e.total > 0
}

// likeness turns the weighted sum of a doc's cosines with the examples into
// their mean, leaving out its own, which is one.
func (e examples) likeness(d *doc, sum float64) float64 {
	const slack = 1.2 // keeps the divisor above zero for the only example
	own := e.weights[d]
	return (sum - own) / (slack*e.total - own)
}

// addWordFeedback goes by the words that a doc shares with the examples.
func (p *pool) addWordFeedback(unit float64) {
	best, found := examplesAmong(p.open)
	if !found {
		return
	}
	sum := p.vocabulary.newProbe()
	for _, d := range best.docs {
		sum.add(d, best.weights[d])
	}
	related := make([]float64, len(p.open))
	for i, d := range p.open {
		d.related = max(best.likeness(d, sum.dot(d)), 0)
		related[i] = d.related
	}
	usual, deviation := spread(related)
	for _, d := range p.open {
		fullness := min(float64(len(d.terms))/fullTerms, 1)
		deviations := max(d.related-usual, -deviation) / max(deviation, leastDeviation)
		d.parts.Words += unit * wordFeedback * fullness * deviations
	}
}

// addMeaningFeedback goes by a doc's closeness to the examples.
func addMeaningFeedback(docs []*doc, vectors []embedding, unit float64) {
	best, found := examplesAmong(docs)
	if !found {
		return
	}
	sum := make(embedding, len(vectors[0]))
	for i, d := range docs {
		addScaled(sum, vectors[i], best.weights[d])
	}
	likeness := make([]float64, len(docs))
	for i, d := range docs {
		likeness[i] = best.likeness(d, meaning.Similarity(sum, vectors[i]))
	}
	addMeaning(docs, likeness, unit*meaningFeedback)
}
