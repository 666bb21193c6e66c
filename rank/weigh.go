package rank

import (
	"cmp"
	"math"
	"slices"
	"time"

	"report/internal/news"
)

// A story is the reports of one event.
type story struct {
	docs    []*doc // the lead first
	best    *doc   // whose score the story has
	sources []string
	score   float64
	worth   float64 // the score, less what the mix takes off
	follows *news.Earlier
}

// The factors on relevance. No labels exist for them: they are judgements.
const (
	// Freshness falls from one towards staleFactor, half the way in each halfLife.
	staleFactor = 0.5
	halfLife    = 2 * day
	// Each doubling of a story's sources, up to mostSources, adds coverageStep.
	coverageStep = 0.3
	mostSources  = 16

	rareSourceFactor          = 1.25
	leastAcclaim, mostAcclaim = 0.7, 1.6
)

// weigh scores the stories, and keeps those that are relevant.
func (p *pool) weigh(groups [][]*doc) (stories []*story) {
	gate := p.newGate()
	for _, docs := range groups {
		s := p.scored(docs)
		if !slices.ContainsFunc(docs, gate.admits) {
			s.judge("not relevant to the profile's interests")
			continue
		}
		s.chooseLead()
		stories = append(stories, s)
	}
	return stories
}

// scored makes a story, with the score of its best report.
func (p *pool) scored(docs []*doc) *story {
	s := &story{docs: docs, best: docs[0], sources: sourcesOf(docs)}
	coverage := 1 + coverageStep*math.Log2(float64(min(len(s.sources), mostSources)))
	acclaim := p.acclaimOf(docs)
	for _, d := range docs {
		d.parts.Freshness, d.parts.Source = freshness(p.age(d)), p.sourceFactor(d)
		d.parts.Coverage, d.parts.Points = coverage, acclaim
		d.score = d.relevance() * d.parts.Freshness * d.parts.Source * coverage * acclaim
		if d.score > s.score {
			s.score, s.best = d.score, d
		}
	}
	return s
}

func sourcesOf(docs []*doc) (names []string) {
	for _, d := range docs {
		names = append(names, d.Source)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func freshness(age time.Duration) float64 {
	return staleFactor + (1-staleFactor)*math.Exp2(-float64(age)/float64(halfLife))
}

func (p *pool) sourceFactor(d *doc) float64 {
	weight := cmp.Or(d.Weight, 1)
	if p.sources[d.Source].isRare() {
		return weight * rareSourceFactor
	}
	return weight
}

// acclaimOf is the factor for a story's best-received post. A poor reception
// counts only against a story that has no other report.
func (p *pool) acclaimOf(docs []*doc) float64 {
	var best float64
	for _, d := range docs {
		if votes, known := votesOf(d); known {
			best = max(best, p.sources[d.Source].acclaim(votes))
		}
	}
	if best == 0 || len(docs) > 1 && best < 1 {
		return 1
	}
	return min(max(best, leastAcclaim), mostAcclaim)
}

// judge gives all of a story's reports one verdict.
func (s *story) judge(verdict string) {
	for _, d := range s.docs {
		d.verdict = verdict
	}
}
