package text

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/char/asciifolding"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/token/stop"
	"golang.org/x/text/unicode/norm"
)

// Terms returns the words of s in the form in which they are compared: lower
// case, without accents, stemmed, and with no stop words.
func Terms(s string) []string {
	var terms []string
	for at, word := range Words(s) {
		if term := Term(word); term != "" && !IsVerbGo(s, at, word) {
			terms = append(terms, term)
		}
	}
	return terms
}

// Term returns the term of one word, or "" for a stop word. It costs about a
// microsecond, so callers with much text remember its results.
func Term(word string) string { return FormOf(word).Term }

// A Form is a word in the two forms in which it is compared.
type Form struct{ Folded, Term string }

// FormOf analyses one of Words.
func FormOf(word string) Form {
	folded := fold(word)
	return Form{folded, termOf(word, folded)}
}

func termOf(word, folded string) string {
	tokens := stopWords().Filter(analysis.TokenStream{{Term: []byte(folded)}})
	switch {
	case (folded == "it" || folded == "who" || folded == "us") && word[:2] == strings.ToUpper(word[:2]):
		return folded // in capitals, these stop words are names
	case len(tokens) == 0:
		return ""
	case len(folded) <= 3: // the stemmer would take AWS and iOS for plurals
		return folded
	}
	return string(en.NewEnglishStemmerFilter().Filter(tokens)[0].Term)
}

var stopWords = sync.OnceValue(func() *stop.StopTokensFilter {
	list := analysis.NewTokenMap()
	_ = list.LoadBytes(en.EnglishStopWords) // reading from memory cannot fail
	list.LoadLine("us going")               // the stem of going is the name of a language
	return stop.NewStopTokensFilter(list)
})

// fold removes from a word what readers overlook: case, accents, character
// width, a possessive ending, and the marks in A.I. and 1,000.
func fold(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		word = norm.NFC.String(strings.Map(dropAccent, norm.NFKD.String(word)))
		word = string(asciifolding.New().Filter([]byte(word)))
	}
	word = strings.ReplaceAll(strings.TrimSuffix(strings.ToLower(word), "'s"), ",", "")
	if len(word) > 2 && word[1] == '.' && IsASCIILetter(word[2]) {
		return strings.ReplaceAll(word, ".", "")
	}
	return word
}

func dropAccent(r rune) rune {
	if r >= 0x300 && r <= 0x36f {
		return -1
	}
	return r
}
