// Package claim checks a model's sentences against the source sentences that
// they cite. It compares words, and understands nothing: a pass means that no
// known kind of mistake was found, not that the sentence is true.
//
// The result depends on the arguments alone, so a stored digest can be checked
// again. Both sides are read into terms (terms.go, amounts.go) and laid side by
// side (align.go). Then each rule looks for one kind of mistake.
package claim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Check returns nil when the evidence carries the sentence, and else says why not.
func Check(sentence string, evidence []string) error {
	if err := checkForm(sentence, evidence); err != nil || slices.Contains(evidence, sentence) {
		return err
	}
	if err := checkQuotations(sentence, evidence); err != nil {
		return err
	}
	c := compare(read(sentence), read(evidence...))
	return firstProblem(c.missingFact, c.changedMood, c.swappedRoles, c.misplaced, c.takenPlace, c.splicedName, c.changedAmount, c.replacedWord, c.addedClause, c.tooLoose)
}

func firstProblem(rules ...func() error) error {
	for _, rule := range rules {
		if err := rule(); err != nil {
			return err
		}
	}
	return nil
}

// maxHeading is the most terms that a heading may have.
const maxHeading = 10

// CheckHeading checks a heading over several stories. It may name a subject in
// general words, and its other words must be in the evidence.
func CheckHeading(heading string, evidence []string) error {
	if err := checkForm(heading, evidence); err != nil {
		return err
	}
	said := read(heading)
	if len(said.terms) > maxHeading {
		return errors.New("it is too long for a heading")
	}
	source := read(evidence...)
	said.terms = slices.DeleteFunc(said.terms, func(t term) bool { return (t.glue || t.subject) && len(source.byKey[t.key]) == 0 })
	for i := range said.terms {
		if t := &said.terms[i]; t.class == name && t.known {
			t.class = ordinary // a heading may give any word a capital
		}
	}
	c := compare(said, source)
	if gaps := c.gaps(); len(gaps) > 0 {
		return fmt.Errorf("%q is not in the evidence", quote(gaps[0].added))
	}
	return firstProblem(func() error { return checkQuotations(heading, evidence) }, c.changedMood, c.swappedRoles)
}

// CheckTranslated checks only what compares across languages: the form, the
// numbers in digits, and the names that no language respells, such as GPT-4o.
func CheckTranslated(sentence string, evidence []string) error {
	if err := checkForm(sentence, evidence); err != nil {
		return err
	}
	said, source := read(sentence), read(evidence...)
	amongOtherScripts := strings.ContainsFunc(sentence, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
	for i := range said.terms {
		t := &said.terms[i]
		fixedName := t.class == name && t.text[0] <= unicode.MaxASCII &&
			(amongOtherScripts || t.text[1:] != strings.ToLower(t.text[1:]) && t.text != strings.ToUpper(t.text) || strings.ContainsFunc(t.text, unicode.IsDigit))
		if fixedName && len(source.matches(t)) == 0 || t.digits != "" && !slices.ContainsFunc(source.terms, t.translates) {
			return fmt.Errorf("%q is not in the evidence", t.text)
		}
	}
	return nil
}

// translates allows for the points and commas of other languages, and for units that the lists lack.
func (t *term) translates(source term) bool {
	symbol := func(unit string) bool { return unit != "" && strings.Contains("%$€£¥", unit) }
	return (t.key == source.key || t.digits == source.digits && t.scale == source.scale || "month"+t.key == source.key) &&
		(t.unit == source.unit || !symbol(t.unit) || !symbol(source.unit))
}

// CheckIdea checks a suggestion of the model's own. It may say new things, but
// holds no link, and no number, date or name that the material lacks.
func CheckIdea(idea string, material []string) error {
	if err := checkForm(idea, material); err != nil {
		return err
	}
	said, source := read(idea), read(material...)
	for i := range said.terms {
		t := &said.terms[i]
		countsParts := t.class == amount && t.digits == "" && t.unit == "" && len(t.key) == 1 // "two ways to"
		found := slices.ContainsFunc(source.matches(t), func(j int) bool { return t.unit == "" || t.unit == source.terms[j].unit })
		if !found && !countsParts && t.class != ordinary && !t.known {
			return fmt.Errorf("%q is not in the material", t.text)
		}
	}
	return nil
}
