package rank

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"report/internal/meaning"
)

// closenessWeight is the units that a cosine of one with the query is worth.
const closenessWeight = 16

// The share of each form of the query in that cosine.
const (
	proseShare          = 0.125 // the interests as they were written
	subjectListShare    = 0.25  // all the subjects in one text
	meanSubjectShare    = 0.375
	nearestSubjectShare = 0.25
)

// mostSubjects bounds the work that a long list of keywords makes.
const mostSubjects = 24

// everyday headlines show how close a model puts unrelated texts to the query.
// They also keep the centre of a small pool off the topic itself.
var everyday = []string{
	"Ten easy dinners for busy weeknights", "Late goal wins the cup final", "Council approves new housing plan",
	"Shares fall as bank raises rates", "Storm brings floods to the coast", "Singer announces summer tour",
	"Man jailed after robbery", "How to sleep better", "A weekend guide to the islands", "What I learned this year",
	"Prime minister faces vote", "Spring jobs in the garden",
}

// scoreMeaning embeds as many of the most promising docs as the time allows.
// It reports whether it could; if not, the docs are as they were.
func (p *pool) scoreMeaning(ctx context.Context, unit float64) bool {
	if len(p.query.subjects) == 0 || len(p.open) == 0 {
		return false
	}
	err := p.compareMeanings(ctx, unit)
	if err != nil {
		for _, d := range p.open {
			d.parts.Meaning = 0
		}
		p.note("Ranked by BM25 alone: %v.", err)
	}
	return err == nil
}

func (p *pool) compareMeanings(ctx context.Context, unit float64) error {
	subjects := slices.DeleteFunc(slices.Clone(p.query.subjects), p.isUnreadable)
	if len(subjects) == 0 {
		return fmt.Errorf("%s does not know the profile's language", p.Meaning.Name())
	}
	subjects = subjects[:min(len(subjects), mostSubjects)]
	asked, marked := p.queryTexts(subjects), p.markedGists()

	p.addSketches(subjects, unit)
	docs, gists := p.shortlist(slices.Concat(asked, everyday, marked))
	if len(docs) == 0 {
		return fmt.Errorf("%s does not know the items' language", p.Meaning.Name())
	}
	embedded, err := p.embedLists(ctx, asked, everyday, marked, gists)
	if err != nil {
		return err
	}
	queries, background, marks, vectors := embedded[0], embedded[1], embedded[2], embedded[3]
	p.judgeFit(docs, closenessTo(queries, vectors), closenessTo(queries, background))

	centre := centreOf(slices.Concat(vectors, background))
	vectors = allCentred(vectors, centre)
	addMeaning(docs, closenessTo(allCentred(queries, centre), vectors), unit*closenessWeight)
	addMeaningFeedback(docs, vectors, unit)
	p.likeByMeaning(docs, vectors, allCentred(marks, centre))
	return nil
}

func (p *pool) isUnreadable(s string) bool {
	_, readable := p.Meaning.Cost(s)
	return !readable
}

// queryTexts are the forms of the query: the prose, the list of subjects, and
// then each subject.
func (p *pool) queryTexts(subjects []string) []string {
	prose, list := p.query.interests, strings.Join(subjects, ", ")
	if prose == "" || p.isUnreadable(prose) {
		prose = list
	}
	return append([]string{prose, list}, subjects...)
}

// embedLists embeds several lists in one call, which for an endpoint is one request.
func (p *pool) embedLists(ctx context.Context, lists ...[]string) ([][]embedding, error) {
	vectors, err := p.Meaning.Embed(ctx, slices.Concat(lists...))
	if err != nil {
		return nil, err
	}
	embedded := make([][]embedding, len(lists))
	for i, list := range lists {
		embedded[i], vectors = vectors[:len(list)], vectors[len(list):]
	}
	return embedded, nil
}

// closenessTo compares each vector with the embedded queryTexts.
func closenessTo(queries, vectors []embedding) []float64 {
	prose, list, subjects := queries[0], queries[1], queries[2:]
	meanSubject := centreOf(subjects)
	closeness := make([]float64, len(vectors))
	for i, v := range vectors {
		closeness[i] = proseShare*meaning.Similarity(v, prose) +
			subjectListShare*meaning.Similarity(v, list) +
			meanSubjectShare*meaning.Similarity(v, meanSubject) +
			nearestSubjectShare*closest(v, subjects)
	}
	return closeness
}

// addMeaning gives the shortlisted docs points for their values. The list's
// last third sets the zero, since the docs that were left out are like those.
func addMeaning(shortlist []*doc, values []float64, weight float64) {
	zero, _ := spread(values[len(values)*2/3:])
	for i, d := range shortlist {
		d.parts.Meaning += weight * (values[i] - zero)
	}
}
