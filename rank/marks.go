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

// A doc's cosine with a marked headline counts a little at any size, and much
// more above sameSubject.
const (
	likingOfLikeness    = 1.0
	dislikingOfLikeness = 0.25 // a story marked less was shown, so it is near the topic too
	likingOfSameSubject = 2
	sameSubject         = 0.4
	// Texts that share a subject share few words, so those cosines are lower.
	wordLikenessScale = 2
)

// applyMarks sets each doc's preference.
func (p *pool) applyMarks() {
	p.likeByWords()
	for _, d := range p.open {
		d.liking += p.phraseLiking(d, liked) - p.phraseLiking(d, disliked) + p.sourceLiking(d)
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

// sourceLiking goes by the last mark that names the doc's source or site.
func (p *pool) sourceLiking(d *doc) float64 {
	for _, m := range slices.Backward(p.Marks) {
		if m.Source != "" && (strings.EqualFold(m.Source, d.Source) || isOnSite(d.URL, m.Source)) {
			return likingOfSource * signOf(m)
		}
	}
	return 0
}

func isOnSite(address, site string) bool {
	site = strings.TrimPrefix(strings.ToLower(site), "www.")
	return strings.Contains(strings.ToLower(address), site) && strings.HasSuffix("."+hostOf(address), "."+site)
}

// likeByMeaning compares the shortlist with the marked headlines.
func (p *pool) likeByMeaning(docs []*doc, vectors, marked []embedding) {
	for m, share := range sharesOf(p.textMarks()) {
		for i, d := range docs {
			d.liking += likingFor(share, meaning.Similarity(vectors[i], marked[m]))
		}
	}
}

// likeByWords does the same for the contenders that were not embedded.
func (p *pool) likeByWords() {
	marks := p.textMarks()
	if len(marks) == 0 {
		return
	}
	docs := slices.DeleteFunc(p.promising(), func(d *doc) bool { return d.fit != unmeasured })
	reader, marked := p.newReader(), make([]*doc, len(marks))
	for i, m := range marks {
		marked[i] = reader.readText(m.Text, "")
	}
	holder := p.vocabulary.newHolder()
	for m, share := range sharesOf(marks) {
		probe := holder.hold(marked[m])
		for _, d := range docs {
			d.liking += likingFor(share, wordLikenessScale*probe.dot(d))
		}
	}
}

func likingFor(share, cosine float64) float64 {
	slope := likingOfLikeness
	if share < 0 {
		slope = dislikingOfLikeness
	}
	return share * (slope*cosine + likingOfSameSubject*max(cosine-sameSubject, 0))
}

// sharesOf gives each mark its signed weight. Marks of one kind share a weight
// that grows with the root of their number, so that many do not drown the query.
func sharesOf(marks []news.Mark) []float64 {
	count := map[bool]float64{}
	for _, m := range marks {
		count[m.More]++
	}
	shares := make([]float64, len(marks))
	for i, m := range marks {
		shares[i] = signOf(m) / math.Sqrt(count[m.More])
	}
	return shares
}

func signOf(m news.Mark) float64 {
	if m.More {
		return 1
	}
	return -1
}

// textMarks are the marks on stories and on words.
func (p *pool) textMarks() []news.Mark {
	return slices.DeleteFunc(slices.Clone(p.Marks), func(m news.Mark) bool { return m.Text == "" })
}

func (p *pool) markedGists() (gists []string) {
	for _, m := range p.textMarks() {
		gists = append(gists, gistOf(m.Text, "", m.URL))
	}
	return gists
}
