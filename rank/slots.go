package rank

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"report/internal/text"
)

// A slot is a word of a headline, with what tells editions apart.
type slot struct {
	term     string
	previous string // the term before it; empty for a stop word
	name     bool
	number   bool
	version  bool // 1.26.2, v2, #601
	labelled bool // it follows a name, or a word such as "issue"
	stage    bool // beta, rc1
}

var (
	stages = []string{"alpha", "beta", "rc", "candidate", "preview"}
	labels = []string{"issue", "edition", "episode", "part", "volume", "chapter", "week", "weekly", "version", "release"}
)

// mostSlots bounds the work on a post that has its whole text for a title.
const mostSlots = 32

func (v *vocabulary) slotsOf(d *doc) []slot {
	slots := make([]slot, 0, 12)
	previous, labelled := "", false
	for at, word := range text.Words(d.Title) {
		form := v.form(word)
		s := slot{
			term: cmp.Or(form.Term, form.Folded), previous: previous, labelled: labelled,
			name:  strings.ContainsFunc(word, unicode.IsUpper) && form.id != 0 && !d.usesPlainly(form.id),
			stage: slices.Contains(stages, strings.TrimRight(form.Folded, "0123456789")),
		}
		if strings.ContainsFunc(word, unicode.IsDigit) {
			s.readNumber(form.Folded, strings.HasSuffix(d.Title[:at], "#"))
		}
		previous, labelled = form.Term, s.name || slices.Contains(labels, form.Folded)
		slots = append(slots, s)
		if len(slots) == mostSlots {
			break
		}
	}
	return slots
}

// readNumber gives one term to v1.26.0 and 1.26, to $70M and $70, and to 08 and 8.
func (s *slot) readNumber(word string, afterHash bool) {
	digits := strings.TrimLeftFunc(word, unicode.IsLetter)
	prefix := strings.TrimSuffix(word, digits)
	s.number = true
	s.version = afterHash || prefix == "v" || strings.Count(digits, ".") > 1
	switch {
	case s.version:
		s.term = digits
	case s.stage: // rc1 is not version 1
		s.term, s.previous, s.labelled = word, prefix, true
	case prefix != "": // go1.26 and GPT4 carry their own label
		s.term, s.previous, s.labelled = digits, prefix, true
	default:
		for _, unit := range []string{"k", "m", "bn", "b", "st", "nd", "rd", "th"} {
			digits = strings.TrimSuffix(digits, unit)
		}
		s.term = digits
		if len(digits) == 2 {
			s.term = strings.TrimPrefix(digits, "0")
		}
	}
	s.term = strings.TrimSuffix(s.term, ".0")
}

// usesPlainly reports whether the text has a term of the title, and never as a
// name. That sees through a title with capitals throughout.
func (v *vector) usesPlainly(id uint32) bool {
	for _, t := range v.terms[:v.titleTerms] {
		if t.id() == id {
			return t&nameBit == 0 && t&mostCounted > titleRepeats
		}
	}
	return false
}

// without returns those of these slots whose terms the others lack.
func without(these, others []slot) (own []slot) {
	for _, s := range these {
		if !holdsTerm(others, s.term) {
			own = append(own, s)
		}
	}
	return own
}

func holdsTerm(slots []slot, term string) bool {
	for i := range slots {
		if slots[i].term == term {
			return true
		}
	}
	return false
}
