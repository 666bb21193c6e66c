package rank

// A fixed threshold cannot serve both a lone story and the twenty reports of a
// war, which all share their names. So the likeness that a doc needs follows
// that of its nearest neighbours.
const crowdSize = 6

const (
	// closestCounted keeps a widely covered event from raising its own bar
	// beyond the reach of its reports.
	closestCounted = 0.45
	// leastCrowding stands in where a doc has few neighbours.
	leastCrowding = 0.12

	// These two were cross-validated by pool, on both labelled sets together.
	baseBar     = 0.035
	crowdWeight = 0.9
)

// crowding holds, for each doc, its mean cosine with its nearest neighbours.
type crowding []float32

func measureCrowding(docs int, pairs []pair) crowding {
	nearest := make([][crowdSize]float32, docs)
	for _, p := range pairs {
		keepHighest(&nearest[p.later], p.cosine)
		keepHighest(&nearest[p.earlier], p.cosine)
	}
	means := make(crowding, docs)
	for i := range nearest {
		for _, cosine := range nearest[i] {
			means[i] += min(cosine, closestCounted) / crowdSize
		}
	}
	return means
}

// keepHighest puts value among the falling values, and drops the lowest.
func keepHighest(values *[crowdSize]float32, value float32) {
	for i := range values {
		if value > values[i] {
			value, values[i] = values[i], value
		}
	}
}

// bar is the likeness from which two docs count as reports of one event.
func (c crowding) bar(a, b int32) float64 {
	return baseBar + crowdWeight*max(float64(c[a]+c[b])/2, leastCrowding)
}
