// Package synthesize gives each story of a digest its sentences. Code numbers
// the story's best source sentences, a model writes from those and cites them,
// and code checks each sentence against what it cites. Whatever fails, or
// goes unwritten, is told in the source's own words.
package synthesize

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"report/internal/config"
	"report/internal/llm"
	"report/internal/news"
	"report/internal/text"
)

// A Job says how a digest is to be written.
type Job struct {
	Profile *config.Profile
	Client  *llm.Client // nil for quotes only
}

// A depth sets how much is read and written.
type depth struct {
	sentences, quotes int // the most in one story
	promptTokens      int // the most in one call
	storyTokens       int // the most of one story's text
	replyTokens       int // allowed for one story
}

var (
	brief = depth{sentences: 2, quotes: 2, promptTokens: 10_000, storyTokens: 700, replyTokens: 140}
	deep  = depth{sentences: 6, quotes: 4, promptTokens: 20_000, storyTokens: 1600, replyTokens: 400}
)

// A draft is a story on its way to a summary.
type draft struct {
	story    *news.Story
	lines    []line // the most telling first
	offered  []line // what the model is shown of them
	proposed []proposal
	theme    string
}

// A writer holds the state of one Write.
type writer struct {
	Job
	depth
	digest   *news.Digest
	drafts   []*draft
	overview []proposal
	models   []string // that answered
	bound    bool     // the server enforces every rule of a schema
}

// Write fills in the sentences of the stories that have none, their themes,
// the overview, and the receipt's model, sentence counts and notes. It cannot
// fail: with no answer from a model, the stories get quotes and a note says why.
func Write(ctx context.Context, job Job, d *news.Digest) {
	w := &writer{Job: job, depth: brief, digest: d}
	if job.Profile.Depth == config.Deep {
		w.depth = deep
	}
	interests := distinct(text.Terms(job.Profile.Interests + " " + strings.Join(job.Profile.Keywords, " ")))
	for i := range d.Stories {
		s := &d.Stories[i]
		if s.Basis == news.OnTitle || len(s.Sentences) > 0 {
			continue
		}
		if lines := linesOf(s, interests); len(lines) > 0 {
			w.drafts = append(w.drafts, &draft{story: s, lines: lines})
		} else {
			s.Basis = news.OnTitle // its text says nothing more
		}
	}

	if job.Client != nil && len(w.drafts) > 0 {
		ctx, cancel := leavingTimeToSend(ctx)
		defer cancel()
		w.askModels(ctx)
		w.askCheckModel(ctx)
	}
	w.assemble()
	w.groupByTheme()
	d.Receipt.Model = strings.Join(w.models, ", ")
}

// leavingTimeToSend ends early enough for the digest to be stored and sent.
func leavingTimeToSend(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return ctx, func() {}
	}
	return context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/3, 3*time.Minute)))
}

// askModels gives each model in turn the stories that are still unwritten.
func (w *writer) askModels(ctx context.Context) {
	if err := w.Client.Ready(); err != nil {
		w.note("The summaries are quotes, because %v.", err)
		return
	}
	w.bound = w.Client.EnforcesSchemas(ctx)
	w.offer()
	pending := w.drafts
	for _, model := range w.Client.Models() {
		var err error
		if pending, err = w.askModel(ctx, model, pending); err == nil {
			break
		}
		if errors.Is(err, news.ErrOverBudget) {
			w.note("No call was made to %v.", err)
		} else {
			w.note("No usable answer from %v.", err)
		}
		if errors.Is(err, llm.ErrKey) || ctx.Err() != nil {
			break
		}
	}
	switch n := len(unwritten(w.drafts)); {
	case len(w.models) == 0:
		w.note("The summaries are quotes, because no model answered.")
	case n > 0:
		w.note("The model wrote nothing for %d of %d stories, which have quotes instead.", n, len(w.drafts))
	}
}

// askModel asks about the stories in as few calls as the model's limits allow.
// When a call fails, it returns the stories that are left.
func (w *writer) askModel(ctx context.Context, model string, drafts []*draft) ([]*draft, error) {
	queue := w.batches(drafts, w.Client.Limits(ctx, model))
	for askedAgain := false; len(queue) > 0; {
		batch := queue[0]
		queue = queue[1:]
		request := w.request(batch)
		request.Models = []string{model}
		reply, err := w.Client.Ask(ctx, request)
		if half := len(batch) / 2; errors.Is(err, llm.ErrTooLong) && half > 0 {
			queue = slices.Insert(queue, 0, batch[:half], batch[half:])
			continue
		}
		if reply.Cut {
			w.note("A reply of %s was cut off at its token limit; only whole sentences were kept.", model)
		}
		if err == nil && !w.read(reply, batch) {
			err = fmt.Errorf("%s: its reply held no summaries in the form that was asked for", model)
		}
		if err != nil {
			return unwritten(drafts), err
		}
		if !slices.Contains(w.models, reply.Model) {
			w.models = append(w.models, reply.Model)
		}
		if rest := unwritten(batch); reply.Cut && len(rest) > 0 && !askedAgain {
			queue, askedAgain = append(queue, rest), true
		}
	}
	return nil, nil
}

func unwritten(drafts []*draft) []*draft {
	return slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return len(d.proposed) > 0 })
}

// note adds a sentence to the receipt, once.
func (w *writer) note(format string, args ...any) {
	note, notes := w.Profile.Secrets.Redact(fmt.Sprintf(format, args...)), &w.digest.Receipt.Notes
	if !slices.Contains(*notes, note) {
		*notes = append(*notes, note)
	}
}
