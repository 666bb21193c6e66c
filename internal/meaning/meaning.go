// Package meaning turns texts into vectors that lie close when the texts mean
// much the same.
package meaning

import (
	"context"
	"errors"
	"net/http"

	"report/internal/config"
	"report/internal/news"
)

// Options say which model to open, and how.
type Options struct {
	Profile  *config.Profile
	CacheDir string
	Offline  bool
	HTTP     *http.Client
	Budget   news.Budget
	Progress func(done, total int64)
}

// A Model embeds texts.
type Model struct{}

var errNoModel = errors.New("no embedding model is at hand")

// Open returns the profile's model, or nil and no error when meaning is off.
func Open(_ context.Context, o Options) (*Model, error) {
	if o.Profile.Meaning == config.MeaningOff {
		return nil, nil
	}
	return nil, errNoModel
}

// Name names the model.
func (m *Model) Name() string { return "" }

// Embed returns a unit vector for each text.
func (m *Model) Embed(context.Context, []string) ([][]float32, error) { return nil, errNoModel }

// Close releases the model.
func (m *Model) Close() error { return nil }

// Similarity is the cosine of two unit vectors.
func Similarity(a, b []float32) float64 {
	var sum float32
	for i := range min(len(a), len(b)) {
		sum += a[i] * b[i]
	}
	return float64(sum)
}
