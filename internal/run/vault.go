package run

import (
	"context"
	"slices"

	"report/internal/news"
	"report/internal/store"
	"report/internal/vault"
)

// The vault as the last report knew it, and as it was before the reports that
// may yet be given up.
const (
	vaultMemory          = "vault"
	vaultMemoryDelivered = "vault, as last delivered"
)

// fromVault fills a digest with the report on an Obsidian vault.
func (r *run) fromVault(ctx context.Context, d *news.Digest) error {
	defer r.step("vault")()
	released, err := r.takeReleased()
	if err != nil {
		return err
	}
	key := vaultMemory
	if released {
		key = vaultMemoryDelivered
	}
	options := vault.Options{Profile: r.Profile, Now: r.started, CacheDir: r.Dirs.Cache}
	if options.Memory, err = r.store.Memory(d.Profile).Value(key); err != nil {
		return err
	}
	unsent, err := r.store.Unsent(d.Profile)
	if err != nil {
		return err
	}
	if model := r.openMeaning(ctx, d); model != nil {
		defer model.Close()
		options.Meaning = model
	}
	report, err := vault.Report(ctx, options)
	if err != nil {
		d.Receipt.Sources = []news.Outcome{{ID: "vault", Name: "The vault", Error: err.Error()}}
		delete(r.changes.Memory, store.Released)
		return nil
	}
	d.Stories, d.Receipt.Sources = report.Stories, []news.Outcome{report.Outcome}
	d.Receipt.Notes = append(d.Receipt.Notes, report.Notes...)
	r.changes.Memory[vaultMemory] = report.Memory
	if len(d.Stories) > 0 && !slices.ContainsFunc(unsent, func(u store.Unsent) bool { return u.Kind == news.KindDigest && !u.Reached }) {
		r.changes.Memory[vaultMemoryDelivered] = options.Memory
	}
	return nil
}
