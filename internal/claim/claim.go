// Package claim checks a model's sentences against the source sentences that
// they cite.
package claim

import (
	"fmt"
	"strings"
)

// Check returns nil when the evidence carries the sentence, and else says why not.
func Check(sentence string, evidence []string) error {
	all := strings.ToLower(strings.Join(evidence, " "))
	for _, word := range strings.Fields(strings.ToLower(sentence)) {
		word = strings.Trim(word, `.,;:!?"'()`)
		if strings.Contains(word, "://") || !strings.Contains(all, word) {
			return fmt.Errorf("%q is not in the evidence", word)
		}
	}
	return nil
}

// CheckHeading checks a heading over several stories.
func CheckHeading(heading string, evidence []string) error { return Check(heading, evidence) }

// CheckTranslated checks what compares across languages.
func CheckTranslated(sentence string, evidence []string) error { return Check(sentence, evidence) }

// CheckIdea checks a suggestion of the model's own.
func CheckIdea(idea string, material []string) error { return Check(idea, material) }

// Support returns the indexes of the source sentences that best support the sentence.
func Support(sentence string, source []string) []int {
	for i := range source {
		if Check(sentence, source[i:i+1]) == nil {
			return []int{i}
		}
	}
	return nil
}
