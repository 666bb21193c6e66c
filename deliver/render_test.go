package deliver

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	unsafehtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"report/internal/news"
	"report/internal/standin"
	"report/internal/text"
)

func TestTextReadsWellAlone(t *testing.T) {
	d := sample()
	d.Stories, d.More = d.Stories[:2], d.More[:1]
	want := `Go
==
Tuesday 9 March 2027, 07:00 WIB · 2 stories

A new collector shortens pauses on large heaps, and an export job shows what streaming saves.

1. A garbage collector with shorter pauses
https://example.org/gc
Sample Runtime Blog · 8 Mar 2027, 21:05 · 6 min read

The new collector cut pauses by 40% on heaps over 8 GB in its authors’ tests.

  Evidence from the article: “In our tests the new collector cut pause times by 40% on heaps over 8 GB.”

  Discussion: Sample Forum (212 points, 87 comments)
  https://example.org/thread/1
  Why: matches “garbage collector”

2. How our export job lost 95% of its memory
https://example.org/export
Sample Engineering · 8 Mar 2027, 16:30 · 4 min read

Streaming rows took the job’s peak memory from 2 GB to 90 MB.

> “The profile showed it in a minute; we had been guessing for a month.” — from the article

  Evidence from the article: “Streaming the rows instead of loading them took peak memory from 2 GB to 90 MB.”

  Also: Sample Weekly
  https://example.net/export

Also worth a look
-----------------

- Notes on testing with a fake clock · Sample Notebook · 6 Mar 2027, 15:00
  https://example.org/clock

----
14 of 14 sources answered · 280 items read · ranked by BM25 · 3 sentences written by sample/model and checked · cost $0.0012
`
	if got := Render(d, "text"); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestBylines(t *testing.T) {
	for want, change := range map[string]func(*news.Story){
		"Blog · 8 Mar 2027, 06:05\n":         func(*news.Story) {},
		"Blog · 7 Mar 2027\n":                func(s *news.Story) { s.Published, s.Precision = at("2027-03-07T00:00:00Z"), news.DayOnly },
		"Blog · updated 8 Mar 2027, 06:05\n": func(s *news.Story) { s.Published, s.Updated = nil, s.Published },
		"06:05 · updated 10 Mar 2027\n": func(s *news.Story) {
			s.Updated, s.UpdatedPrecision = at("2027-03-10T00:00:00Z"), news.DayOnly
		},
		"Blog · first seen 8 Mar 2027\n":                    func(s *news.Story) { s.Published = nil },
		"06:05 · link unconfirmed\n":                        func(s *news.Story) { s.Link = news.LinkUnconfirmed },
		"06:05 · link unchecked\n":                          func(s *news.Story) { s.Link = news.LinkUnchecked },
		"06:05 · title only\n":                              func(s *news.Story) { s.Basis, s.Sentences = news.OnTitle, nil },
		"Discussion: Sample Forum\n":                        func(s *news.Story) { s.Discussions[0].Points, s.Discussions[0].Comments = nil, nil },
		"pauses\nSample Runtime Blog · 8 Mar 2027, 06:05\n": func(s *news.Story) { s.URL, s.Link = "", news.LinkUnchecked },
		"obsidian://open?file=A%20note\nNew · Sample Runtime Blog\n": func(s *news.Story) {
			s.Origin, s.URL, s.Link, s.Basis, s.Published, s.Why = news.FromVault, "obsidian://open?file=A note", news.LinkUnchecked, news.OnTitle, nil, "New"
		},
	} {
		d := sample()
		d.Timezone, d.Stories, d.More = "America/Los_Angeles", d.Stories[:1], nil
		d.Stories[0].Minutes = 0
		change(&d.Stories[0])
		standin.Contains(t, Render(d, "text"), want)
	}
}

func TestEveryKindInEveryFormat(t *testing.T) {
	quiet, failure, writing := sample(), sample(), sample()
	quiet.Kind, quiet.Stories, quiet.More, quiet.Overview = news.KindQuiet, nil, nil, nil
	*failure = *quiet
	failure.Kind, failure.Notices = news.KindFailure, []string{"Nothing could be read."}
	failure.Receipt = news.Receipt{Sources: []news.Outcome{{Name: "One", Error: "no answer"}, {Name: "Two", Error: "no answer"}}}
	alert := &news.Digest{Kind: news.KindFailure, Profile: "golang", Notices: []string{"The disk is full.\nFree some space."}}
	writing.Kind, writing.Stories = news.KindWriting, []news.Story{{
		Report: news.Report{Title: "An opening"}, Also: []news.Report{{Title: "My note", URL: "obsidian://open?file=My"}},
		Sentences: []news.Sentence{{Text: "Start with the profile.", Kind: news.Idea}},
	}}
	for _, c := range []struct {
		d       *news.Digest
		subject string
		says    []string
	}{
		{sample(), "Go: A garbage collector with shorter pauses", []string{"Also worth a look", "Follows:"}},
		{quiet, "Go: nothing new; 14 of 14 sources answered", []string{"nothing new; 14 of 14 sources answered"}},
		{failure, "Go: no source could be read", []string{"Nothing could be read.", "Could not read One, Two: no answer"}},
		{alert, "golang: the run failed", []string{"The disk is full.", "Free some space."}},
		{writing, "Go: An opening", []string{"The model’s idea:", "Sources:", "obsidian://open?file=My"}},
	} {
		if got := layOut(c.d, nil).subject; got != c.subject {
			t.Errorf("subject %q, want %q", got, c.subject)
		}
		for _, format := range []string{"text", "markdown", "html"} {
			standin.Contains(t, Render(c.d, format), c.says...)
		}
	}
}

func TestHeadingsAndReceiptOfABadDay(t *testing.T) {
	d := awkward()
	d.Stories[5].Theme = ""
	d.Overview[0].Evidence = append(d.Overview[0].Evidence, "Only the overview rests on this.")
	standin.Contains(t, Render(d, "markdown"), "\n## Abroad\n\n### Scripts\n\n#### 4. ", "\n### Other stories\n\n### 6. ",
		"> *Evidence from the sources:* “Only the overview rests on this.”\n", "2 dead links left out", "1 sentence did not pass the check",
		"so a fallback wrote this", "Could not read Sample Weekly: the feed is gone (410)", "Route for Source 4: an archive")
}

func TestReceiptIsBounded(t *testing.T) {
	d := sample()
	for i := range 5000 {
		d.Receipt.Sources = append(d.Receipt.Sources, news.Outcome{Name: fmt.Sprint("Feed ", i), Error: fmt.Sprint("cause ", i%100)})
	}
	got := Render(d, "text")
	standin.Contains(t, got, "14 of 5,014 sources answered", "Feed 700 and 42 more: cause 0", "… and 85 more")
	if len(got) > 6000 {
		t.Errorf("%d bytes", len(got))
	}
}

// parsed is what a browser makes of some HTML.
type parsed struct {
	text        string
	tags, links []string
}

func parse(markup string) (p parsed) {
	root, _ := html.Parse(strings.NewReader(markup))
	for node := range root.Descendants() {
		switch node.Type {
		case html.TextNode:
			p.text += node.Data
		case html.ElementNode:
			p.tags = append(p.tags, node.Data)
		}
		for _, attribute := range node.Attr {
			if attribute.Key == "href" {
				p.links = append(p.links, attribute.Val)
			}
		}
	}
	p.tags = slices.DeleteFunc(p.tags, func(tag string) bool { return tag == "span" })
	return p
}

func viaMarkdown(d *news.Digest) string {
	var out strings.Builder
	_ = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(unsafehtml.WithUnsafe())).Convert([]byte(Render(d, "markdown")), &out)
	return out.String()
}

