package deliver

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"report/internal/news"
	"report/internal/text"
)

// story lays out the digest's ith story.
func (l layout) story(i int) section {
	story := &l.Stories[i]
	s, level := l.headings(i)
	title := headed(headline, level, titleOf(&story.Report))
	facts := l.facts(&story.Report)
	if story.Minutes > 0 {
		facts = append(facts, plainf("%d min read", story.Minutes))
	}
	if l.Kind != news.KindWriting {
		title.spans = slices.Insert(title.spans, 0, span{text: strconv.Itoa(i+1) + ". ", label: true})
	}
	why := plain(story.Why)
	if l.Kind == news.KindWriting || story.Origin == news.FromVault {
		facts, why = slices.Insert(facts, 0, why), span{} // what happened to a note is the main fact
	} else if story.Basis == news.OnTitle {
		facts = append(facts, plain("title only"))
	}
	s.add(title, line(byline, dot, facts...))
	s.add(paragraphs(story.Sentences, prose, l.basis(story))...)
	s.add(evidenceOf(story.Sentences, l.basis(story), nil))
	for _, c := range story.Comments {
		s.add(labelled(fmt.Sprintf("Comment by %s on %s", cmp.Or(c.Author, "a reader"), c.Site), line(evidence, "", quoted(c.Text))))
	}
	s.add(l.furtherLinks(story)...)
	s.add(l.lastLine(story, why))
	return s
}

// headings returns those that story i opens, and the level of its headline.
func (l layout) headings(i int) (s section, level int) {
	var before news.Story
	if i > 0 {
		before = l.Stories[i-1]
	}
	story, level := &l.Stories[i], 2
	newPart := story.Part != before.Part
	// A story under no heading must not seem to belong to the one above it.
	const other = "Other stories"
	if newPart {
		s.add(headed(heading, level, plain(cmp.Or(story.Part, other))))
	}
	if story.Part != "" {
		level++
	}
	if (newPart && story.Theme != "") || (!newPart && story.Theme != before.Theme) {
		s.add(headed(heading, level, plain(cmp.Or(story.Theme, other))))
	}
	if story.Theme != "" {
		level++
	}
	return s, level
}

func headed(r role, level int, s span) block {
	b := line(r, "", s)
	b.level = level
	return b
}

func titleOf(r *news.Report) span { return link(cmp.Or(text.Clean(r.Title), "Untitled"), r.URL) }

// facts are a report's source, its time, and any doubt about its link.
func (l layout) facts(r *news.Report) []span {
	facts := []span{plain(r.Source)}
	if r.Published != nil {
		facts = append(facts, plain(l.when(*r.Published, r.Precision)))
	}
	// An edit within a day of publication is no news.
	if r.Updated != nil && (r.Published == nil || r.Updated.Sub(*r.Published) >= 24*time.Hour) {
		facts = append(facts, plain("updated "+l.when(*r.Updated, r.UpdatedPrecision)))
	}
	if r.Published == nil && r.Updated == nil && !r.FirstSeen.IsZero() && r.Origin != news.FromVault {
		facts = append(facts, plain("first seen "+r.FirstSeen.In(l.zone).Format(dayFormat)))
	}
	return append(facts, plain(doubt(r)))
}

func (l layout) when(t time.Time, precision news.Precision) string {
	if precision == news.DayOnly {
		return t.UTC().Format(dayFormat)
	}
	return t.In(l.zone).Format(timeFormat)
}

func doubt(r *news.Report) string {
	if r.Link == news.LinkOK || titleOf(r).webURL() == "" {
		return ""
	}
	return "link " + string(cmp.Or(r.Link, news.LinkUnchecked))
}

// basis names the text that a story's summary rests on.
func (l layout) basis(story *news.Story) string {
	switch {
	case l.Kind == news.KindWriting:
		return "the sources"
	case story.Origin == news.FromVault:
		return "the note"
	case story.Basis == news.OnExcerpt:
		return "an excerpt"
	}
	return "the " + string(cmp.Or(story.Basis, "source"))
}

// paragraphs gives each run of one kind of sentence a block of its own, so
// that no format can show the source's words and the model's alike.
func paragraphs(sentences []news.Sentence, written role, basis string) []block {
	var blocks []block
	var run []span
	for i, s := range sentences {
		if s.Kind == news.Quote {
			run = append(run, quoted(s.Text))
		} else {
			run = append(run, plain(s.Text))
		}
		if s.Kind != news.Idea && i+1 < len(sentences) && sentences[i+1].Kind == s.Kind {
			continue
		}
		switch s.Kind {
		case news.Quote:
			blocks = append(blocks, line(quotation, " ", append(run, span{text: "— from " + basis, label: true})...))
		case news.Idea:
			blocks = append(blocks, labelled("The model’s idea", line(idea, " ", run...)))
		default:
			blocks = append(blocks, line(written, " ", run...))
		}
		run = nil
	}
	return blocks
}

// evidenceOf quotes, once each, the source sentences that are not shown already.
func evidenceOf(sentences []news.Sentence, basis string, shown []string) block {
	for _, s := range sentences {
		if s.Kind == news.Quote {
			shown = append(shown, s.Text)
		}
	}
	var quotes []span
	for _, s := range sentences {
		for _, source := range s.Evidence {
			if s.Kind != news.Quote && !slices.Contains(shown, source) {
				shown, quotes = append(shown, source), append(quotes, quoted(source))
			}
		}
	}
	return labelled("Evidence from "+basis, line(evidence, " ", quotes...))
}

func (l layout) furtherLinks(story *news.Story) []block {
	var blocks []block
	if earlier := story.Follows; earlier != nil {
		shown := plain("shown " + earlier.At.In(l.zone).Format(dayFormat))
		blocks = append(blocks, labelled("Follows", line(aside, dot, link(earlier.Title, earlier.URL), shown)))
	}
	var also, threads []span
	for i := range story.Also {
		r := &story.Also[i]
		name := withDetails(r.Title, r.Source, doubt(r))
		if r.Title == story.Title && r.Source != "" && l.Kind != news.KindWriting {
			name = withDetails(r.Source, doubt(r))
		}
		also = append(also, link(name, r.URL))
	}
	for _, d := range story.Discussions {
		name := withDetails(d.Site, figure(d.Points, "point", "points"), figure(d.Comments, "comment", "comments"))
		threads = append(threads, link(name, d.URL))
	}
	alsoLabel := "Also"
	if l.Kind == news.KindWriting {
		alsoLabel = "Sources"
	}
	return append(blocks, labelled(alsoLabel, line(aside, dot, also...)), labelled("Discussion", line(aside, dot, threads...)))
}

// lastLine says why the story was chosen, and lets the reader answer that.
func (l layout) lastLine(story *news.Story, why span) block {
	var more, less span
	if l.feedback != nil && l.Kind == news.KindDigest {
		if up, down := l.feedback(story); strings.HasPrefix(up, "mailto:") && strings.HasPrefix(down, "mailto:") {
			more, less = span{text: "More like this", url: up}, span{text: "Less like this", url: down}
		}
	}
	if why.text == "" {
		return line(aside, dot, more, less)
	}
	return labelled("Why", line(aside, dot, why, more, less))
}

// withDetails returns "name (a, b)", leaving out the details that are empty.
func withDetails(name string, details ...string) string {
	if details = slices.DeleteFunc(details, func(s string) bool { return s == "" }); len(details) > 0 {
		name += " (" + strings.Join(details, ", ") + ")"
	}
	return name
}

func figure(n *int, one, many string) string {
	if n == nil {
		return ""
	}
	return english.Plural(*n, one, many)
}
