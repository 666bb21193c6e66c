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
		joins := strings.ContainsRune("._'", r) && inWord(next) ||
			strings.ContainsRune(",:", r) && unicode.IsDigit(last) && unicode.IsDigit(next) ||
			strings.ContainsRune("+#", r) && unicode.IsLetter(first) && !inWord(next)
		if !joins && !inWord(r) {
			break
		}
		last, n = r, n+size
	}
	return n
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
		if listed || i == 0 || i > 0 && isUnspaced(firstRune(joined)) && meanings()[joined].known {
			text, s, length = joined, found, i+1
		}
	}
	return text, s, length
}
