package rank

import (
	"slices"

	"report/internal/meaning"
)

// An embedding is a text's vector, as an Embedder gives it.
type embedding = []float32

func addScaled(to, v embedding, times float64) {
	for i, x := range v {
		to[i] += x * float32(times)
	}
}

// centreOf returns the mean of one or more embeddings.
func centreOf(vectors []embedding) embedding {
	centre := make(embedding, len(vectors[0]))
	for _, v := range vectors {
		addScaled(centre, v, 1/float64(len(vectors)))
	}
	return centre
}

// centred returns the direction from the centre to v. That takes from v what
// all of a pool's texts have in common.
func centred(v, centre embedding) embedding {
	moved := slices.Clone(v)
	addScaled(moved, centre, -1)
	return meaning.Normalize(moved)
}

func allCentred(vectors []embedding, centre embedding) []embedding {
	moved := make([]embedding, len(vectors))
	for i, v := range vectors {
		moved[i] = centred(v, centre)
	}
	return moved
}

// closest returns the highest cosine of v with any of the others.
func closest(v embedding, others []embedding) float64 {
	best := -1.0
	for _, other := range others {
		best = max(best, meaning.Similarity(v, other))
	}
	return best
}
