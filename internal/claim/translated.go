package claim

import (
	"slices"
	"strings"
	"unicode"
)

// CheckTranslated checks only what compares across languages: the form, the
// numbers in digits, and the names that no language respells, such as GPT-4o.
func CheckTranslated(sentence string, evidence []string) error {
	if err := checkForm(sentence, evidence); err != nil {
		return err
	}
	source := read(evidence...)
	inOtherScript := strings.ContainsFunc(sentence, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
	for _, t := range read(sentence).terms {
		latinName := t.isName() && t.text[0] <= unicode.MaxASCII
		if latinName && (inOtherScript || isCoined(t.text)) && len(source.matches(&t)) == 0 {
			return errMissing(t.text)
		}
		if t.digits != "" && !slices.ContainsFunc(source.terms, t.translates) {
			return errMissing(t.text)
		}
	}
	return nil
}

// isCoined accepts OpenSSL and H100, but not London or NATO, which other languages respell.
func isCoined(word string) bool {
	mixedCase := strings.ContainsFunc(word[1:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
	return mixedCase || strings.ContainsFunc(word, unicode.IsDigit)
}

// translates allows for the points and commas of other languages, and for units that the lists lack.
func (t *term) translates(source term) bool {
	isSymbol := func(unit string) bool { return unit != "" && strings.Contains("%$€£¥", unit) }
	if isSymbol(t.unit) && isSymbol(source.unit) && t.unit != source.unit {
		return false
	}
	sameDigits := t.digits == source.digits && t.scale == source.scale
	return sameDigits || t.key == source.key || "month"+t.key == source.key
}
