package config_test

import (
	"testing"

	"report/internal/config"
)

func TestSubredditAsPeopleWriteIt(t *testing.T) {
	for _, given := range []string{"golang", "r/golang", "/r/golang/", " R/golang", "https://www.reddit.com/r/golang/top/?t=day", "old.reddit.com/r/golang.rss"} {
		var name config.Subreddit
		if err := name.UnmarshalText([]byte(given)); err != nil || name != "golang" {
			t.Errorf("%q gave %q, %v", given, name, err)
		}
	}
	for _, given := range []string{"r/", "go lang", "../api", "https://example.org/r/golang", "u/someone"} {
		if new(config.Subreddit).UnmarshalText([]byte(given)) == nil {
			t.Errorf("%q was accepted", given)
		}
	}
}

func TestLocation(t *testing.T) {
	for given, want := range map[string]config.Location{
		"HTTPS://example.org/Feed":      "https://example.org/Feed",
		"feed://example.org/rss":        "https://example.org/rss",
		"feed:http://example.org/rss":   "http://example.org/rss",
		"file:///tmp/my%20feed.xml":     "/tmp/my feed.xml",
		"https://me:${PW}@${HOST}/feed": "https://me:${PW}@${HOST}/feed",
		"${FEED}":                       "${FEED}",
		"feeds/local.xml":               "feeds/local.xml",
		"htps://example.org/":           "",
		"https://":                      "",
	} {
		var got config.Location
		if err := got.UnmarshalText([]byte(given)); (err != nil) != (want == "") || (err == nil && got != want) {
			t.Errorf("%q gave %q, %v", given, got, err)
		}
	}
}