// Whatever a feed says, the page has the same elements and links, and shows those words.
func TestFeedTextStaysText(t *testing.T) {
	saying := func(words string) *news.Digest {
		d := sample()
		s := &d.Stories[0]
		s.Title, s.Source, s.Theme, s.Why, s.URL = words, words, words, words, "https://example.org/a_(b)?c=1&amp;d"
		s.Sentences, s.Comments = []news.Sentence{written(words, text.Clean(words)+"."), quote(words)}, []news.Comment{{Site: "Forum", Author: text.Clean(words), Text: words}}
		d.Notices, d.Receipt.Notes, d.More[0].Title, d.More[0].URL = []string{text.Clean(words)}, []string{words}, words, ""
		return d
	}
	bits := append(strings.Fields(hostile), strings.Fields(`# - + > = == --- 1. 1) * _ \ | ! [ ] ( ) & ; < : . www @ a 7 中 https //`)...)
	bits = append(bits, " ", " ", " ")
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, func(t *rapid.T) {
		words := strings.Join(rapid.SliceOfN(rapid.SampledFrom(bits), 1, 6).Draw(t, "bits"), "")
		if text.Clean(words) == "" {
			words = hostile
		}
		for _, render := range []func(*news.Digest) string{viaMarkdown, func(d *news.Digest) string { return Render(d, "html") }} {
			got, want := parse(render(saying(words))), parse(render(saying("WORDS")))
			_, body, _ := strings.Cut(got.text, "Tuesday")
			_, wantBody, _ := strings.Cut(strings.ReplaceAll(want.text, "WORDS", text.Clean(words)), "Tuesday")
			if !slices.Equal(got.tags, want.tags) || !slices.Equal(got.links, want.links) || body != wantBody {
				t.Fatalf("%q became markup:\n%s", words, render(saying(words)))
			}
		}
	})
}

