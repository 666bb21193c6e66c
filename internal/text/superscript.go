package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A superscript collects the text of a <sup>. Run into the word before it, an
// exponent or a footnote mark would make another number of it.
type superscript struct {
	writer
	linked bool
}

// longestSuperscript is in bytes. More than that is small print.
const longestSuperscript = 12

// moveTo appends the superscript to the page, and empties it.
func (s *superscript) moveTo(page *writer) {
	raised := s.out.String()
	last, _ := utf8.DecodeLastRuneInString(page.out.String())
	endsClause := page.gap == 0 && strings.ContainsRune(`.,;:!?"”。`, last)
	isFigure := strings.ContainsFunc(raised, unicode.IsDigit)
	switch {
	case raised == "":
	case len(raised) > longestSuperscript:
		page.separate(' ')
		page.write(raised, '\n')
	case s.linked || endsClause && isFigure: // a footnote mark
	case page.gap != 0 || page.out.Len() == 0 || !isFigure && !isExponentLetter(raised, last):
		page.word(raised) // 1st, ®
	case strings.ContainsAny(raised[1:], "+-−/ "):
		page.word("^(" + raised + ")")
	default:
		page.word("^" + raised)
	}
	if s.gap != 0 {
		page.separate(s.gap)
	}
	*s = superscript{}
}

// isExponentLetter tells the n of 2^n from the endings of 2e and 1o.
func isExponentLetter(raised string, last rune) bool {
	return unicode.IsDigit(last) && len(raised) == 1 && IsASCIILetter(raised[0]) && !strings.Contains("aeo", raised)
}
