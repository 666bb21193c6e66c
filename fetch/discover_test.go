package fetch

import (
	"net/http"
	"testing"

	"report/internal/standin"
)

func TestDiscover(t *testing.T) {
	full, empty := rssOf(story("a"), story("b")), rssOf()
	web := map[string]string{
		"direct.example/rss":   full,
		"declared.example/":    `<html><link rel="alternate" type="application/rss+xml" href="/comments/feed"><link rel="alternate" type="application/atom+xml" href="/broken"><link rel="Alternate" type="application/atom+xml" href="all.atom">`,
		"linked.example/blog/": `<html><a href="posts.rss">RSS</a>`,
		"silent.example/":      "<html>",
		"none.example/":        "<html>",
		"www.youtube.com/@sea": `<html><body><link rel="alternate" type="application/rss+xml" href="http://www.youtube.com/feeds/videos.xml?channel_id=UC1">`,

		"declared.example/comments/feed": full, "declared.example/all.atom": full, "linked.example/blog/posts.rss": full,
		"silent.example/index.xml": full, "www.youtube.com/feeds/videos.xml?channel_id=UC1": full,
		"github.com/sea/ferry/releases.atom": full, "github.com/sea/raft/releases.atom": empty, "github.com/sea/raft/commits.atom": full,
	}
	r := newReader(t)
	r.proxy = new(addressOf(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if body, ok := web[r.Host+r.URL.RequestURI()]; ok {
			answer(body)(w, r)
		} else {
			http.NotFound(w, r)
		}
	})))
	for address, want := range map[string]string{
		"direct.example/rss":                 "direct.example/rss",
		"declared.example":                   "declared.example/all.atom",
		"linked.example/blog/":               "linked.example/blog/posts.rss",
		"silent.example":                     "silent.example/index.xml",
		"github.com/sea/ferry.git":           "github.com/sea/ferry/releases.atom",
		"github.com/sea/raft/tree/main":      "github.com/sea/raft/commits.atom",
		"www.youtube.com/@sea":               "www.youtube.com/feeds/videos.xml?channel_id=UC1",
		"m.youtube.com/channel/UC1/featured": "www.youtube.com/feeds/videos.xml?channel_id=UC1",
	} {
		found, err := r.fetcher().Discover(t.Context(), "http://"+address)
		equal(t, address, err, nil)
		equal(t, address, found, Found{URL: "http://" + want, Title: "Harbour News", Items: 2})
	}
	for address, want := range map[string]string{"http://none.example": "names no feed", "http://me:hush-hush@gone.example/?key=hush": "404", "gopher://a.example": "http or https"} {
		_, err := r.fetcher().Discover(t.Context(), address)
		if err == nil {
			t.Fatalf("%s gave a feed", address)
		}
		standin.Contains(t, err.Error(), want)
		standin.Lacks(t, err.Error(), "hush")
	}
}
