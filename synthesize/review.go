package synthesize

import (
	"context"

	"report/internal/news"
)

// A Claim is a sentence that a model wrote outside a digest, with the sentences
// that it cites and the title of the first one's source.
type Claim struct {
	Text, Title string
	Cited       []string
}

// Review puts claims through every check that a digest's sentences get, and
// returns them in order; those that failed have no Kind. Material is all that
// the model was given. It adds its notes to d, and sets d's language.
func Review(ctx context.Context, job Job, d *news.Digest, claims []Claim, material []string) []news.Sentence {
	w := &writer{Job: job, digest: &news.Digest{}}
	all := make([]line, len(material))
	for i, sentence := range material {
		all[i].text = sentence
	}
	for _, c := range claims {
		own, written := &draft{story: &news.Story{Report: news.Report{Title: c.Title}}, lines: all}, citing{Text: c.Text}
		var sources []source
		for i, sentence := range c.Cited {
			sources, written.Sources = append(sources, source{own, line{text: sentence}}), append(written.Sources, number(i+1))
		}
		w.overview = append(w.overview, w.judge(written, sources, own))
	}
	w.askCheckModel(ctx)
	w.assemble()
	d.Language, d.Receipt.Notes = w.digest.Language, append(d.Receipt.Notes, w.digest.Receipt.Notes...)

	sentences := make([]news.Sentence, len(claims))
	for i, p := range w.overview {
		sentences[i] = p.Sentence
	}
	return sentences
}
