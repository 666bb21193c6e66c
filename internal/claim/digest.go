package claim

import (
	"strings"

	"report/internal/news"
)

// Comparable reports whether writing in a profile's language gets the whole
// check. With no language set, the model writes in that of its sources.
func Comparable(language string) bool {
	language = strings.ToLower(strings.TrimSpace(language))
	code, _, _ := strings.Cut(strings.ReplaceAll(language, "_", "-"), "-")
	return code == "" || code == "en" || strings.Contains(language, "english")
}

// CheckIn checks a sentence of a digest. A digest has a language only when its
// sentences were translated into it, and that may be English.
func CheckIn(language, sentence string, evidence []string) error {
	if language == "" {
		return Check(sentence, evidence)
	}
	return CheckTranslated(sentence, evidence)
}

// CheckTheme checks a heading against the stories that stand under it.
func CheckTheme(d *news.Digest, theme string) error {
	evidence := ThemeEvidence(d.Stories, theme)
	if d.Language == "" {
		return CheckHeading(theme, evidence)
	}
	return CheckTranslated(theme, evidence)
}

// ThemeEvidence returns the titles and the evidence of the stories under a theme.
func ThemeEvidence(stories []news.Story, theme string) []string {
	var evidence []string
	for i := range stories {
		if story := &stories[i]; story.Theme == theme {
			evidence = append(evidence, story.Title)
			for _, sentence := range story.Sentences {
				evidence = append(evidence, sentence.Evidence...)
			}
		}
	}
	return evidence
}
