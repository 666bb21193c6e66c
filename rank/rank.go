// Package rank turns the items of a run into stories, in the digest's order.
package rank

import (
	"context"
	"time"

	"report/internal/config"
	"report/internal/news"
)

// An Embedder turns texts into unit vectors.
type Embedder interface {
	Name() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Input is all that ranking depends on.
type Input struct {
	Profile *config.Profile
	Items   []news.Item
	Now     time.Time
	Shown   map[news.Key]news.Showing
	Recent  []*news.Digest
	Marks   []news.Mark
	Meaning Embedder // nil for BM25 alone; never a nil pointer
}

// Result is what ranking decided.
type Result struct {
	Stories    []news.Story
	New        bool
	Candidates []news.Candidate
	Method     string
	Notes      []string
}

// Rank chooses the stories.
func Rank(_ context.Context, in Input) Result {
	result := Result{Method: "BM25"}
	taken := map[news.Key]bool{}
	for i := range in.Items {
		it := &in.Items[i]
		c := news.Candidate{Key: it.Key, Title: it.Title, URL: it.URL, Source: it.Source, Published: it.Published, Verdict: "ranked"}
		_, shown := in.Shown[it.Key]
		switch {
		case shown || taken[it.Key]:
			c.Verdict = "already shown"
		case in.Profile.MaxAge > 0 && in.Now.Sub(it.Since()) > time.Duration(in.Profile.MaxAge):
			c.Verdict = "too old"
		default:
			taken[it.Key] = true
			result.New = result.New || it.New
			result.Stories = append(result.Stories, news.Story{Report: news.ReportOf(it), Keys: []news.Key{it.Key}, New: it.New})
		}
		result.Candidates = append(result.Candidates, c)
	}
	return result
}
