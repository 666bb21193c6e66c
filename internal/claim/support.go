package claim

import "slices"

const (
	// maxSupport is as many sentences as a model may cite.
	maxSupport = 4
	// minGain keeps out a sentence that adds nothing but a word of glue.
	minGain = 0.3
	// factWorth makes a name or number outweigh a few ordinary words.
	factWorth = 3.0
)

// Support returns the indexes, in order, of the few source sentences that
// together carry the most of a sentence. It stands in for a missing citation.
func Support(sentence string, source []string) []int {
	c := compare(read(sentence), read(source...))
	worths := c.worths(len(source))
	carried := make([]float64, len(c.said.terms))
	var chosen []int
	for len(chosen) < maxSupport {
		best := mostGain(worths, carried)
		if best < 0 {
			break
		}
		chosen = append(chosen, best)
		for i, worth := range worths[best] {
			carried[i] = max(carried[i], worth)
		}
	}
	slices.Sort(chosen)
	return chosen
}

// worths says, for each source sentence, how well it carries each of the terms.
func (c *comparison) worths(sentences int) [][]float64 {
	worths := make([][]float64, sentences)
	for i, t := range c.said.terms {
		worth := 1.0
		if t.isFact() {
			worth = factWorth
		} else if t.glue {
			worth = glueWeight
		}
		for _, j := range c.matches[i] {
			s := c.source.terms[j].sentence
			if worths[s] == nil {
				worths[s] = make([]float64, len(c.said.terms))
			}
			worths[s][i] = max(worths[s][i], worth+c.fit(i, j)/2)
		}
	}
	return worths
}

// mostGain returns the sentence that adds the most to what is carried, or -1.
func mostGain(worths [][]float64, carried []float64) int {
	best, bestGain := -1, minGain
	for s := range worths {
		gain := 0.0
		for i, worth := range worths[s] {
			gain += max(0, worth-carried[i])
		}
		if gain > bestGain {
			best, bestGain = s, gain
		}
	}
	return best
}
