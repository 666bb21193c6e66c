package rank

import (
	"math"
	"slices"
	"strings"

	"report/internal/meaning"
	"report/internal/news"
)

// What marks add to a doc's liking, which doubles its score for each point.
const (
	likingOfSource = 1.5
	likingInTitle  = 2
	likingInText   = 1
	mostLiking     = 3
)

func (p *pool) textMarks() []news.Mark {
	return slices.DeleteFunc(slices.Clone(p.Marks), func(m news.Mark) bool { return m.Text == "" })
}

func signOf(m news.Mark) float64 {
	if m.More {
		return 1
	}
	return -1
}

// applyMarks sets each doc's preference.
func (p *pool) applyMarks() {
	p.likeByWords()
	sourceMarks := slices.DeleteFunc(slices.Clone(p.Marks), func(m news.Mark) bool { return m.Source == "" })
	for _, d := range p.open {
		d.liking += p.phraseLiking(d, liked) - p.phraseLiking(d, disliked)
		if len(sourceMarks) > 0 {
			d.liking += sourceLiking(d, sourceMarks)
		}
		d.parts.Preference = math.Exp2(min(max(d.liking, -mostLiking), mostLiking))
	}
}

func (p *pool) phraseLiking(d *doc, as role) float64 {
	switch found, inTitle := p.matches(d, as); {
	case inTitle:
		return likingInTitle
	case len(found) > 0:
		return likingInText
	}
	return 0
}

func sourceLiking(d *doc, marks []news.Mark) (liking float64) {
	host := "." + hostOf(d.URL)
	for _, m := range marks {
		if strings.EqualFold(m.Source, d.Source) || strings.HasSuffix(host, "."+strings.TrimPrefix(strings.ToLower(m.Source), "www.")) {
			liking = likingOfSource * signOf(m)
		}
	}
	return liking
}

// likeByWords compares each doc with the marked headlines.
func (p *pool) likeByWords() {
	marks := p.textMarks()
	if len(marks) == 0 {
		return
	}
	r, marked := p.newReader(), make([]*doc, len(marks))
	for i, m := range marks {
		marked[i] = r.readText(m.Text, "")
	}
	taste := p.vocabulary.newProbe()
	for i, share := range shares(marks) {
		taste.add(marked[i], share)
	}
	for _, d := range p.open {
		d.liking += tune("lw", 2) * taste.dot(d)
	}
}

func (p *pool) likeByMeaning(docs []*doc, vectors, marked [][]float32) {
	for j, share := range shares(p.textMarks()) {
		for i, d := range docs {
			d.liking += tune("lm", 1) * share * meaning.Similarity(vectors[i], marked[j])
		}
	}
}

// shares gives each mark its signed weight. As in Rocchio's method, a less
// counts for less: what it rejects was close enough to the topic to be shown.
func shares(marks []news.Mark) []float64 {
	count, weights := map[bool]float64{}, make([]float64, len(marks))
	for _, m := range marks {
		count[m.More]++
	}
	for i, m := range marks {
		if weights[i] = 1 / math.Sqrt(count[m.More]); !m.More {
			weights[i] *= -tune("less", 0.5)
		}
	}
	return weights
}
