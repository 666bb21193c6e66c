package fetch

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"report/internal/news"
	"report/internal/standin"
	"report/internal/text"
)

func (r *reader) visit(address string) Page {
	return r.fetcher().Visit(r.t.Context(), &news.Report{Title: "Ferry returns", URL: address, SourceHost: "127.0.0.1"}, true)
}

const paragraph = "<p>The harbour ferry returned to service on Monday, after six weeks in dry dock, with a new engine and room for forty more bicycles.</p>"

func page(title, head, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, "<!doctype html><title>%s</title>%s<nav><a href=/>Home</a></nav><article>%s</article>", title, head, body)
	}
}

func TestWhatALinkLeadsTo(t *testing.T) {
	article, long := strings.Repeat(paragraph, 4), strings.Repeat(paragraph, 40)
	redirect := func(to string) http.HandlerFunc { return refuse(http.StatusFound, "Location", to) }
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    string // the link's state, and whether there is text
	}{
		"article":         {page("Ferry", "", article), "ok true"},
		"moved":           {redirect("/elsewhere/404"), "ok true"},
		"cookie banner":   {page("Ferry", "<div class=banner>We use cookies.</div>", article), "ok true"},
		"about errors":    {page("Why 404 Not Found matters | 404 Media", "", long+"<p>We use cookies, they say, or something went wrong.</p>"), "ok true"},
		"404":             {refuse(http.StatusNotFound), "dead false"},
		"410":             {refuse(http.StatusGone), "dead false"},
		"to the home":     {redirect("/?utm_source=lost"), "dead false"},
		"to a local home": {redirect("/en-us/"), "dead false"},
		"to not found":    {redirect("/page-not-found.html"), "dead false"},
		"soft 404":        {page("Page not found – Harbour News", "", article), "dead false"},
		"soft 404 in h1":  {page("Harbour News", "", "<h1>Oops! That page can’t be found.</h1>"+article), "dead false"},
		"403":             {refuse(http.StatusForbidden), "unconfirmed false"},
		"500":             {refuse(http.StatusInternalServerError), "unconfirmed false"},
		"bot wall":        {page("Just a moment...", "", article), "unconfirmed false"},
		"to a login":      {redirect("/account/login?next=a"), "unconfirmed false"},
		"paywall":         {page("Ferry", "<aside>Subscribe to continue reading.</aside>", article), "ok false"},
		"long teaser":     {page("Ferry", "", long+"<p>This post is for paid subscribers.</p>"), "ok false"},
		"marked not free": {page("Ferry", `<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>`, article), "ok false"},
		"consent":         {page("Harbour", "", strings.Repeat("<p>We and our partners use cookies to store data, measure adverts and improve it all.</p>", 50)), "ok false"},
		"needs scripts":   {page("Harbour", "", "Please enable JavaScript."), "ok false"},
		"PDF":             {answer("%PDF-1.7 " + article), "ok false"},
		"too deep":        {page("Ferry", "", strings.Repeat("<div>", 20_000)+article), "ok false"},
		"too large":       {page("Ferry", "", strings.Repeat(paragraph, maxPage/len(paragraph))), "ok false"},
	} {
		t.Run(name, func(t *testing.T) {
			routes := http.NewServeMux()
			routes.Handle("/news/ferry", c.handler)
			routes.Handle("/", page("Harbour News", "", article))
			got := newReader(t).visit(serve(t, routes.ServeHTTP) + "/news/ferry")
			equal(t, "page", fmt.Sprint(got.Link, " ", got.Text != ""), c.want)
		})
	}
}

func TestArticleTextIsTheArticleAlone(t *testing.T) {
	body := strings.Repeat(paragraph, 4) + "<p>Caf\xe9 aboard.</p><figure><figcaption>The ferry at dawn.</figcaption></figure><p class='wp-caption-text'>A gull waits.</p>"
	got := newReader(t).visit(serve(t, page("Ferry", "<meta charset=iso-8859-1>", body)) + "/ferry").Text
	standin.Contains(t, got, "bicycles.\nThe harbour", "Café aboard.")
	standin.Lacks(t, got, "Home", "dawn", "gull")
}

func TestCanonicalAddress(t *testing.T) {
	for named, believed := range map[string]bool{"https://first.example/ferry": true, "/news/ferry": true, "/": false, "/news/": false} {
		site := serve(t, page("Ferry", `<link rel="canonical" href="`+named+`">`, paragraph))
		var want news.Key
		if own, _ := new(addressOf(site)).Parse(named); believed {
			want = news.KeyOf(text.CanonicalURL(own.String()))
		}
		equal(t, named, newReader(t).visit(site+"/news/ferry/amp/").Canonical, want)
	}
}

func TestAThreadIsNoArticle(t *testing.T) {
	r := newReader(t)
	r.proxy = new(addressOf(serve(t, page("Ferry", "", strings.Repeat(paragraph, 4)))))
	equal(t, "page", r.visit("http://lobste.rs/s/abc/ferry"), Page{Link: news.LinkOK})
}

func FuzzPage(f *testing.F) {
	f.Add("<title>A</title><link rel=canonical href=/a><h1>A</h1><p class=caption>b" + strings.Repeat(paragraph, 2))
	f.Fuzz(func(t *testing.T, source string) {
		if article := Article([]byte(source)); article != text.CleanLines(article) {
			t.Errorf("not clean: %q", article)
		}
	})
}
