package writing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"report/internal/claim"
	"report/internal/config"
	"report/internal/llm"
	"report/internal/news"
	"report/internal/text"
)

const (
	mostSections  = 20
	mostCited     = 3
	headingLength = 120
	bestScore     = 5
)

// A section is one part of a model's reply, as it came.
type section struct {
	Heading   string
	Sentences []struct {
		Kind, Text string
		Sources    []int
	}
	Scores []int
}

// A checker turns a reply into stories, and counts what became of its sentences.
type checker struct {
	*Job
	material                   material
	written, replaced, dropped int
}

// sections returns what passes of a reply. Scored sections come best first.
func (c *checker) sections(reply string) []news.Story {
	var piece struct{ Sections []section }
	llm.Decode(reply, "sections", &piece)
	var stories []news.Story
	for _, given := range piece.Sections[:min(len(piece.Sections), mostSections)] {
		story := c.section(given)
		repeats := func(other news.Story) bool {
			return slices.EqualFunc(other.Sentences, story.Sentences, func(a, b news.Sentence) bool { return a.Text == b.Text })
		}
		if len(story.Sentences) > 0 && !slices.ContainsFunc(stories, repeats) {
			c.head(&story, text.Clean(given.Heading), len(stories)+1)
			c.score(&story, given.Scores)
			stories = append(stories, story)
		}
	}
	slices.SortStableFunc(stories, func(a, b news.Story) int { return cmp.Compare(b.Score, a.Score) })
	return stories
}

func (c *checker) section(given section) news.Story {
	story := news.Story{Report: news.Report{Link: news.LinkUnchecked}, Basis: news.OnExcerpt}
	add := func(s news.Sentence, from material) {
		if slices.ContainsFunc(story.Sentences, func(other news.Sentence) bool { return other.Text == s.Text }) {
			return
		}
		story.Sentences = append(story.Sentences, s)
		for _, p := range from {
			if !slices.Contains(story.Also, p.source.Report) {
				story.Also = append(story.Also, p.source.Report)
			}
		}
	}
	for _, s := range given.Sentences {
		said, cited := text.Clean(s.Text), c.cited(s.Sources)
		switch isIdea := strings.EqualFold(s.Kind, "idea"); {
		case isIdea && c.isIdea(said):
			add(news.Sentence{Text: said, Kind: news.Idea, Evidence: []string{}}, cited)
		case isIdea || len(cited) == 0:
			c.dropped++
		case c.profile.Summary != config.SummaryQuotes && isPlain(said) && claim.CheckIn(c.profile.Language, said, cited.texts()) == nil:
			c.written++
			add(news.Sentence{Text: said, Kind: news.Written, Evidence: cited.texts()}, cited)
		default:
			if c.profile.Summary != config.SummaryQuotes {
				c.replaced++
			}
			for _, p := range cited {
				add(quote(p.text), material{p})
			}
		}
	}
	return story
}

// cited returns the passages with these numbers, without those that do not exist.
func (c *checker) cited(numbers []int) material {
	var cited material
	for _, n := range numbers {
		if n >= 1 && n <= len(c.material) && len(cited) < mostCited && !slices.Contains(cited, c.material[n-1]) {
			cited = append(cited, c.material[n-1])
		}
	}
	return cited
}

// isPlain reports whether there is text, and no link or trace of one in it.
func isPlain(s string) bool { return s != "" && llm.IndexLink(s) < 0 && !strings.Contains(s, "(link)") }

// isIdea lets an idea use any name or figure that the model was given.
func (c *checker) isIdea(s string) bool {
	given := slices.Concat(c.material.texts(), c.profile.Goals, []string{c.request, c.prompt, c.profile.Instructions})
	for i, p := range c.material {
		if i == 0 || p.source != c.material[i-1].source {
			given = append(given, p.source.Title)
		}
	}
	return isPlain(s) && claim.CheckIdea(s, given) == nil
}

// head gives a section the model's heading if its evidence bears that out, or
// marked as an idea if it passes for one. Otherwise code names the section.
func (c *checker) head(story *news.Story, heading string, number int) {
	var evidence []string
	for _, s := range story.Sentences {
		evidence = append(evidence, s.Evidence...)
	}
	switch fits := isPlain(heading) && text.Shorten(heading, headingLength) == heading; {
	case fits && claim.CheckHeading(heading, evidence) == nil:
		story.Title = heading
	case fits && c.isIdea(heading):
		story.Title, story.Source = heading, "The heading is the model’s idea"
	case len(story.Also) > 0:
		story.Title = "From “" + story.Also[0].Title + "”"
		c.dropped++
	default:
		story.Title = fmt.Sprintf("Section %d", number)
		c.dropped++
	}
}

// score words the model's scores, if it gave a valid one for every goal. Code adds them up.
func (c *checker) score(story *news.Story, scores []int) {
	goals := c.goals()
	if len(goals) == 0 {
		return
	}
	if len(scores) != len(goals) || slices.Min(scores) < 1 || slices.Max(scores) > bestScore {
		story.Why = "The model gave this no usable scores"
		return
	}
	parts := make([]string, len(goals))
	for i, goal := range goals {
		story.Score += float64(scores[i])
		parts[i] = fmt.Sprintf("%s %d/%d", strings.TrimRight(text.Clean(goal), "."), scores[i], bestScore)
	}
	story.Why = fmt.Sprintf("The model scores this %.0f of %d against your goals: %s", story.Score, bestScore*len(goals), strings.Join(parts, "; "))
}
