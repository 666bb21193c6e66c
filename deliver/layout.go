package deliver

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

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
	p := &page{title: l.name(), subject: l.subject(), preheader: l.preheader(), head: l.head(), foot: receiptOf(d)}
	if len(d.Stories) == 0 {
		p.title = p.subject
	}
	p.title += dot + d.Created.In(l.zone).Format(timeFormat)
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
		dateline = append(dateline, plain(english.Plural(len(l.Stories), "story", "stories")))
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
