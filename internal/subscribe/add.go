package subscribe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"report/fetch"
	"report/internal/config"
	"report/internal/opml"
	"report/internal/text"
)

// A Trial says how a new source answered.
type Trial struct {
	Title, URL string
	Items      int
	Problem    string // why a subreddit could not be read
}

// Add tries a feed, a site, a subreddit, a GitHub repository or a YouTube
// channel, and adds it to a profile. A feed that cannot be read is not added.
// A subreddit is, because Reddit refuses many requests that later succeed.
func Add(ctx context.Context, dirs config.Dirs, profile, address string) (Trial, Change, error) {
	t, err := locate(dirs, profile)
	if err != nil {
		return Trial{}, Change{}, err
	}
	address = text.Clean(address)
	s := source{url: address, subreddit: subredditOf(address)}
	if slices.ContainsFunc(sourcesOf(t.profile), func(have source) bool { return have.identity() == s.identity() }) {
		return Trial{}, Change{Profile: t.profile.Name, Present: 1}, nil
	}
	trial, err := try(ctx, dirs, *t.profile, s)
	if err != nil {
		return trial, Change{}, fmt.Errorf("%w: %s", ErrUnreadable, t.profile.Secrets.Redact(err.Error()))
	}
	s.url = trial.URL
	change, err := t.add(dirs, []source{s})
	return trial, change, err
}

// ErrUnreadable marks an address at which no feed could be read.
var ErrUnreadable = errors.New("nothing was added")

func try(ctx context.Context, dirs config.Dirs, p config.Profile, s source) (Trial, error) {
	if p.Sources = (config.Sources{}); s.subreddit != "" {
		p.Subreddits = []config.Subreddit{s.subreddit}
	}
	fetcher := fetch.New(fetch.Options{Profile: &p, CacheDir: dirs.Cache})
	defer fetcher.Close()
	if s.subreddit != "" {
		outcome := fetcher.Sources(ctx)[0].Outcome
		return Trial{Title: "r/" + string(s.subreddit), Items: outcome.Items, Problem: outcome.Error}, ctx.Err()
	}
	found, err := fetcher.Discover(ctx, s.url)
	if err == nil && found.URL != s.url && !config.Location(found.URL).IsFile() {
		// The site chose this address, so it may neither call up a secret nor spell one out.
		if _, ok := webAddress(found.URL); !ok || p.Secrets.Redact(found.URL) != found.URL {
			err = errors.New("the feed that the site names has a secret in its address: give the feed's own URL")
		}
	}
	return Trial{Title: text.Clean(found.Title), URL: found.URL, Items: found.Items}, err
}

// subredditOf returns the subreddit that an address stands for, or "". A feed
// of a search, a thread or the top posts is not the subreddit.
func subredditOf(address string) (name config.Subreddit) {
	_, path, found := strings.Cut("/"+strings.ToLower(address), "/r/")
	page, _, isFeed := strings.Cut(path, ".rss")
	if !found || isFeed && (strings.Contains(strings.TrimSuffix(page, "/"), "/") || strings.Contains(path, "?")) ||
		name.UnmarshalText([]byte(address)) != nil {
		return ""
	}
	return name
}

// webAddress accepts, from a stranger, only an http(s) URL that names no secret.
func webAddress(address string) (string, bool) {
	var location config.Location
	err := location.UnmarshalText([]byte(strings.ReplaceAll(address, " ", "%20")))
	return string(location), err == nil && strings.HasPrefix(string(location), "http") && !location.IsFile() &&
		!strings.Contains(address, "${") && text.Clean(address) == address
}

// Import adds the feeds of an OPML file to a profile, without trying them. It
// also returns the entries that it refused.
func Import(dirs config.Dirs, profile, file string) (change Change, refused []opml.Feed, err error) {
	feeds, err := opml.Read(file)
	if err != nil {
		return change, nil, err
	}
	var sources []source
	for _, feed := range feeds {
		address, ok := webAddress(feed.URL)
		if !ok {
			refused = append(refused, feed)
			continue
		}
		if feed.Title == feed.URL {
			feed.Title = ""
		}
		sources = append(sources, source{address, feed.Title, subredditOf(address)})
	}
	if len(sources) == 0 {
		return change, refused, fmt.Errorf("%s lists no http(s) feed, so nothing was added", file)
	}
	t, err := locate(dirs, profile)
	if err == nil {
		change, err = t.add(dirs, sources)
	}
	return change, refused, err
}
