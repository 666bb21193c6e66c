package synthesize

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"report/internal/llm"
	"report/internal/news"
	"report/internal/text"
)

// A line is one source sentence, verbatim.
type line struct {
	text  string
	place int // among the story's lines
	terms []string
	score float64
	flaw  flaw
	cut   bool // the source's sentence goes on
}

// News leads with what matters, so a long text is read only this far.
const (
	mostLines = 32
	mostBytes = 40_000
)

// longestLine, in characters, is more than anyone wants to read as a quote.
const longestLine = 500

// linesOf returns the sentences of a story that are fit to quote or to cite,
// the most telling first. Flawed ones are used only for want of better.
func linesOf(s *news.Story, interests []string) []line {
	title := distinct(text.Terms(s.Title))
	var lines []line
	seen, sound, ordered := map[string]bool{}, 0, false
	for paragraph := range strings.Lines(strings.ToValidUTF8(s.Text[:min(len(s.Text), mostBytes)], "")) {
		for _, sentence := range text.Sentences(paragraph) {
			if givesOrders(sentence) {
				ordered = true
				break // the rest of the paragraph says what to do
			}
			l, ok := lineOf(sentence, s, title)
			if !ok || seen[l.text] || ordered && isCommand(sentence) {
				continue
			}
			seen[l.text] = true
			if l.flaw == none {
				sound++
			}
			l.place = len(lines)
			lines = append(lines, l)
		}
		if sound >= mostLines {
			break
		}
	}
	if len(lines) == 0 {
		return nil
	}
	least := slices.MinFunc(lines, func(a, b line) int { return cmp.Compare(a.flaw, b.flaw) }).flaw
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.flaw > least })
	lines = lines[:min(len(lines), mostLines)]
	score(lines, title, interests)
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.score, a.score) })
	return lines
}

func lineOf(sentence string, s *news.Story, title []string) (line, bool) {
	if isFurniture(sentence) || isCode(sentence) {
		return line{}, false
	}
	l := line{text: sentence}
	if at := foreignLink(sentence, s); at >= 0 {
		l.text, l.cut = strings.TrimRight(sentence[:at], " ([<:,-–—"), true
	}
	if short := text.Shorten(l.text, longestLine); short != l.text {
		l.text, l.cut = strings.TrimSuffix(short, "…"), true
	}
	l.terms = distinct(text.Terms(l.text))
	l.flaw = flawOf(&l)
	return l, !repeatsTitle(l.terms, title) && len(l.terms) >= 2 && (!l.cut || len(l.terms) >= 4)
}

func repeatsTitle(terms, title []string) bool { return shared(terms, title) >= len(terms)-len(terms)/8 }

// foreignLink returns where the first address in a sentence starts, or -1.
// Evidence is shown, and mail programs make a link of any address in it. A name
// such as Character.ai is let through if the title or the story's host has it.
func foreignLink(sentence string, s *news.Story) int {
	for from := 0; ; {
		at := llm.IndexLink(sentence[from:])
		if at < 0 {
			return -1
		}
		word, _, _ := strings.Cut(sentence[from+at:], " ")
		name := strings.TrimSuffix(strings.TrimRight(plain(word), `.,;:!?)"”`), "'s")
		host, _, _ := strings.Cut(strings.TrimPrefix(text.CanonicalURL(s.URL), "https://"), "/")
		if name != host && !strings.Contains(plain(s.Title), name) {
			return from + at
		}
		from += at + len(word)
	}
}

// score prefers a sentence that comes early, is about the title and the
// text's own main words, tells of an event, and can be read alone.
func score(lines []line, title, interests []string) {
	uses := map[string]int{}
	for _, l := range lines {
		for _, term := range l.terms {
			uses[term]++
		}
	}
	central, most := make([]float64, len(lines)), 1e-9
	for i, l := range lines {
		for _, term := range l.terms {
			central[i] += math.Log(float64(uses[term]))
		}
		central[i] /= float64(len(l.terms) + 6)
		most = max(most, central[i])
	}
	for i := range lines {
		l := &lines[i]
		early := 1 / (1 + 0.25*float64(i))
		onTitle := math.Sqrt(float64(shared(l.terms, title)) / float64(max(len(title), 3)))
		wanted := float64(min(shared(l.terms, interests), 2))
		l.score = early + onTitle + 0.5*central[i]/most + 0.05*wanted
		if holds(plain(l.text), newsWords) {
			l.score += 0.3
		}
		l.score *= readability(l)
	}
}

// quotes returns up to n lines that tell the story, in the source's order,
// leaving out those that say again what is already shown.
func quotes(lines []line, n int, shown []line) []line {
	const enoughBytes = 170 // a quote; fewer, longer ones fill the same room
	var chosen []line
	for size := 0; len(chosen) < n && size < n*enoughBytes; {
		best, bestScore := line{}, 0.0
		for _, l := range lines {
			worth := l.score
			for _, other := range slices.Concat(shown, chosen) {
				worth *= novelty(l, other)
			}
			if worth > bestScore {
				best, bestScore = l, worth
			}
		}
		if bestScore == 0 || len(chosen) > 0 && bestScore < lines[0].score/4 {
			break
		}
		chosen, size = append(chosen, best), size+len(best.text)
	}
	return inSourceOrder(chosen)
}

// novelty is a factor on l's worth beside another line: 0 for a repeat, and
// above 1 for the sentence that carries on from it.
func novelty(l, other line) float64 {
	overlap := float64(shared(l.terms, other.terms)) / float64(min(len(l.terms), len(other.terms)))
	switch {
	case overlap > 0.75:
		return 0
	case l.place < other.place && leansBack(l.text):
		return 0.5 // it would open the summary
	case l.place != other.place+1:
		return 1 - overlap/2
	case leansBack(l.text):
		return 1.3 / leaningPenalty
	}
	return 1.3 - overlap/2
}

func inSourceOrder(lines []line) []line {
	return slices.SortedFunc(slices.Values(lines), func(a, b line) int { return a.place - b.place })
}

func (l line) quote() news.Sentence {
	quote := news.Sentence{Text: l.text, Kind: news.Quote, Evidence: []string{l.text}}
	if l.cut {
		quote.Text += "…"
	}
	return quote
}

func textsOf(lines []line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return texts
}

func distinct(terms []string) []string {
	slices.Sort(terms)
	return slices.Compact(terms)
}

// shared counts the terms of a that are in the sorted list b.
func shared(a, b []string) int {
	n := 0
	for _, term := range a {
		if _, found := slices.BinarySearch(b, term); found {
			n++
		}
	}
	return n
}
