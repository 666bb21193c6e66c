package claim

import (
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A word is a run of letters and digits, one Chinese character or hiragana, or one mark.
type word struct {
	text, folded string
	spaced       bool // a space comes before it
}

func (w word) isCapital() bool { return unicode.IsUpper(firstRune(w.text)) }

func (w word) isAllCapitals() bool {
	return len(w.text) > 1 && w.isCapital() && w.text == strings.ToUpper(w.text)
}

func (w word) isNumeral() bool { return unicode.IsDigit(firstRune(w.text)) }

func (w word) isAlphanumeric() bool { return w.isNumeral() || unicode.IsLetter(firstRune(w.text)) }

// isInitials spots D.C, whose last point is a word of its own.
func (w word) isInitials() bool {
	return len(w.text) > 2 && w.text[1] == '.' && w.isAllCapitals()
}

// isSpelledAsName spots iOS, x86, net.Conn and C++, which are names wherever they stand.
func (w word) isSpelledAsName() bool {
	first, size := utf8.DecodeRuneInString(w.text)
	return isKatakana(first) || strings.ContainsFunc(w.text[size:], unicode.IsUpper) || strings.ContainsAny(w.text, "0123456789._+#")
}

// longestPhrase is the number of words in the longest phrase of the lists.
const longestPhrase = 4

var (
	plainMarks = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`,
			"「", `"`, "」", `"`, "‑", "-", "‐", "-", "−", "-", "\u00ad", "", "\u200b", "")
	})
	contractions = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("can't", "can not", "Can't", "Can not", "won't", "will not", "Won't", "Will not",
			"n't", " not", "'ll ", " will ", "'re ", " are ", "'ve ", " have ", "'d ", " had ", "I'm ", "I am ", "'s ", " ",
			" -- ", "—", " - ", "—", " – ", "—", "–", "-")
	})
	isoDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d{4}-\d\d-\d\d\b`) })
)

// plain respells what has several spellings in Unicode.
func plain(s string) string { return plainMarks().Replace(norm.NFKC.String(s)) }

func split(s string) []word {
	s = contractions().Replace(plain(s))
	if strings.Count(s, "-") > 1 {
		s = isoDate().ReplaceAllStringFunc(s, func(date string) string {
			if t, err := time.Parse(time.DateOnly, date); err == nil {
				return t.Format("January 2 2006")
			}
			return date
		})
	}
	var words []word
	for field := range strings.FieldsSeq(s) {
		for spaced := true; field != ""; spaced = false {
			n := wordLength(field)
			words = append(words, word{field[:n], strings.TrimSuffix(fold(field[:n]), "'s"), spaced})
			field = field[n:]
		}
	}
	return words
}

// wordLength keeps together 1,000.5, 9:30, net.Conn, O'Neil and C++.
func wordLength(s string) int {
	first, n := utf8.DecodeRuneInString(s)
	if isKatakana(first) {
		return len(s) - len(strings.TrimLeftFunc(s, isKatakana))
	}
	if !inWord(first) {
		return n
	}
	for last := first; n < len(s); {
		r, size := utf8.DecodeRuneInString(s[n:])
		next, _ := utf8.DecodeRuneInString(s[n+size:])
		if !continuesWord(first, last, r, next) {
			break
		}
		last, n = r, n+size
	}
	return n
}

func continuesWord(first, last, r, next rune) bool {
	switch r {
	case '.', '_', '\'':
		return inWord(next)
	case ',', ':':
		return unicode.IsDigit(last) && unicode.IsDigit(next)
	case '+', '#':
		return unicode.IsLetter(first) && !inWord(next)
	}
	return inWord(r)
}

func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !isUnspaced(r)
}

// isUnspaced reports whether r is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai) || isKatakana(r))
}

func isKatakana(r rune) bool { return r == 'ー' || unicode.Is(unicode.Katakana, r) }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// phrase returns the longest listed phrase that the words start with, or else the first word.
func phrase(words []word) (text string, s spelling, length int) {
	joined := ""
	for i, w := range words[:min(len(words), longestPhrase)] {
		if i > 0 && !isUnspaced(firstRune(w.text)) {
			joined += "_"
		}
		joined += w.folded
		found, listed := spellings()[joined]
		if i == 0 || listed || isUnspaced(firstRune(joined)) && meanings()[joined].known {
			text, s, length = joined, found, i+1
		}
	}
	return text, s, length
}
