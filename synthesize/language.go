package synthesize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"report/internal/claim"
	"report/internal/text"
)

// isTranslation reports whether a sentence is in another language than its
// story, so that their words cannot be compared. That gets the weaker check,
// so it must have been asked for, and neither text may speak against it.
func isTranslation(language, sentence string, d *draft) bool {
	if language == "" {
		return false
	}
	source := d.story.Title + " " + strings.Join(textsOf(d.lines), " ")
	if isEnglish(source) && (claim.Comparable(language) || isEnglish(sentence)) {
		return false
	}
	known := map[string]bool{}
	for _, word := range text.Words(source) {
		known[strings.ToLower(word)] = true
	}
	common, total := 0, 0
	for _, word := range text.Words(sentence) {
		// Names and numbers are the same in any language.
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) && !unicode.IsUpper(first) {
			total++
			if known[word] {
				common++
			}
		}
	}
	return 2*common < total
}

// isEnglish looks for the words that are frequent in English and rare elsewhere.
func isEnglish(s string) bool {
	const frequent = " the and of to with that this from by are has have it its not now you we can be which "
	found, total := 0, 0
	for _, word := range text.Words(s) {
		total++
		if strings.Contains(frequent, " "+strings.ToLower(word)+" ") {
			found++
		}
	}
	return 14*found >= total
}
