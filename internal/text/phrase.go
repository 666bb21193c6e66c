package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Phrase is a keyword of one or more words. It matches whole words, in
// order, whatever their case, accents and endings.
type Phrase struct {
	// Literal allows only endings added to a word as it was typed, so that
	// "hiring" does not match "hires".
	Literal bool

	words  []Form
	joined string // nodejs, for Node.js
}

// NewPhrase reads a keyword. Quotation marks around it change nothing.
func NewPhrase(keyword string) *Phrase {
	p := &Phrase{}
	for _, word := range Words(keyword) {
		p.words = append(p.words, FormOf(word))
		if !strings.Contains(keyword, " ") {
			p.joined += fold(word)
		}
	}
	return p
}

// Forms returns the phrase's words. With none, it matches nothing.
func (p *Phrase) Forms() []Form { return p.words }

// In reports whether s holds the phrase.
func (p *Phrase) In(s string) bool {
	for at, word := range Words(s) {
		if p.Opens(FormOf(word)) && p.At(s, at, word) {
			return true
		}
	}
	return false
}

// Opens reports whether a match can start with this word.
func (p *Phrase) Opens(word Form) bool {
	return len(p.words) > 0 && (p.accepts(p.words[0], word) || len(p.words) > 1 && word.Folded == p.joined)
}

// At reports whether the phrase stands at s[at:], given that it Opens with the
// word there.
func (p *Phrase) At(s string, at int, word string) bool {
	if len(p.words) == 1 {
		return !IsVerbGo(s, at, word)
	}
	if fold(word) == p.joined {
		return true
	}
	s = s[at:]
	matched, end := 0, 0
	for at, word := range Words(s) {
		if matched > 0 && (at > end && !joinsWords(s[end:at]) || !p.accepts(p.words[matched], FormOf(word))) {
			return false
		}
		if matched, end = matched+1, at+len(word); matched == len(p.words) {
			return true
		}
	}
	return false
}

// joinsWords reports whether a gap leaves two words in one phrase, as those of
// Node.js, CI/CD and R&D do and the end of a sentence does not.
func joinsWords(gap string) bool {
	return gap != "\n" && utf8.RuneCountInString(gap) == 1 && gap != "。" || strings.Trim(gap, " &") == ""
}

func (p *Phrase) accepts(wanted, word Form) bool {
	switch {
	case wanted.Term == "":
		return word.Folded == wanted.Folded
	case word.Term == wanted.Term:
		return !p.Literal || strings.HasPrefix(word.Folded, strings.TrimRight(wanted.Folded, "esy"))
	case wanted.Folded[0] >= utf8.RuneSelf: // one Han character is a word, and half of a pair
		r, size := utf8.DecodeRuneInString(wanted.Folded)
		return size == len(wanted.Folded) && unicode.Is(unicode.Han, r) && strings.ContainsRune(word.Folded, r)
	}
	version, ok := strings.CutPrefix(word.Folded, wanted.Folded) // GPT4, python3, go1.26, and 1.26.2 for 1.26
	if !ok || version == "" || len(wanted.Folded) < 2 {
		return false
	}
	if isDigit(wanted.Folded[len(wanted.Folded)-1]) {
		return version[0] == '.' && strings.Contains(wanted.Folded, ".")
	}
	return isDigit(version[0]) && strings.Trim(version, "0123456789.") == ""
}
