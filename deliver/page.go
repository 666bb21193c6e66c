package deliver

import (
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/text/unicode/bidi"

	"report/internal/text"
)

// A page is a digest laid out: all its wording, in order, in no format yet.
// A format decides only how each role looks and how text is escaped.
type page struct {
	title     string // the digest's name and date, for a document
	subject   string
	preheader string // what a mail program shows beside the subject
	head      section
	body      []section // one a story, with the headings that it opens
	foot      section   // the receipt
}

// A section is what is best kept together when a page must be split.
type section []block

// A block is one paragraph or heading.
type block struct {
	role  role
	level int // of a heading, from 1
	spans []span
}

type role int

const (
	masthead  role = iota // the digest's name
	heading               // of a part or theme
	headline              // of a story
	byline                // source and time
	notice                // needs the reader's attention
	overview              // the model's opening words
	prose                 // the model's checked words
	quotation             // the source's words, in place of the model's
	idea                  // the model's own suggestion
	evidence              // the source's words behind the prose, or a comment
	aside                 // further links, and why the story was chosen
	item                  // one line of a list
	rule                  // has no spans
	receipt
)

// A span is a run of clean text. Its url, if any, has been through safeURL.
type span struct {
	text  string
	url   string
	label bool // names what follows
}

func (p *page) sections() []section {
	return append(append([]section{p.head}, p.body...), p.foot)
}

func (b block) String() string {
	var s strings.Builder
	for _, span := range b.spans {
		s.WriteString(span.text)
	}
	return s.String()
}

func plain(s string) span { return span{text: text.Clean(s)} }

func plainf(format string, args ...any) span { return plain(fmt.Sprintf(format, args...)) }

func link(s, address string) span { return span{text: text.Clean(s), url: safeURL(address)} }

func quoted(s string) span { return span{text: "“" + text.Clean(s) + "”"} }

const dot = " · "

// line makes a block of the spans that hold any text, with a separator between.
func line(r role, separator string, spans ...span) block {
	b := block{role: r}
	for _, s := range spans {
		if s.text == "" {
			continue
		}
		if n := len(b.spans); n > 0 && separator == dot && rightToLeft(b.spans[n-1].text) {
			// Without this mark, the day of a date would join the Arabic before it.
			b.spans = append(b.spans, span{text: dot + "\u200e"})
		} else if n > 0 {
			b.spans = append(b.spans, span{text: separator})
		}
		b.spans = append(b.spans, s)
	}
	return b
}

// labelled puts a label before a block, unless the block is empty.
func labelled(label string, b block) block {
	if len(b.spans) > 0 {
		b.spans = append([]span{{text: text.Clean(label) + ":", label: true}, {text: " "}}, b.spans...)
	}
	return b
}

// add appends the blocks that have something to say.
func (s *section) add(blocks ...block) {
	for _, b := range blocks {
		if len(b.spans) > 0 {
			*s = append(*s, b)
		}
	}
}

// safeURL returns an address that may become a link, or "". Whatever could
// end the link in some format, or reach a terminal, is percent-encoded.
func safeURL(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	web := (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
	if note := u.Scheme == "obsidian" && u.Host == "open"; !web && !note {
		return ""
	}
	var safe strings.Builder
	for _, r := range address {
		if s := string(r); r <= ' ' || strings.ContainsRune("\"<>\\`", r) || (r > '~' && text.Clean(s) != s) {
			safe.WriteString(url.PathEscape(s))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// webURL returns the span's address for a service that takes only http(s).
func (s span) webURL() string {
	if strings.HasPrefix(strings.ToLower(s.url), "http") {
		return s.url
	}
	return ""
}

// rightToLeft reports whether the first letter of s is from such a script.
func rightToLeft(s string) bool {
	for _, r := range s {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return false
		case bidi.R, bidi.AL:
			return true
		}
	}
	return false
}
