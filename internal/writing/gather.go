package writing

import (
	"context"
	"errors"
	"slices"

	"report/internal/news"
	"report/internal/search"
	"report/internal/text"
	"report/internal/vault"
)

const (
	mostNotes   = 12
	mostStories = 8
	// sentenceLength cuts a run of text without stops.
	sentenceLength = 600
)

// A source is a note or a past story, with its own words.
type source struct {
	news.Report
	sentences []string
}

// material is the sentences that a piece may rest on, source by source.
type material []passage

type passage struct {
	source *source
	text   string
}

// gather finds the matching notes and past stories, and enters them in the receipt.
func (j *Job) gather(ctx context.Context, d *news.Digest) ([]*source, error) {
	var sources []*source
	seen := map[string]bool{} // a note and its copy, or a story and its clip, say a thing once
	add := func(r news.Report, sentences []string) {
		s := &source{Report: r}
		for _, sentence := range sentences {
			if !seen[sentence] {
				seen[sentence], s.sentences = true, append(s.sentences, text.Shorten(sentence, sentenceLength))
			}
		}
		if len(s.sentences) > 0 {
			sources = append(sources, s)
		}
	}

	if root := string(j.profile.Vault); root != "" {
		hits, err := vault.Search(ctx, vault.Query{
			Root: root, Ignore: j.profile.Ignore, CacheDir: j.dirs.Cache, Tags: j.tags, Words: j.subject, AnyWord: true, Full: mostNotes,
		})
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			modified := hit.Modified.UTC()
			add(news.Report{
				Title: hit.Title, URL: hit.URL, Source: "your note", Origin: news.FromVault, Link: news.LinkUnchecked,
				Dates: news.Dates{Updated: &modified, UpdatedPrecision: news.Exact, FirstSeen: d.Created},
			}, text.Sentences(hit.Text))
		}
		d.Receipt.Sources = append(d.Receipt.Sources, news.Outcome{ID: "vault", Name: "Matching notes", OK: true, Items: len(hits)})
	}

	// Private digests are never read. Another profile's may go only to its own
	// model, and this vault's may quote a note that has since become private.
	found, err := search.Find(ctx, j.dirs, search.Query{Words: j.storyWords(), PublicOnly: true, Limit: mostStories, Settings: j.profile})
	outcome := news.Outcome{ID: "digests", Name: "Matching past stories", OK: true, Items: len(found.Hits)}
	if err != nil && !errors.Is(err, search.ErrNoWords) {
		if len(sources) == 0 {
			return nil, err
		}
		outcome.OK, outcome.Error = false, err.Error()
	}
	for _, hit := range found.Hits {
		// What a model once wrote is no source; the sentences that it cited are.
		words := []string{hit.Title}
		for _, sentence := range hit.Sentences {
			words = append(words, sentence.Evidence...)
		}
		hit.Link = news.LinkUnchecked // it was checked then, not now
		add(hit.Report, words)
	}
	d.Receipt.Sources = append(d.Receipt.Sources, outcome)
	d.Receipt.Notes = append(d.Receipt.Notes, found.Notes...)
	return sources, nil
}

// choose takes from each source the sentences nearest to the subject, in their own order.
func choose(sources []*source, subject string, each int) material {
	wanted := text.Terms(subject)
	var m material
	for _, s := range sources {
		order, weight := make([]int, len(s.sentences)), make([]int, len(s.sentences)+1)
		for i, sentence := range s.sentences {
			terms := text.Terms(sentence)
			for _, term := range wanted {
				if slices.Contains(terms, term) {
					weight[i] += 2
					weight[i+1]++ // the next sentence often goes on with "it"
				}
			}
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return weight[b] - weight[a] })
		for _, i := range slices.Sorted(slices.Values(order[:min(each, len(order))])) {
			m = append(m, passage{s, s.sentences[i]})
		}
	}
	return m
}

func (m material) texts() []string {
	texts := make([]string, len(m))
	for i, p := range m {
		texts[i] = p.text
	}
	return texts
}
