// Package synthesize gives each story of a digest its sentences.
package synthesize

import (
	"context"

	"report/internal/config"
	"report/internal/llm"
	"report/internal/news"
	"report/internal/text"
)

// A Job says how a digest is to be written.
type Job struct {
	Profile *config.Profile
	Client  *llm.Client // nil for quotes only
}

// Write fills in the digest's sentences.
func Write(_ context.Context, _ Job, d *news.Digest) {
	for i := range d.Stories {
		s := &d.Stories[i]
		if all := text.Sentences(s.Text); s.Basis != news.OnTitle && len(s.Sentences) == 0 && len(all) > 0 {
			s.Sentences = []news.Sentence{{Text: all[0], Kind: news.Quote, Evidence: all[:1]}}
		}
	}
}