func TestNothingActsOnItsOwn(t *testing.T) {
	d := awkward()
	standin.Lacks(t, Render(d, "markdown"), " #tag", "[[", "%%", " $x", "==", "<%", "::", "javascript:", "mailto:")
	standin.Lacks(t, Render(d, "html"), "javascript:", "mailto:")
	standin.Lacks(t, Render(d, "text")+Terminal(d, 80, false), "\x1b", "\r", "\u202e")
	standin.Lacks(t, htmlText(hostile), "://", "www.evil", "me@evil", "evil.test")
	if got := safeURL("https://example.org/a b\"<\u009b\u202e>é"); got != "https://example.org/a%20b%22%3C%C2%9B%E2%80%AE%3Eé" {
		t.Error(got)
	}
}

func TestTerminalWrapsAndLosesNothing(t *testing.T) {
	d := awkward()
	words := func(s string) string { return slug(s, isWord) }
	want := strings.ReplaceAll(words(Render(d, "text")), "-", "")
	for _, width := range []int{20, 41, 80} {
		got := Terminal(d, width, false)
		for row := range strings.Lines(got) {
			if columns(row)-1 > width && !strings.Contains(row, "https://example.") {
				t.Errorf("wider than %d: %q", width, row)
			}
		}
		if strings.ReplaceAll(words(got), "-", "") != want {
			t.Errorf("words are lost at width %d", width)
		}
	}
	standin.Contains(t, Terminal(d, 80, true), "\x1b[1m1. A garbage collector with shorter pauses\x1b[0m")
}

func TestALongMailIsShortenedOpenly(t *testing.T) {
	for _, n := range []int{10, 80, 1000} {
		body, shortened := mailHTML(layOut(long(n), nil))
		if size := wireSize(body); size > 98_000 || shortened != (n > 10) || (shortened && size < 85_000) {
			t.Errorf("%d stories: %d bytes, shortened %v", n, size, shortened)
		}
		standin.Contains(t, body, "Summary 0009", "14 of 14 sources answered")
		if n == 80 {
			standin.Contains(t, body, "Headline 0079", "0 are left out")
			standin.Lacks(t, body, "Summary 0079")
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for _, n := range []int{10, 1000} {
		d := long(n)
		for name, render := range map[string]func(){
			"text": func() { Render(d, "text") }, "markdown": func() { Render(d, "markdown") }, "mail": func() { mailHTML(layOut(d, nil)) },
			"telegram": func() { split(forChat(layOut(d, nil)), telegramFits) },
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					render()
				}
			})
		}
	}
}
