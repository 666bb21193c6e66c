package fetch

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"report/internal/text"
)

// An item's text is for ranking, and for when its article cannot be read.
const (
	maxText  = 6000 // bytes
	maxTitle = 400  // characters
)

// prose is a title or a body, which may be HTML.
type prose struct {
	raw   string
	plain bool // the feed says that it is not
}

var (
	blankLine = regexp.MustCompile(`\n\s*\n`)
	knownTag  = regexp.MustCompile(`(?i)</[a-z][\w:]*>|<(br|p|hr)\s*/?>|<[a-z]+\s+[a-z-]+=["']`)
	// Some feeds put Markdown where text belongs. This spares 2**8 and **kwargs.
	markdownBold = regexp.MustCompile(`(^|[\s("“/-])\*\*([^\s*](?:[^*]*[^\s*(])?)\*\*\B`)
)

// hasMarkup tells HTML from text that mentions a <dialog> or a Vec<T>.
func hasMarkup(s string) bool {
	s = s[:min(len(s), 2*maxText)]
	return strings.Contains(s, "<") && (strings.Contains(s, "</p>") || knownTag.MatchString(s))
}

// headline returns a title as one clean line. Entities are undone even in
// plain text, since so many feeds escape their titles twice.
func headline(title string, plain bool) string {
	if !plain && hasMarkup(title) {
		title = text.OpeningOfHTML(title, maxText)
	}
	return text.Shorten(text.Clean(unescapeEntities(title)), maxTitle)
}

// words returns the opening of a body as clean text.
func (p prose) words() string {
	if !p.plain && hasMarkup(p.raw) {
		return opening(text.OpeningOfHTML(p.raw, maxText), maxText)
	}
	// Lines are often wrapped, so only an empty one ends a paragraph.
	paragraphs := blankLine.Split(unescapeEntities(opening(p.raw, 2*maxText)), -1)
	for i, paragraph := range paragraphs {
		if paragraphs[i] = text.Clean(paragraph); strings.Contains(paragraph, "**") {
			paragraphs[i] = markdownBold.ReplaceAllString(paragraphs[i], "$1$2")
		}
	}
	return opening(text.CleanLines(strings.Join(paragraphs, "\n")), maxText)
}

// opening returns at most size bytes of s, ending with a sentence if it can,
// so that half of one is never quoted.
func opening(s string, size int) string {
	if len(s) <= size {
		return s
	}
	for size > 0 && !utf8.RuneStart(s[size]) {
		size--
	}
	s = s[:size]
	if end := max(strings.LastIndex(s, "\n"), strings.LastIndex(s, ". ")+1, strings.LastIndex(s, "。")+len("。")); end > size/2 && end <= size {
		s = s[:end]
	} else {
		s = text.Shorten(s, utf8.RuneCountInString(s)-len("…"))
	}
	return strings.Clone(s)
}

// at returns the prose that a number in the skeleton stands for.
func (s *skeleton) at(number string) prose {
	if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(s.prose) {
		p := s.prose[i]
		p.raw = unescapeXML(p.raw)
		return p
	}
	return prose{}
}

// all returns the prose of those numbers that are not empty.
func (s *skeleton) all(numbers ...string) (found []prose) {
	for _, number := range numbers {
		if number != "" {
			found = append(found, s.at(number))
		}
	}
	return found
}

// unescapeXML undoes the one layer of escaping that XML adds. Content that
// holds bare elements is markup already.
func unescapeXML(raw string) string {
	var parts []string
	for raw != "" {
		outside, rest, _ := strings.Cut(raw, cdataStart)
		if !hasMarkup(outside) {
			outside = unescapeEntities(outside)
		}
		var inside string
		inside, raw, _ = strings.Cut(rest, cdataEnd)
		parts = append(parts, outside, inside)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "")
}

// unescapeEntities wants the semicolon, unlike HTML, so that "&copy=1" stays.
func unescapeEntities(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for {
		at := strings.IndexByte(s, '&')
		if at < 0 {
			out.WriteString(s)
			return out.String()
		}
		out.WriteString(s[:at])
		s = s[at:]
		entity := "&"
		if end := strings.IndexAny(s[1:min(len(s), 32)], ";& =") + 1; s[end] == ';' {
			entity = s[:end+1]
		}
		switch s = s[len(entity):]; entity {
		case "&lt;":
			out.WriteByte('<')
		case "&gt;":
			out.WriteByte('>')
		default:
			out.WriteString(html.UnescapeString(entity))
		}
	}
}
