package rank

import "math"

// BM25's usual constants.
const (
	saturation   = 1.2  // k1
	lengthEffect = 0.75 // b
)

// scoreWords gives each doc its BM25 score. The statistics are those of every
// item read, so that a filter does not make a common word look rare.
func (p *pool) scoreWords() {
	weights, usualLength := p.phraseWeights(), p.meanLength()
	for _, d := range p.docs {
		damping := saturation * (1 - lengthEffect + lengthEffect*d.length/usualLength)
		for _, h := range d.hits {
			count := float64(titleWeight*h.title + h.body + min(h.inURL, 1))
			d.parts.Words += weights[h.phrase] * count * (saturation + 1) / (count + damping)
		}
	}
}

// phraseWeights multiplies each phrase's weight in the query by its rarity.
func (p *pool) phraseWeights() []float64 {
	holders := make([]float64, len(p.query.phrases))
	for _, d := range p.docs {
		for _, h := range d.hits {
			holders[h.phrase]++
		}
	}
	weights := make([]float64, len(holders))
	for i, n := range holders {
		rarity := math.Log(1 + (float64(len(p.docs))-n+0.5)/(n+0.5))
		weights[i] = rarity * p.query.weightOf(p.query.phrases[i])
	}
	return weights
}

func (p *pool) meanLength() float64 {
	var total float64
	for _, d := range p.docs {
		total += d.length
	}
	return max(total, 1) / float64(max(len(p.docs), 1))
}
