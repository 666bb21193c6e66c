package rank

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"report/internal/meaning"
	"report/internal/text"
)

// A fit is what meaning says of a doc's place in the topic.
type fit uint8

const (
	unmeasured fit = iota
	onTopic
	offTopic
)

// The work that embedding may take, in the embedder's own estimate.
const (
	timePerItem         = 1200 * time.Microsecond
	leastTime, mostTime = 700 * time.Millisecond, 2500 * time.Millisecond
	mostSketches        = 20000
	mostSubjects        = 24
)

// everyday headlines show how close a model puts unrelated texts to the query.
// They also keep the centre of a small or one-sided pool off the topic itself.
var everyday = []string{
	"Ten easy dinners for busy weeknights", "Late goal wins the cup final", "Council approves new housing plan",
	"Shares fall as bank raises rates", "Storm brings floods to the coast", "Singer announces summer tour",
	"Man jailed after robbery", "How to sleep better", "A weekend guide to the islands", "What I learned this year",
	"Prime minister faces vote", "Spring jobs in the garden",
}

// scoreMeaning embeds as many of the most promising docs as the time allows.
func (p *pool) scoreMeaning(ctx context.Context) {
	subjects := p.query.subjects[:min(len(p.query.subjects), mostSubjects)]
	together := strings.Join(subjects, ", ")
	asked := append([]string{cmp.Or(p.query.interests, together), together}, subjects...)
	if len(subjects) == 0 || len(p.open) == 0 {
		return
	}
	if _, readable := p.Meaning.Cost(asked[0] + together); !readable {
		p.note("Ranked by BM25 alone: %s does not know the profile's language.", p.Meaning.Name())
		return
	}
	unit := unitOf(p.byRelevance())
	p.addSketches(subjects, unit)
	shortlist, gists := p.shortlist()
	var marked []string
	for _, mark := range p.textMarks() {
		marked = append(marked, mark.Text)
	}
	vectors, err := p.Meaning.Embed(ctx, slices.Concat(asked, everyday, marked, gists))
	if err != nil {
		for _, d := range p.open {
			d.parts.Meaning = 0
		}
		p.note("Ranked by BM25 alone: %v.", err)
		return
	}
	p.result.Method = "BM25 and meaning (" + p.Meaning.Name() + ")"
	take := func(n int) (taken [][]float32) {
		taken, vectors = vectors[:n], vectors[n:]
		return taken
	}
	queries, background, marks := take(len(asked)), take(len(everyday)), take(len(marked))
	if len(shortlist) > 0 {
		judgeFit(shortlist, vectors, queries, background)
		centre := mean([][]float32{mean(vectors), mean(background)})
		vectors = centred(vectors, centre)
		addCloseness(shortlist, vectors, centred(queries, centre), unit)
		p.likeByMeaning(shortlist, vectors, centred(marks, centre))
	}
}

// addSketches lets a doc that has none of the words reach the shortlist.
func (p *pool) addSketches(subjects []string, unit float64) {
	sketchAll := func(texts []string) (sketches [][]float32) {
		for _, s := range texts {
			sketches = append(sketches, p.Meaning.Sketch(s))
		}
		return sketches
	}
	wanted := mean(sketchAll(subjects))
	if len(wanted) == 0 {
		return
	}
	ranked := p.byRelevance()
	ranked = ranked[:min(len(ranked), mostSketches)]
	sample := slices.Clone(everyday)
	for i := 0; i < len(ranked); i += len(ranked)/100 + 1 {
		sample = append(sample, gist(ranked[i]))
	}
	centre, closeness := mean(sketchAll(sample)), make([]float64, len(ranked))
	inParallel(len(ranked), func(from, to int) {
		for i := from; i < to; i++ {
			closeness[i] = meaning.Similarity(wanted, centred(sketchAll([]string{gist(ranked[i])}), centre)[0])
		}
	})
	average, deviation := spread(closeness)
	for i, d := range ranked {
		d.parts.Meaning = tune("sk", 0.3) * unit * (closeness[i] - average) / max(deviation, 0.01)
	}
}

// gist is the text that stands for a doc.
func gist(d *doc) string {
	if d.Text == "" {
		return d.Title
	}
	return text.Shorten(text.Clean(d.Title+". "+d.Text[:min(len(d.Text), 1000)]), int(tune("gist", 300)))
}

func (p *pool) shortlist() (docs []*doc, gists []string) {
	left := min(max(timePerItem*time.Duration(len(p.open)), leastTime), mostTime)
	for _, d := range p.byRelevance()[:min(len(p.open), mostSketches)] {
		cost, readable := p.Meaning.Cost(gist(d))
		if !readable {
			continue
		}
		if left -= max(cost, time.Millisecond); left < 0 {
			break
		}
		docs, gists = append(docs, d), append(gists, gist(d))
	}
	return docs, gists
}

// judgeFit calls a doc off the topic when it is no closer to any part of the
// query than everyday headlines are. So it needs no threshold for each model.
func judgeFit(docs []*doc, vectors, queries, background [][]float32) {
	var usual []float64
	for _, v := range background {
		usual = append(usual, closest(v, queries))
	}
	slices.Sort(usual)
	median := usual[len(usual)/2]
	bar := median + tune("bar", 0.07)*(1-median)
	for i, d := range docs {
		if d.fit = offTopic; closest(vectors[i], queries) > bar {
			d.fit = onTopic
		}
	}
}

// addCloseness compares each doc with the interests, with all the subjects
// together, and with its nearest subject. The shortlist's last third sets the
// zero, since the docs that were left out are much like those.
func addCloseness(docs []*doc, vectors, queries [][]float32, unit float64) {
	closeness := make([]float64, len(docs))
	for i, v := range vectors {
		closeness[i] = tune("mi", 0.5)*meaning.Similarity(v, queries[0]) + tune("mk", 1)*meaning.Similarity(v, queries[1]) + tune("mx", 1)*closest(v, queries[2:])
	}
	zero, _ := spread(closeness[len(docs)*2/3:])
	for i, d := range docs {
		d.parts.Meaning += tune("mw", 4) * unit * (closeness[i] - zero)
	}
}

func closest(v []float32, among [][]float32) float64 {
	best := -1.0
	for _, other := range among {
		best = max(best, meaning.Similarity(v, other))
	}
	return best
}

func mean(vectors [][]float32) []float32 {
	sum := make([]float32, len(vectors[0]))
	for _, v := range vectors {
		for i, x := range v {
			sum[i] += x / float32(len(vectors))
		}
	}
	return sum
}

// centred takes from each vector what all the pool's texts have in common.
func centred(vectors [][]float32, centre []float32) [][]float32 {
	moved := make([][]float32, len(vectors))
	for i, v := range vectors {
		moved[i] = make([]float32, len(v))
		for j, x := range v {
			moved[i][j] = x - centre[j]
		}
		meaning.Normalize(moved[i])
	}
	return moved
}
