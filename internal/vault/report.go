// Package vault reads an Obsidian vault, and never writes to it.
package vault

import (
	"context"
	"errors"
	"time"

	"report/internal/config"
	"report/internal/news"
)

// An Embedder turns texts into unit vectors.
type Embedder interface {
	Name() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Options are what one report is made from.
type Options struct {
	Profile  *config.Profile
	Now      time.Time
	Memory   []byte // the last Result.Memory; nil the first time
	CacheDir string
	Meaning  Embedder // may be nil
}

// A Result is one report. Without stories, nothing has changed.
type Result struct {
	Outcome news.Outcome
	Stories []news.Story
	Notes   []string // for the receipt
	Memory  []byte   // to store with the digest
}

// Report tells what happened in the vault since the last report.
func Report(context.Context, Options) (Result, error) { return Result{}, errors.ErrUnsupported }

// A Query asks for the notes that have all of its tags and words.
type Query struct {
	Root     string
	Ignore   []string
	Tags     []string
	Words    string
	CacheDir string
}

// A Hit is a note that was found.
type Hit struct {
	Title, Path, URL, Excerpt string
	Tags                      []string
	Modified                  time.Time
}

// Search returns the matching notes, best first.
func Search(context.Context, Query) ([]Hit, error) { return nil, errors.ErrUnsupported }
