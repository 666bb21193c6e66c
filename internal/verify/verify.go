// Package verify checks a stored digest again: that nothing in it has changed
// since it was sealed, and that its sentences still follow from their evidence.
package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"report/internal/claim"
	"report/internal/news"
)

// Digest returns the digest's problems, each with its place. It needs no network.
func Digest(d *news.Digest) []string {
	problems := brokenSeals(d)
	check := func(place string, sentences []news.Sentence) {
		for i, s := range sentences {
			if err := checkSentence(s, d.Language); err != nil {
				problems = append(problems, fmt.Sprintf("%s sentence %d fails the check: %v", place, i+1, err))
			}
		}
	}
	check("overview", d.Overview)
	checked := map[string]bool{"": true}
	for i := range d.Stories {
		story := &d.Stories[i]
		check(fmt.Sprintf("story %d:", i+1), story.Sentences)
		if checked[story.Theme] {
			continue
		}
		checked[story.Theme] = true
		if err := claim.CheckTheme(d, story.Theme); err != nil {
			problems = append(problems, fmt.Sprintf("story %d: theme fails the check: %v", i+1, err))
		}
	}
	return problems
}

func checkSentence(s news.Sentence, language string) error {
	switch s.Kind {
	case news.Written:
		return claim.CheckIn(language, s.Text, s.Evidence)
	case news.Quote:
		quoted := strings.Trim(s.Text, "… ")
		if !slices.ContainsFunc(s.Evidence, func(e string) bool { return strings.Contains(e, quoted) }) {
			return errors.New("the quote is not in its evidence")
		}
	case news.Idea:
		if len(s.Evidence) > 0 {
			return claim.CheckIdea(s.Text, s.Evidence)
		}
	default:
		return fmt.Errorf("it is of the unknown kind %q", s.Kind)
	}
	return nil
}
