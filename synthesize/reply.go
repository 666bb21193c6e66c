package synthesize

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"report/internal/claim"
	"report/internal/llm"
	"report/internal/news"
	"report/internal/text"
)

// A proposal is one sentence of a reply, and what the check made of it.
type proposal struct {
	news.Sentence        // its Kind is set if it passed
	cited         []line // the real lines that it cites
	translated    bool   // it had only the check across languages
	echo          bool   // it passed, but only repeats the title, and so has no Kind
}

func (p *proposal) passed() bool { return p.Kind != "" }

// A number is 3, or "3" or "[3]" from a model that ignores the schema.
// Anything else is 0, which refers to nothing.
type number int

func (n *number) UnmarshalJSON(data []byte) error {
	value, _ := strconv.Atoi(strings.Trim(string(data), `"[] `))
	*n = number(value)
	return nil
}

type citing struct {
	Sources []number
	Text    string
}

// Limits on a reply, well above what the prompt asks for.
const (
	mostProposals   = 12  // for one story
	mostCitations   = 4   // more would let any mix of their words pass
	longestSentence = 700 // characters
)

// read checks a reply and gives its sentences to the drafts of the batch. It
// reports whether the reply had anything for them.
func (w *writer) read(reply llm.Reply, batch []*draft) bool {
	var answer struct {
		Stories []struct {
			Story     number
			Theme     string
			Sentences []citing
		}
		Overview []citing
	}
	llm.Decode(reply.Text, "stories", &answer)

	var sources []source
	for _, d := range batch {
		for _, l := range inSourceOrder(d.offered) {
			sources = append(sources, source{d, l})
		}
	}
	t := w.task(batch)
	for _, entry := range answer.Stories {
		if entry.Story < 1 || int(entry.Story) > len(batch) {
			w.note("The model wrote about a story that it was not given; that was left out.")
			continue
		}
		d := batch[entry.Story-1]
		if t.Themes && d.theme == "" {
			d.theme = tidy(entry.Theme)
		}
		if t.Chooses {
			d.proposed = append(d.proposed, choices(entry.Sentences, sources, d)...)
			continue
		}
		for _, c := range oneByOne(entry.Sentences, mostProposals-len(d.proposed)) {
			p := w.judge(c, sources, d)
			if p.passed() && !p.translated && echoes(p.Text, d.story.Title) {
				p.Kind, p.echo = "", true
			}
			d.proposed = append(d.proposed, p)
		}
	}
	if len(unwritten(batch)) == len(batch) {
		return false
	}
	if t.Overview {
		for _, c := range oneByOne(answer.Overview, overviewSentences) {
			w.overview = append(w.overview, w.judge(c, sources, nil))
		}
	}
	return true
}

// A source is what a number in the prompt stands for.
type source struct {
	draft *draft
	line  line
}

// resolve returns the lines that c may cite, which are those of its own story
// or, with no story, any. It reports whether c cites those and nothing else.
func resolve(c citing, sources []source, own *draft) (cited []source, sound bool) {
	numbers := slices.Compact(slices.Sorted(slices.Values(c.Sources)))
	for _, n := range numbers {
		if n >= 1 && int(n) <= len(sources) && (own == nil || sources[n-1].draft == own) {
			cited = append(cited, sources[n-1])
		}
	}
	return cited, len(cited) > 0 && len(cited) == len(numbers)
}

// choices returns the quotes that a model chose, for summary: quotes.
func choices(entries []citing, sources []source, own *draft) []proposal {
	var all citing
	for _, c := range entries {
		all.Sources = append(all.Sources, c.Sources...)
	}
	cited, _ := resolve(all, sources, own)
	var chosen []proposal
	for _, s := range cited {
		chosen = append(chosen, proposal{Sentence: s.line.quote(), cited: []line{s.line}})
	}
	return chosen
}

// oneByOne returns the first sentences of a reply's entries. Models pack a
// paragraph into one entry, where sound sentences could hide a bad one.
func oneByOne(entries []citing, most int) []citing {
	var all []citing
	for _, c := range entries {
		sentences := text.Sentences(tidy(c.Text))
		if n := len(sentences); utf8.RuneCountInString(c.Text) == longestBoundText && !isFinished(c.Text) && n > 0 {
			sentences = sentences[:n-1] // the server broke it off
		}
		if len(sentences) == 0 {
			sentences = []string{""} // which fails, and is replaced
		}
		for _, sentence := range sentences {
			all = append(all, citing{c.Sources, sentence})
		}
	}
	return all[:min(len(all), max(most, 0))]
}

// judge checks one sentence against the lines that it cites.
func (w *writer) judge(c citing, sources []source, own *draft) proposal {
	p := proposal{Sentence: news.Sentence{Text: tidy(c.Text)}}
	cited, sound := resolve(c, sources, own)
	var titles []string
	for _, s := range cited {
		p.cited = append(p.cited, s.line)
		if title := s.draft.title(); title == s.draft.story.Title && !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	if len(p.cited) > mostCitations {
		all, best := p.cited, claim.Support(p.Text, textsOf(p.cited))
		p.cited = nil
		for _, i := range best[:min(len(best), mostCitations)] {
			p.cited = append(p.cited, all[i])
		}
	}

	isSentence := len(text.Terms(p.Text)) >= 2 && utf8.RuneCountInString(p.Text) <= longestSentence
	if !sound || len(p.cited) == 0 || !isSentence || strings.Contains(llm.StripLinks(p.Text), llm.LinkMark) {
		return p
	}

	check := claim.Check
	if p.translated = isTranslation(w.Profile.Language, p.Text, cited[0].draft); p.translated {
		check = claim.CheckTranslated
	}
	// The title often holds the name that the cited lines leave as "it".
	for _, evidence := range [][]string{textsOf(p.cited), append(textsOf(p.cited), titles...)} {
		if check(p.Text, evidence) == nil {
			p.Kind, p.Evidence = news.Written, evidence
			break
		}
	}
	return p
}

// echoes reports whether a sentence is the title again, alone or run into the
// next sentence. Small models do this whatever the prompt says.
func echoes(sentence, title string) bool {
	terms := distinct(text.Terms(title))
	rest, opens := strings.CutPrefix(sentence, title+" ")
	next, _ := utf8.DecodeRuneInString(rest)
	return opens && unicode.IsUpper(next) && len(terms) > 2 || repeatsTitle(distinct(text.Terms(sentence)), terms)
}

var decoration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^| )(?:\[\d+(?:, ?\d+)*\])+|\*\*|^[-*#]+ `)
})

// tidy drops the citation marks and Markdown that models add out of habit.
func tidy(s string) string { return text.Clean(decoration().ReplaceAllString(text.Clean(s), "")) }
