// Package fetch reads a profile's sources into items, checks links and reads
// articles. It holds the one HTTP client.
package fetch

import (
	"context"
	"errors"
	"net/http"
	"time"

	"report/internal/config"
	"report/internal/news"
)

// Options are what a Fetcher needs.
type Options struct {
	Profile  *config.Profile
	CacheDir string
	Offline  bool
	Now      func() time.Time
	Progress func(done, total int)
}

// A Fetcher reads the web for one run of one profile.
type Fetcher struct{ Options }

// New returns a Fetcher.
func New(o Options) *Fetcher { return &Fetcher{o} }

// Sources reads every source.
func (f *Fetcher) Sources(context.Context) []news.Listing { return nil }

// A Page is what a link led to.
type Page struct {
	Link      news.LinkState
	Text      string
	Canonical news.Key
}

// Visit checks a link.
func (f *Fetcher) Visit(context.Context, *news.Report, bool) Page {
	return Page{Link: news.LinkUnchecked}
}

// Comments returns top comments.
func (f *Fetcher) Comments(context.Context, news.Discussion) []news.Comment { return nil }

// Found is a feed that was tried.
type Found struct {
	URL, Title string
	Items      int
}

// Discover finds the feed of an address.
func (f *Fetcher) Discover(context.Context, string) (Found, error) {
	return Found{}, errors.ErrUnsupported
}

// Close releases connections.
func (f *Fetcher) Close() error { return nil }

// ServiceClient returns a client for endpoints that the user configured.
func ServiceClient() *http.Client { return &http.Client{} }

// Prune removes old cache entries.
func Prune(string, time.Duration, time.Time) error { return nil }
