package deliver

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"report/internal/news"
	"report/internal/text"
)

const (
	dayFormat  = "2 Jan 2006"
	timeFormat = "2 Jan 2006, 15:04"
)

// A layout turns one digest into a page.
type layout struct {
	*news.Digest
	zone     *time.Location
	feedback func(*news.Story) (more, less string)
}

// layOut words the digest. With feedback, each story ends in its two links.
func layOut(d *news.Digest, feedback func(*news.Story) (more, less string)) *page {
	l := layout{d, d.Zone(), feedback}
	p := &page{
		title:   l.name() + dot + d.Created.In(l.zone).Format(timeFormat),
		subject: l.subject(), preheader: l.preheader(), head: l.head(), foot: receiptOf(d),
	}
	for i := range d.Stories {
		p.body = append(p.body, l.story(i))
	}
	for i := range d.More {
		var s section
		if i == 0 {
			s.add(headed(heading, 2, plain("Also worth a look")))
		}
		r := &d.More[i].Report
		s.add(line(item, dot, append([]span{titleOf(r)}, l.facts(r)...)...))
		p.body = append(p.body, s)
	}
	return p
}

func (l layout) name() string { return text.Clean(cmp.Or(l.Title, l.Profile, "report")) }

func (l layout) subject() string {
	about := "nothing new; " + answered(&l.Receipt)
	switch {
	case l.Kind == news.KindFailure && len(l.Receipt.Sources) > 0 && l.Receipt.Answered() == 0:
		about = "no source could be read"
	case l.Kind == news.KindFailure:
		about = "the run failed"
	case l.Kind == news.KindWriting && len(l.Stories) == 0:
		return l.name()
	case len(l.Stories) > 0:
		about = text.Shorten(titleOf(&l.Stories[0].Report).text, 150)
	}
	return l.name() + ": " + about
}

// preheader names what the subject does not: a notice, or the next headlines.
func (l layout) preheader() string {
	parts := slices.Clone(l.Notices)
	for i := 1; i < min(len(l.Stories), 5); i++ {
		parts = append(parts, l.Stories[i].Title)
	}
	return text.Shorten(text.Clean(strings.Join(parts, dot)), 160)
}

func (l layout) head() section {
	dateline := []span{plain(l.Created.In(l.zone).Format("Monday 2 January 2006, 15:04 MST"))}
	if l.Kind == news.KindDigest {
		dateline = append(dateline, plain(count(len(l.Stories), "story", "stories")))
	}
	s := section{headed(masthead, 1, plain(l.name())), line(byline, dot, dateline...)}
	s.add(bounded(notice, strings.Split(text.CleanLines(strings.Join(l.Notices, "\n")), "\n"), 25)...)
	if l.Kind == news.KindQuiet {
		s.add(line(overview, "", plainf("There is nothing new; %s.", answered(&l.Receipt))))
	}
	if len(l.Overview) > 0 {
		s.add(paragraphs(l.Overview, overview, "a source")...)
		// The evidence that stands under a story need not be read twice.
		var below []string
		for i := range l.Stories {
			below = append(below, l.Stories[i].Title)
			for _, sentence := range l.Stories[i].Sentences {
				below = append(append(below, sentence.Text), sentence.Evidence...)
			}
		}
		s.add(evidenceOf(l.Overview, "the sources", below))
	}
	return s
}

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
		if story.Basis == news.OnTitle {
			facts = append(facts, plain("title only"))
		}
	}
	s.add(title, line(byline, dot, facts...))
	s.add(paragraphs(story.Sentences, prose, l.basis(story))...)
	s.add(evidenceOf(story.Sentences, l.basis(story), nil))
	for _, c := range story.Comments {
		s.add(labelled(fmt.Sprintf("Comment by %s on %s", cmp.Or(c.Author, "a reader"), c.Site), line(evidence, "", quoted(c.Text))))
	}
	s.add(l.asides(story)...)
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
	if r.Published == nil && r.Updated == nil && !r.FirstSeen.IsZero() {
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
	return labelled("From "+basis, line(evidence, " ", quotes...))
}

func (l layout) asides(story *news.Story) []block {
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
	blocks = append(blocks,
		labelled(alsoLabel, line(aside, dot, also...)),
		labelled("Discussion", line(aside, dot, threads...)),
		labelled("Why", line(aside, "", plain(story.Why))))
	if l.feedback != nil && l.Kind == news.KindDigest {
		if more, less := l.feedback(story); strings.HasPrefix(more, "mailto:") && strings.HasPrefix(less, "mailto:") {
			blocks = append(blocks, line(aside, dot, span{text: "More like this", url: more}, span{text: "Less like this", url: less}))
		}
	}
	return blocks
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
	return count(*n, one, many)
}
