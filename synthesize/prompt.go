package synthesize

import (
	_ "embed"
	"fmt"
	"sort"
	"strings"
	"sync"
	"text/template"

	"report/internal/config"
	"report/internal/llm"
	"report/internal/text"
)

//go:embed prompts/write.txt
var writePrompt string

var writeTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("write").Parse(writePrompt))
})

// A task is what one call asks for.
type task struct {
	Chooses, Deep, Themes, Overview   bool
	Language, Interests, Instructions string
}

const (
	fewestForOverview = 3 // stories; with fewer, an overview saves the reader no time
	overviewSentences = 2
)

func (w *writer) task(batch []*draft) task {
	p := w.Profile
	t := task{
		Chooses: p.Summary == config.SummaryQuotes, Deep: p.Depth == config.Deep,
		Language: forModel(p.Language), Interests: text.Shorten(forModel(p.Interests), 400), Instructions: forModel(p.Instructions),
	}
	t.Themes = t.Deep && !t.Chooses
	t.Overview = !t.Chooses && len(batch) >= fewestForOverview && batch[0] == w.drafts[0] && len(w.digest.Overview) == 0
	return t
}

func forModel(s string) string { return llm.StripLinks(text.Clean(s)) }

// request numbers the stories of a batch, and their lines, from 1.
func (w *writer) request(batch []*draft) llm.Request {
	t := w.task(batch)
	var system, user strings.Builder
	_ = writeTemplate().Execute(&system, t) // a Builder cannot fail
	number := 0
	for i, d := range batch {
		fmt.Fprintf(&user, "Story %d: %s\n", i+1, d.title())
		for _, l := range inSourceOrder(d.offered) {
			number++
			fmt.Fprintf(&user, "[%d] %s\n", number, forModel(l.text))
		}
		user.WriteString("\n")
	}
	const overviewTokens = 200
	return llm.Request{
		Purpose: "write", System: system.String(), User: strings.TrimSpace(user.String()),
		Schema: w.schema(t, batch), MaxTokens: overviewTokens + len(batch)*w.replyTokens,
	}
}

// title is the story's title as a model sees it.
func (d *draft) title() string {
	if givesOrders(d.story.Title) {
		return ""
	}
	return text.Shorten(forModel(d.story.Title), 200)
}

// offer chooses each story's best lines, within an even share of one prompt.
// So many stories that the shares would be useless take more calls.
func (w *writer) offer() {
	const smallestShare, numberTokens = 120, 5
	room := w.promptTokens - w.request(w.drafts).Tokens()
	share := min(max(room/len(w.drafts), smallestShare), w.storyTokens)
	for _, d := range w.drafts {
		left := share
		for _, l := range d.lines {
			if size := llm.Tokens(l.text) + numberTokens + 1; size <= left || len(d.offered) == 0 {
				d.offered, left = append(d.offered, l), left-size
			}
		}
	}
}

// batches splits the stories into calls that are within a model's limits.
func (w *writer) batches(drafts []*draft, limits llm.Limits) [][]*draft {
	fits := func(batch []*draft) bool {
		r := w.request(batch)
		return limits.Fits(r) && r.Tokens() <= w.promptTokens
	}
	for i, d := range drafts {
		for len(d.offered) > 1 && !fits(drafts[i:i+1]) {
			d.offered = d.offered[:len(d.offered)-1]
			w.note("The model's context of %d tokens is small, so it was shown fewer sentences of each story.", limits.Context)
		}
	}
	return split(drafts, fits)
}

// split cuts a list into the longest runs that fit. A run has at least one.
func split[T any](list []T, fits func([]T) bool) [][]T {
	var runs [][]T
	for len(list) > 0 {
		n := max(1, sort.Search(len(list), func(i int) bool { return !fits(list[:i+1]) }))
		runs, list = append(runs, list[:n]), list[n:]
	}
	return runs
}
