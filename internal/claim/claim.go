// Package claim checks a model's sentences against the source sentences that
// they cite. It compares words, and understands nothing: a pass means that no
// known kind of mistake was found, not that the sentence is true.
//
// The result depends on the arguments alone, so a stored digest can be checked
// again. Both sides are read into terms (term.go, reader.go) and laid side by
// side (align.go). Then each rule that Check lists looks for one kind of mistake.
//
// The rules' constants are round values that pass the edits in testdata while
// refusing few supported sentences of RAGTruth. docs/checking.md has the figures.
package claim

import (
	"errors"
	"fmt"
	"slices"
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
	return firstProblem(
		c.missingFact, c.changedAmount, c.splicedName, c.replacedName, // facts.go
		c.changedMood,                                         // mood.go
		c.swappedRoles, c.swappedPrepositions, c.wrongSubject, // roles.go
		c.reversedWord, c.misplacedFigure, c.tradedAmounts, // rivals.go
		c.takenSlot,                // slots.go
		c.addedContent, c.tooLoose, // content.go
	)
}

func firstProblem(rules ...func() error) error {
	for _, rule := range rules {
		if err := rule(); err != nil {
			return err
		}
	}
	return nil
}

func errMissing(text string) error { return fmt.Errorf("%q is not in the evidence", text) }

func errInstead(said, source string) error {
	return fmt.Errorf("it says %q where the evidence says %q", said, source)
}

// maxHeading is the most terms that a heading may have.
const maxHeading = 10

// CheckHeading checks a heading over several stories. It may name a subject in
// general words, and its other words must be in the evidence.
func CheckHeading(heading string, evidence []string) error {
	if err := checkForm(heading, evidence); err != nil {
		return err
	}
	if err := checkQuotations(heading, evidence); err != nil {
		return err
	}
	said, source := read(heading), read(evidence...)
	if len(said.terms) > maxHeading {
		return errors.New("it is too long for a heading")
	}
	said.terms = slices.DeleteFunc(said.terms, func(t term) bool { return t.isGeneral() && len(source.byKey[t.key]) == 0 })
	for i := range said.terms {
		if t := &said.terms[i]; t.class == name && t.known {
			t.class = ordinary // a heading may give any word a capital
		}
	}
	c := compare(said, source)
	if gaps := c.gaps(); len(gaps) > 0 {
		return errMissing(said.quote(gaps[0].added))
	}
	return firstProblem(c.changedMood, c.swappedRoles)
}

// CheckIdea checks a suggestion of the model's own. It may say new things, but
// holds no link, and no number, date or name that the material lacks.
func CheckIdea(idea string, material []string) error {
	if err := checkForm(idea, material); err != nil {
		return err
	}
	said, source := read(idea), read(material...)
	for _, t := range said.terms {
		countsParts := t.class == amount && t.digits == "" && t.unit == "" && len(t.key) == 1 // "two ways to"
		if t.class == ordinary || t.known || countsParts {
			continue
		}
		sameUnit := func(j int) bool { return t.unit == "" || t.unit == source.terms[j].unit }
		if !slices.ContainsFunc(source.matches(&t), sameUnit) {
			return fmt.Errorf("%q is not in the material", t.text)
		}
	}
	return nil
}
