package fetch

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxDepth = 200
	maxTags  = 1_000_000 // outside prose
)

var (
	errNoFeed = errors.New("it is not an RSS, Atom or JSON feed; check the address")
	errCutOff = errors.New("the feed is cut off before its end; it is tried again next run")
)

// A skeleton is an XML feed with its prose taken out and a number left in each
// place. Prose is most of a feed's bytes, and holds nearly all of its faults.
// gofeed reads it a byte at a time, builds a tree of any HTML, and fails the
// whole feed on one fault; so gofeed is given only the structure.
type skeleton struct {
	root  string // rss, rdf or feed
	xml   []byte
	prose []prose
}

var (
	forbiddenCharacter = regexp.MustCompile(`&#(?i:x0*(?:1?[0-9a-f]|fff[ef])|0*(?:[12]?\d|3[01]));|[\x{fffe}\x{ffff}]`)
	fileInBase         = regexp.MustCompile(`(xml:base\s*=\s*["'](?:\w+://[^/"']*)?[^"':]*/)[^/"']*(["'])`)
	plainType          = regexp.MustCompile(`\stype\s*=\s*["']text(/plain)?["']`)
)

// skeletonOf also drops what surrounds the root element, and enforces the
// limits on nesting and size before anything recurses or allocates.
func skeletonOf(doc string) (*skeleton, error) {
	s := &skeleton{}
	var open []string
	for tags := 0; ; {
		before, tag, rest := nextTag(doc)
		if doc = rest; tag == "" {
			if s.root == "" {
				return nil, errNoFeed
			}
			return nil, errCutOff
		}
		name, closing := tagName(tag)
		local := strings.ToLower(name[strings.IndexByte(name, ':')+1:])
		switch {
		case s.root != "":
			s.write(before)
		case !closing && (local == "rss" || local == "rdf" || local == "feed"):
			s.root = local
		default:
			continue
		}

		switch {
		case name == "": // a comment or an instruction
		case closing:
			if at := lastIndex(open, name); at >= 0 {
				for _, unclosed := range slices.Backward(open[at:]) {
					s.xml = append(append(append(s.xml, "</"...), unclosed...), '>')
				}
				open = open[:at]
			}
		case strings.HasSuffix(tag, "/>"):
			s.write(tag)
		case isProse(name, local):
			open, doc = append(open, name), s.takeProse(name, tag, doc)
		default:
			open = append(open, name)
			s.write(tag)
		}
		if tags++; tags > maxTags {
			return nil, overLimit("tags", maxTags)
		}
		if len(open) > maxDepth {
			return nil, overLimit("levels of nesting", maxDepth)
		}
		if len(open) == 0 {
			return s, nil
		}
	}
}

func isProse(name, local string) bool {
	switch local {
	case "title", "subtitle", "description", "summary", "encoded":
		return true
	}
	return local == "content" && name != "media:content"
}

// takeProse takes an element's content off the front of doc, and returns the rest.
func (s *skeleton) takeProse(name, tag, doc string) string {
	end := 0
	for {
		next := strings.IndexByte(doc[end:], '<')
		if next < 0 {
			return ""
		}
		end += next
		rest := doc[end:]
		if strings.HasPrefix(rest, cdataStart) {
			end += lengthThrough(rest, cdataEnd)
			continue
		}
		// An element that is never closed ends with its item.
		if closed, closing := tagName(rest); closing && (strings.EqualFold(closed, name) || closed == "item" || closed == "entry") {
			break
		}
		end++
	}
	s.xml = strconv.AppendInt(append(append(append(s.xml, '<'), name...), '>'), int64(len(s.prose)), 10)
	s.prose = append(s.prose, prose{doc[:end], strings.Contains(tag, "text") && plainType.MatchString(tag)})
	return doc[end:]
}

// write adds a tag, or the text before one, in a form that gofeed reads rightly.
func (s *skeleton) write(part string) {
	if strings.Contains(part, "&#") || strings.Contains(part, "\xef\xbf") {
		part = forbiddenCharacter.ReplaceAllString(part, " ")
	}
	if strings.Contains(part, "xml:base") {
		part = fileInBase.ReplaceAllString(part, "$1$2") // gofeed takes every base for a folder
	}
	if isTag := strings.HasSuffix(part, ">") && startsTag(part); isTag {
		s.xml, part = append(s.xml, '<'), part[1:]
	}
	if !strings.Contains(part, cdataStart) {
		part = strings.ReplaceAll(part, "<", "&lt;")
	}
	s.xml = append(s.xml, part...)
}

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

// nextTag splits doc at its first tag, comment or instruction. With none, tag is empty.
func nextTag(doc string) (before, tag, rest string) {
	for at := 0; ; {
		next := strings.IndexByte(doc[at:], '<')
		if next < 0 {
			return doc, "", ""
		}
		at += next
		switch rest = doc[at:]; {
		case strings.HasPrefix(rest, cdataStart):
			at += lengthThrough(rest, cdataEnd)
		case startsTag(rest):
			n := tagLength(rest)
			return doc[:at], rest[:n], rest[n:]
		default:
			at++
		}
	}
}

func startsTag(s string) bool {
	return len(s) > 1 && s[0] == '<' && !strings.HasPrefix(s, cdataStart) &&
		((s[1]|0x20)-'a' < 26 || s[1] >= 0x80 || strings.IndexByte("/!?_", s[1]) >= 0)
}

// tagLength is zero if the tag never ends.
func tagLength(s string) int {
	if strings.HasPrefix(s, "<!--") {
		return lengthThrough(s, "-->")
	}
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case c == '>':
			return i + 1
		case (c == '"' || c == '\'') && s[i-1] == '=':
			i += lengthThrough(s[i+1:], s[i:i+1])
		}
	}
	return 0
}

// lengthThrough measures s up to and with end, or all of s.
func lengthThrough(s, end string) int {
	if at := strings.Index(s, end); at >= 0 {
		return at + len(end)
	}
	return len(s)
}

// tagName is empty for a comment or an instruction.
func tagName(tag string) (name string, closing bool) {
	name, closing = strings.CutPrefix(tag[1:], "/")
	for i := range len(name) {
		if c := name[i]; c <= ' ' || c == '>' || c == '<' || c == '/' || c == '!' || c == '?' {
			return name[:i], closing
		}
	}
	return name, closing
}

func lastIndex(open []string, name string) int {
	for i, candidate := range slices.Backward(open) {
		if strings.EqualFold(candidate, name) {
			return i
		}
	}
	return -1
}
