package rank

import (
	"slices"
	"strings"
	"unicode"

	"report/internal/text"
)

const (
	shortText       = 3.5
	undatedLikeness = 0.19
	nearLikeness    = 0.15
	leastAgreement  = 0.6
	leastKnown      = 0.4
)

// leastLikeness is the cosine from which two docs may report one event. Short
// texts are alike by chance more easily, and reports that are not known to be
// close in time have more to prove.
func leastLikeness(a, b *doc) float64 {
	byLength := shortText / float64(min(len(a.terms), len(b.terms))+2)
	switch apart := a.since.Sub(b.since).Abs(); {
	case a.since.IsZero() || b.since.IsZero():
		return max(byLength, undatedLikeness)
	case apart <= 2*day:
		return max(byLength, nearLikeness)
	default:
		return max(byLength, min(nearLikeness*float64(apart)/float64(2*day), 0.8))
	}
}

// headlinesAgree reports whether the docs hold enough of each other's headlines.
// Without this, shared boilerplate would join them. The first probe holds a.
func headlinesAgree(ofA, spare probe, a, b *doc) bool {
	spare.add(b, 1)
	defer spare.clear(b)
	return ofA.covers(b)+spare.covers(a) >= leastAgreement
}

// editionsDiffer reports whether two headlines name different things of a
// kind: two versions or issues, or one template with another name or number.
func editionsDiffer(a, b string) bool {
	x, y := slotsOf(a), slotsOf(b)
	onlyX, onlyY := without(x, y), without(y, x)
	if len(onlyX) == 0 || len(onlyY) == 0 {
		return slices.ContainsFunc(append(onlyX, onlyY...), func(s slot) bool { return s.stage })
	}
	for _, s := range onlyX {
		for _, t := range onlyY {
			if s.version && t.version || s.number && t.number && s.after == t.after && s.after != "" {
				return true
			}
		}
	}
	shared := len(x) - len(onlyX)
	isMarked := func(s slot) bool { return s.number || s.capital }
	return shared >= max(len(onlyX), len(onlyY)) && sameFrame(x, y, onlyX, onlyY) &&
		slices.ContainsFunc(onlyX, isMarked) && slices.ContainsFunc(onlyY, isMarked)
}

// A slot is a word of a headline.
type slot struct {
	term, after                     string // after is the word before it
	number, version, capital, stage bool
}

func slotsOf(headline string) (slots []slot) {
	previous := ""
	for at, word := range text.Words(headline) {
		form := text.FormOf(word)
		s := slot{term: form.Term, after: previous, number: strings.ContainsFunc(word, unicode.IsDigit), capital: word != strings.ToLower(word)}
		if s.term == "" {
			s.term = form.Folded
		}
		if len(word) > 1 && word[0]|0x20 == 'v' && word[1]-'0' < 10 {
			s.term = s.term[1:]
		}
		s.term = strings.TrimSuffix(s.term, ".0")
		s.version = s.number && (strings.Count(word, ".") > 1 || strings.HasSuffix(headline[:at], "#"))
		s.stage = strings.Contains(" alpha beta rc candidate preview ", " "+strings.TrimRight(form.Folded, "0123456789")+" ")
		slots, previous = append(slots, s), form.Term
	}
	return slots
}

func without(these, those []slot) []slot {
	return slices.DeleteFunc(slices.Clone(these), func(s slot) bool {
		return slices.ContainsFunc(those, func(t slot) bool { return s.term == t.term })
	})
}

// sameFrame reports whether two headlines are equal once their own words are
// blanked out, with the blanks in the same places.
func sameFrame(x, y, onlyX, onlyY []slot) bool {
	frame := func(all, own []slot) (words []string) {
		for _, s := range all {
			if slices.Contains(own, s) {
				s.term = ""
			}
			words = append(words, s.term)
		}
		return slices.Compact(words)
	}
	return slices.Equal(frame(x, onlyX), frame(y, onlyY))
}
