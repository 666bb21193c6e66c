package rank

import (
	"cmp"
	"slices"
)

const (
	// Each story that a source has higher up divides the score of its next by
	// this much more.
	sourcePenalty = 0.4
	// subjectPenalty does the same for each unit of likeness to the stories
	// higher up, beyond chanceLikeness.
	subjectPenalty = 3
	chanceLikeness = 0.08
	// mixedStories is how many of the best are compared by subject.
	mixedStories = 200
)

// mix orders the stories. When they outnumber the places, it makes room for
// other sources and subjects; it only reorders, so no place stays empty.
func (p *pool) mix(stories []*story) []*story {
	for _, s := range stories {
		s.worth = s.score
	}
	slices.SortFunc(stories, byWorth)
	if len(stories) > p.Profile.Stories {
		mixSources(stories)
		p.mixSubjects(stories[:min(len(stories), mixedStories)])
	}
	return stories
}

func mixSources(stories []*story) {
	higherUp := map[string]float64{}
	for _, s := range stories {
		source := s.docs[0].Source
		s.worth /= 1 + sourcePenalty*higherUp[source]
		higherUp[source]++
	}
	slices.SortFunc(stories, byWorth)
}

// mixSubjects fills the places one by one. Each story that is placed lowers
// the worth of those like it.
func (p *pool) mixSubjects(stories []*story) {
	holder, penalties := p.vocabulary.newHolder(), map[*story]float64{}
	for place := range min(len(stories), p.Profile.Stories+p.Profile.MoreLinks) {
		placed, rest := holder.hold(stories[place].docs[0]), stories[place+1:]
		for _, s := range rest {
			before := penalties[s]
			penalties[s] += subjectPenalty * max(placed.dot(s.docs[0])-chanceLikeness, 0)
			s.worth *= (1 + before) / (1 + penalties[s])
		}
		slices.SortFunc(rest, byWorth)
	}
}

func byWorth(a, b *story) int {
	if a.worth != b.worth {
		return cmp.Compare(b.worth, a.worth)
	}
	return compareTies(a.docs[0], b.docs[0])
}
