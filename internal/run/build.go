package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"report/deliver"
	"report/internal/news"
	"report/internal/store"
	"report/internal/verify"
	"report/synthesize"
)

var errNoSource = errors.New("no source could be read")

// build makes and stores the run's one message: a digest, a note that nothing
// is new, or a notice that nothing could be read.
func (r *run) build(ctx context.Context) (err error) {
	d := r.newDigest(news.KindDigest)
	if r.changes.Sources, err = r.store.Sources(d.Profile); err != nil {
		return err
	}
	switch {
	case r.Profile.Vault != "":
		err = r.fromVault(ctx, d)
	case len(r.Profile.Digests) > 0:
		err = r.fromDigests(ctx, d)
	default:
		err = r.fromWeb(ctx, d)
	}
	if err != nil {
		return err
	}
	r.recordSources(d)

	switch {
	case d.Receipt.Answered() == 0:
		d.Kind = news.KindFailure
		return errors.Join(r.keepNote(ctx, d), noSourceError(d))
	case len(d.Stories) == 0:
		d.Kind = news.KindQuiet
		return r.keepNote(ctx, d)
	case len(r.Profile.Digests) == 0: // a roll-up's stories are written already
		r.synthesize(ctx, d)
	}
	return r.keep(ctx, d, true)
}

func (r *run) newDigest(kind news.Kind) *news.Digest {
	p := r.Profile
	return &news.Digest{
		Version: news.FormatVersion, ID: r.store.Archive.NewID(p.Name, r.started), Kind: kind, Created: r.started,
		Profile: p.Name, Title: p.Title, Timezone: string(p.Timezone), Private: p.Private,
		Receipt: news.Receipt{Offline: r.Offline},
	}
}

// recordSources notes how each source did, and raises those that keep failing.
func (r *run) recordSources(d *news.Digest) {
	for i := range d.Receipt.Sources {
		source := &d.Receipt.Sources[i]
		if !source.OK {
			source.Name, source.Error = r.Profile.Secrets.Redact(source.Name), r.Profile.Secrets.Redact(source.Error)
			r.log.Warn("source failed", "source", source.Name, "error", source.Error)
		}
	}
	if r.Offline {
		return // the cache says nothing of a source's health
	}
	failing := r.changes.Sources.Record(d.Receipt.Sources, r.started)
	for _, source := range failing[:min(len(failing), namedFailures)] {
		r.notify("source "+source.ID, "%s has been failing since %s: %s", source.Name, r.day(source.FailingSince), source.Error)
	}
	if others := len(failing) - namedFailures; others > 0 {
		r.notify("sources", "%d more sources keep failing; `report status` lists them.", others)
	}
}

// namedFailures is how many failed sources a notice or an error names.
const namedFailures = 10

func (r *run) notify(cause, format string, args ...any) {
	r.changes.Notices = append(r.changes.Notices, store.Notice{Cause: cause, Text: fmt.Sprintf(format, args...)})
}

func noSourceError(d *news.Digest) error {
	var causes strings.Builder
	for _, source := range d.Receipt.Sources[:min(len(d.Receipt.Sources), namedFailures)] {
		fmt.Fprintf(&causes, "\n  %s: %s", source.Name, source.Error)
	}
	if others := len(d.Receipt.Sources) - namedFailures; others > 0 {
		fmt.Fprintf(&causes, "\n  and %d more", others)
	}
	return fmt.Errorf("%w for %s:%s", errNoSource, d.Profile, causes.String())
}

func (r *run) synthesize(ctx context.Context, d *news.Digest) {
	defer r.step("write")()
	if !r.DryRun {
		if err := r.store.SaveInput(*d); err != nil {
			r.log.Warn("the input for compare was not kept", "error", err.Error())
		}
	}
	synthesize.Write(ctx, synthesize.Job{Profile: r.Profile, Client: r.writer(d)}, d)
}

// keepNote stores a message that has no stories, unless the reader has had
// their one for the day.
func (r *run) keepNote(ctx context.Context, d *news.Digest) error {
	today, err := r.store.KindsOn(d.Profile, r.started)
	if err != nil {
		return err
	}
	due := !slices.Contains(today, d.Kind)
	if d.Kind == news.KindQuiet {
		due = due && !r.delivered && !slices.Contains(today, news.KindDigest)
	}
	return r.keep(ctx, d, due)
}

// keep finishes a message, and stores the build: with the message if it is
// due. From then on its stories are reserved, and a crash loses nothing.
func (r *run) keep(ctx context.Context, d *news.Digest, due bool) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return fmt.Errorf("stopped (%w) before anything was stored; the next run starts over", context.Cause(ctx))
	}
	defer r.step("store")()
	waiting, err := r.store.Notices(d.Profile)
	if err != nil {
		return err
	}
	if d.Kind != news.KindWriting {
		for _, notice := range slices.Concat(waiting, r.changes.Notices) {
			d.Notices = append(d.Notices, notice.Text)
		}
	}
	if d.Kind == news.KindFailure && due {
		// In case this message cannot arrive either, the next one says so.
		r.notify("no source", "On %s no source could be read, and the notice of that could not be delivered.", r.day(r.started))
	}
	r.finish(d)
	r.Digest = d
	if r.DryRun {
		return nil
	}
	if due {
		r.changes.Digest, r.changes.Markdown = d, deliver.Render(d, "markdown")
		r.changes.Deliver = len(r.Profile.Deliver) > 0
	}
	if err := r.store.Save(r.changes); err != nil {
		r.Digest = nil
		return err
	}
	r.log.Info("built", "kind", d.Kind, "stored", due, "digest", d.ID, "stories", len(d.Stories), "answered", d.Receipt.Answered(),
		"sources", len(d.Receipt.Sources), "model", d.Receipt.Model, "cost", d.Receipt.Cost, "notes", d.Receipt.Notes)
	return nil
}

// finish completes the receipt and seals the digest.
func (r *run) finish(d *news.Digest) {
	redact := r.Profile.Secrets.Redact
	d.Receipt.Calls, d.Receipt.Cost = r.budget.Calls()
	for i := range d.Receipt.Calls {
		d.Receipt.Calls[i].Error = redact(d.Receipt.Calls[i].Error)
	}
	for _, texts := range [][]string{d.Notices, d.Receipt.Notes} {
		for i := range texts {
			texts[i] = redact(texts[i])
		}
	}
	// Readers of the JSON get empty lists, never null.
	d.Stories, d.Receipt.Sources = orEmpty(d.Stories), orEmpty(d.Receipt.Sources)
	for _, stories := range [][]news.Story{d.Stories, d.More} {
		for i := range stories {
			s := &stories[i]
			s.Sentences, s.Also, s.Basis = orEmpty(s.Sentences), orEmpty(s.Also), cmp.Or(s.Basis, news.OnTitle)
		}
	}
	verify.Seal(d)
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func note(d *news.Digest, format string, args ...any) {
	d.Receipt.Notes = append(d.Receipt.Notes, fmt.Sprintf(format, args...))
}
