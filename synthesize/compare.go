package synthesize

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"report/internal/config"
	"report/internal/llm"
	"report/internal/news"
)

// A Ledger is a budget that lists what it has paid for.
type Ledger interface {
	news.Budget
	Calls() (calls []news.Call, cost float64)
}

// Compare has each model write the same input, alone and with no check model,
// and prints how they did. The options' Budget is the ledger, so all of it
// counts as one run. It fails if no model answers.
func Compare(ctx context.Context, out io.Writer, o llm.Options, ledger Ledger, input *news.Digest, models []string) error {
	o.Budget = ledger
	if err := MayCompare(o, input, models); err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MODEL\tPASSED\tSHARE\tTOKENS IN\tTOKENS OUT\tCOST\tTIME")
	var notes []string
	answered, profile := false, *o.Profile
	for _, model := range models {
		profile.Model, profile.FallbackModels, profile.CheckModel, profile.Summary = model, nil, "", config.SummaryWritten
		o.Profile = &profile
		d := news.Digest{Stories: slices.Clone(input.Stories)}
		earlier, spent := ledger.Calls()
		began := time.Now()
		Write(ctx, Job{&profile, llm.New(o)}, &d)

		calls, cost := ledger.Calls()
		var in, written int
		for _, call := range calls[len(earlier):] {
			in, written = in+call.InputTokens, written+call.OutputTokens
		}
		passed, share := "no answer", "-"
		if r := d.Receipt; r.Model != "" {
			all := r.SentencesWritten + r.SentencesReplaced
			answered, passed, share = true, fmt.Sprintf("%d of %d", r.SentencesWritten, all), fmt.Sprintf("%d%%", 100*r.SentencesWritten/max(all, 1))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t$%.4f\t%.1fs\n", model, passed, share, in, written, cost-spent, time.Since(began).Seconds())
		for _, note := range d.Receipt.Notes {
			notes = append(notes, model+": "+note)
		}
	}
	if len(notes) > 0 {
		fmt.Fprintf(table, "\n%s\n", strings.Join(notes, "\n"))
	}
	if err := table.Flush(); err != nil || answered {
		return err
	}
	return errors.New("no model answered")
}

// MayCompare says why an input cannot be replayed to the models. Private text
// goes only where its profile sends it: to the models that it names, or to
// others on the local server that runs those.
func MayCompare(o llm.Options, input *news.Digest, models []string) error {
	p, client := o.Profile, llm.New(o)
	if !slices.ContainsFunc(input.Stories, func(s news.Story) bool { return s.Text != "" && len(s.Sentences) == 0 }) {
		return fmt.Errorf("the latest digest of %s has no text to write from; try after its next run", p.Name)
	}
	if !input.Private && !p.Private {
		return nil
	}
	if !p.Private || p.Model == "" {
		return fmt.Errorf("the latest digest of %s is private, and the profile names no model for it; set model and llm.base_url in the profile", p.Name)
	}
	for _, model := range models {
		if !client.Local() && !slices.Contains(client.Models(), model) {
			return fmt.Errorf("%s is private and does not name %s; add it to the profile's fallback_models to allow it", p.Name, model)
		}
	}
	return nil
}
