package synthesize

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"report/internal/claim"
	"report/internal/news"
)

// assemble gives the digest the sentences that passed, and the source's words
// in place of the rest.
func (w *writer) assemble() {
	d, written := w.digest, w.written()
	if slices.ContainsFunc(written, func(p *proposal) bool { return p.translated }) {
		d.Language = w.Profile.Language
		w.note("Sentences translated into %s were checked only for their citations, links, numbers and names, not for their wording. Quotes are in the source's language.", d.Language)
		for _, p := range written { // as `report verify` will check them
			if claim.CheckTranslated(p.Text, p.Evidence) != nil {
				p.Kind = ""
			}
		}
	}
	for _, draft := range w.drafts {
		draft.story.Sentences = w.summary(draft)
		w.count(draft.proposed, draft.story.Sentences)
	}
	if len(w.overview) > 0 {
		for _, p := range w.overview {
			if p.passed() && !says(d.Overview, p.Text) {
				d.Overview = append(d.Overview, p.Sentence)
			}
		}
		w.count(w.overview, d.Overview)
	}
}

func (w *writer) count(proposed []proposal, shown []news.Sentence) {
	receipt := &w.digest.Receipt
	for _, p := range proposed {
		if !p.passed() && !p.echo {
			receipt.SentencesReplaced++
		}
	}
	for _, s := range shown {
		if s.Kind == news.Written {
			receipt.SentencesWritten++
		}
	}
}

// summary returns a story's sentences. One that failed gives way to a line
// that it cited or else to the best that is left, unless that is told already.
func (w *writer) summary(d *draft) []news.Sentence {
	var told []line
	for _, p := range d.proposed {
		if p.passed() {
			told = append(told, p.cited...)
		}
	}
	var sentences []news.Sentence
	for _, p := range d.proposed {
		if !p.passed() {
			if len(p.cited) == 0 {
				p.cited = d.lines
			}
			instead := quotes(p.cited, 1, told)
			if len(instead) == 0 {
				continue
			}
			p.Sentence, told = instead[0].quote(), append(told, instead[0])
		}
		if !says(sentences, p.Text) {
			sentences = append(sentences, p.Sentence)
		}
	}
	if len(sentences) == 0 {
		for _, l := range quotes(d.lines, w.quotes, nil) {
			sentences = append(sentences, l.quote())
		}
	}
	return sentences[:min(len(sentences), w.sentences)]
}

func says(sentences []news.Sentence, text string) bool {
	return slices.ContainsFunc(sentences, func(s news.Sentence) bool { return strings.EqualFold(s.Text, text) })
}

const (
	longestTheme  = 60
	leftoverTheme = "More stories"
)

// groupByTheme gives the stories the themes that pass the check, and brings
// each theme's stories together within their part.
func (w *writer) groupByTheme() {
	stories := w.digest.Stories
	arranged := map[string]bool{} // parts that came with themes keep their order
	for _, s := range stories {
		arranged[s.Part] = arranged[s.Part] || s.Theme != ""
	}
	spelling := map[string]string{}
	for _, d := range w.drafts {
		if !arranged[d.story.Part] && d.theme != "" && utf8.RuneCountInString(d.theme) <= longestTheme && forModel(d.theme) == d.theme {
			key := strings.ToLower(d.theme)
			spelling[key] = cmp.Or(spelling[key], d.theme)
			d.story.Theme = spelling[key]
		}
	}
	for _, theme := range spelling {
		if claim.CheckTheme(w.digest, theme) == nil {
			continue
		}
		w.note("A heading that the stories did not bear out was left out.")
		for _, d := range w.drafts {
			if d.story.Theme == theme && !arranged[d.story.Part] {
				d.story.Theme = ""
			}
		}
	}
	for len(stories) > 0 {
		n := 1
		for n < len(stories) && stories[n].Part == stories[0].Part {
			n++
		}
		if !arranged[stories[0].Part] {
			gather(stories[:n])
		}
		stories = stories[n:]
	}
}

// gather orders themes by their best story. The top story stays first, and
// the others that have no theme go last.
func gather(stories []news.Story) {
	place := map[string]int{}
	for i, s := range slices.Backward(stories) {
		place[s.Theme] = i
	}
	if len(place) == 1 {
		return
	}
	for i := 1; i < len(stories); i++ {
		stories[i].Theme = cmp.Or(stories[i].Theme, leftoverTheme)
	}
	place[leftoverTheme] = len(stories)
	slices.SortStableFunc(stories[1:], func(a, b news.Story) int { return place[a.Theme] - place[b.Theme] })
}
