package rank

import (
	"cmp"
	"slices"
)

const (
	// Each story that a source already has in the digest divides the score of
	// its next by this much more.
	sourcePenalty = 0.4
	// subjectPenalty does the same for each unit of likeness to those chosen.
	subjectPenalty = 3
	chanceLikeness = 0.08
	mixedStories   = 200
)

// mix orders the stories. When they outnumber the places, it makes room for
// other sources and subjects; it only reorders, so no place stays empty.
func (p *pool) mix(stories []*story) []*story {
	for _, s := range stories {
		s.worth = s.score
	}
	slices.SortFunc(stories, byWorth)
	if len(stories) <= p.Profile.Stories {
		return stories
	}
	taken := map[string]float64{}
	for _, s := range stories {
		s.worth /= 1 + sourcePenalty*taken[s.docs[0].Source]
		taken[s.docs[0].Source]++
	}
	slices.SortFunc(stories, byWorth)

	head, probe := stories[:min(len(stories), mixedStories)], p.vocabulary.newProbe()
	for place := range min(len(head), p.Profile.Stories+p.Profile.MoreLinks) {
		probe.add(head[place].docs[0], 1)
		for _, s := range head[place+1:] {
			s.worth /= 1 + subjectPenalty*max(probe.dot(s.docs[0])-chanceLikeness, 0)
		}
		probe.clear(head[place].docs[0])
		slices.SortFunc(head[place+1:], byWorth)
	}
	return stories
}

func byWorth(a, b *story) int {
	if a.worth != b.worth {
		return cmp.Compare(b.worth, a.worth)
	}
	return compareTies(a.docs[0], b.docs[0])
}
