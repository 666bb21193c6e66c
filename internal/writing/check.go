package writing

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"report/internal/claim"
	"report/internal/config"
	"report/internal/llm"
	"report/internal/news"
	"report/internal/text"
	"report/synthesize"
)

const (
	mostSections  = 20
	mostCited     = 4
	headingLength = 120
	bestScore     = 5
)

// A section is one part of a model's reply, as it came.
type section struct {
	Heading   string
	Sentences []sentence
	Scores    []json.Number // which takes "3" as well as 3
}

type sentence struct {
	Kind, Text string
	Sources    []json.Number
}

// A checker turns a reply into stories, and counts what became of its sentences.
type checker struct {
	*Job
	material                   material
	reviewed                   []news.Sentence // one for each sentence still to be placed
	written, replaced, dropped int
}

// sections returns what passes of a reply. Scored sections come best first.
func (c *checker) sections(ctx context.Context, client *llm.Client, reply string, d *news.Digest) []news.Story {
	var piece struct{ Sections []section }
	llm.Decode(reply, "sections", &piece)
	sections := piece.Sections[:min(len(piece.Sections), mostSections)]
	var claims []synthesize.Claim
	for _, given := range sections {
		for _, s := range given.Sentences {
			var fact synthesize.Claim
			if cited := c.cited(s); len(cited) > 0 && !s.isIdea() && c.profile.Summary != config.SummaryQuotes {
				fact = synthesize.Claim{Text: s.Text, Title: cited[0].source.Title, Cited: cited.texts()}
			}
			claims = append(claims, fact)
		}
	}
	c.reviewed = synthesize.Review(ctx, synthesize.Job{Profile: c.profile, Client: client}, d, claims, c.material.texts())

	var stories []news.Story
	for _, given := range sections {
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
		said, cited, reviewed := text.Clean(s.Text), c.cited(s), c.reviewed[0]
		switch c.reviewed = c.reviewed[1:]; {
		case s.isIdea() && c.passesForIdea(said):
			add(news.Sentence{Text: said, Kind: news.Idea, Evidence: []string{}}, cited)
		case s.isIdea() || len(cited) == 0:
			c.dropped++
		case reviewed.Kind == news.Written:
			c.written++
			add(reviewed, cited)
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

func (s sentence) isIdea() bool { return strings.EqualFold(s.Kind, "idea") }

// cited returns the passages that s cites, without those that do not exist.
func (c *checker) cited(s sentence) material {
	var cited material
	for _, number := range s.Sources {
		if n, _ := strconv.Atoi(number.String()); n >= 1 && n <= len(c.material) && len(cited) < mostCited && !slices.Contains(cited, c.material[n-1]) {
			cited = append(cited, c.material[n-1])
		}
	}
	return cited
}

// isPlain reports whether there is text, and no link or trace of one in it.
func isPlain(s string) bool { return s != "" && llm.IndexLink(s) < 0 && !strings.Contains(s, "(link)") }

// passesForIdea lets an idea use any name or figure that the model was given.
func (c *checker) passesForIdea(s string) bool {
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
	case fits && c.passesForIdea(heading):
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
func (c *checker) score(story *news.Story, given []json.Number) {
	goals := c.goals()
	if len(goals) == 0 {
		return
	}
	scores := make([]int, len(given))
	for i, number := range given {
		scores[i], _ = strconv.Atoi(number.String())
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
