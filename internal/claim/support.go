package claim

import "slices"

const maxSupport, minGain = 3, 0.3

// Support returns the indexes, in order, of the few source sentences that
// together carry the most of a sentence. It stands in for a missing citation.
func Support(sentence string, source []string) []int {
	c := compare(read(sentence), read(source...))
	// worth[s][i] is how well source sentence s carries the sentence's term i.
	worth := map[int][]float64{}
	for i := range c.said.terms {
		t := &c.said.terms[i]
		for _, j := range c.matches[i] {
			s := c.source.terms[j].sentence
			if worth[s] == nil {
				worth[s] = make([]float64, len(c.said.terms))
			}
			value := 1.0
			if t.class != ordinary || t.grave || t.capital && unlisted(t) {
				value = 3
			} else if t.glue {
				value = 0.2
			}
			worth[s][i] = max(worth[s][i], value+c.fit(i, j)/2)
		}
	}
	var chosen []int
	carried := make([]float64, len(c.said.terms))
	for len(chosen) < maxSupport {
		best, bestGain := -1, minGain
		for s := range source {
			gain := 0.0
			for i, value := range worth[s] {
				gain += max(0, value-carried[i])
			}
			if gain > bestGain {
				best, bestGain = s, gain
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, best)
		for i, value := range worth[best] {
			carried[i] = max(carried[i], value)
		}
	}
	slices.Sort(chosen)
	return chosen
}
