package search

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"report/internal/news"
	"report/internal/text"
)

const (
	excerptRunes = 220
	// leadIn is about how many bytes of a long passage come before its first match.
	leadIn = 80
)

// A passage is a piece of what a digest says about a story.
type passage struct {
	text    string
	written bool // by a model
}

// passages returns all that is searched in a story, after its headline and source.
func passages(s *news.Story) []passage {
	var all []passage
	add := func(p passage) {
		if !slices.Contains(all, p) {
			all = append(all, p)
		}
	}
	for _, sentence := range s.Sentences {
		add(passage{sentence.Text, sentence.Kind != news.Quote})
	}
	for _, sentence := range s.Sentences {
		for _, evidence := range sentence.Evidence {
			add(passage{text: evidence})
		}
	}
	for _, other := range s.Also {
		add(passage{text: other.Title})
	}
	for _, comment := range s.Comments {
		add(passage{text: comment.Text})
	}
	return all
}

// A span is where a match lies in a text.
type span struct{ start, end int }

// matches returns where the phrases are in s, in order and apart, and how many
// of them are there.
func matches(s string, phrases []phrase) (spans []span, distinct int) {
	stream := tokens(s, text.Term)
	for _, p := range phrases {
		before := len(spans)
		for i := range len(stream) - len(p.terms) + 1 {
			run := stream[i : i+len(p.terms)]
			if slices.EqualFunc(run, p.terms, hasTerm) {
				spans = append(spans, span{run[0].Start, run[len(run)-1].End})
			}
		}
		distinct += min(1, len(spans)-before)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var merged []span
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.start <= merged[last].end+1 {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged, distinct
}

// excerpt returns the passage that has most of the phrases, cut to show the first.
func excerpt(s *news.Story, phrases []phrase) (best string, written bool) {
	most, first := -1, 0
	for _, p := range passages(s) {
		clean := text.Clean(p.text)
		if spans, distinct := matches(clean, phrases); distinct > most {
			if best, written, most, first = clean, p.written, distinct, 0; distinct > 0 {
				first = spans[0].start
			}
		}
	}
	if from := first - leadIn; from > 0 && utf8.RuneCountInString(best) > excerptRunes {
		for from += strings.IndexByte(best[from:first], ' ') + 1; !utf8.RuneStart(best[from]); {
			from++
		}
		best = "…" + best[from:]
	}
	return text.Shorten(best, excerptRunes), written
}

// Print lists the hits for a reader. Matches are in colour or else, in the
// excerpt, between asterisks. A source's own words are in quotation marks.
func (r *Result) Print(w io.Writer, colour bool) {
	marks, titleMarks, quiet := [2]string{"**", "**"}, [2]string{}, [2]string{}
	if colour {
		marks, quiet = [2]string{"\x1b[1;33m", "\x1b[0m"}, [2]string{"\x1b[2m", "\x1b[0m"}
		titleMarks = marks
	}
	for i, hit := range r.Hits {
		about := []string{text.Clean(hit.Source), "in " + text.Clean(hit.Profile) + " on " + hit.Created.Format("2 Jan 2006")}
		if hit.Private {
			about = append(about, "private")
		}
		if label := map[Match]string{SomeWords: "has some of the words", Meaning: "close in meaning"}[hit.Match]; label != "" {
			about = append(about, label)
		}
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s\n  %s%s%s\n", r.highlight(text.Clean(hit.Title), titleMarks), quiet[0], strings.Join(about, " · "), quiet[1])
		if hit.ExcerptWritten {
			fmt.Fprintf(w, "  %s\n", r.highlight(hit.Excerpt, marks))
		} else if hit.Excerpt != "" {
			fmt.Fprintf(w, "  “%s”\n", r.highlight(hit.Excerpt, marks))
		}
		if hit.URL != "" {
			fmt.Fprintf(w, "  %s\n", text.Clean(hit.URL))
		}
	}
}

func (r *Result) highlight(s string, marks [2]string) string {
	spans, _ := matches(s, r.phrases)
	for _, m := range slices.Backward(spans) {
		s = s[:m.start] + marks[0] + s[m.start:m.end] + marks[1] + s[m.end:]
	}
	return s
}
