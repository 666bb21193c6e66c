package run

import (
	"context"
	"slices"
	"time"

	"report/fetch"
	"report/internal/feedback"
	"report/internal/news"
	"report/internal/preferences"
	"report/internal/store"
	"report/rank"
)

// fromWeb fills a digest with stories from feeds and communities.
func (r *run) fromWeb(ctx context.Context, d *news.Digest) error {
	fetcher := fetch.New(fetch.Options{
		Profile: r.Profile, CacheDir: r.Dirs.Cache, Offline: r.Offline, Now: r.Now,
		Progress: func(done, total int) { r.Progress("Reading sources", int64(done), int64(total)) },
	})
	defer fetcher.Close()

	listings := r.fetch(ctx, fetcher, d)
	ranked, err := r.rank(ctx, listings, d)
	if err != nil {
		return err
	}
	if ranked.New {
		r.choose(ctx, fetcher, ranked, d)
	}
	r.keepCandidates(ranked, d)
	return nil
}

func (r *run) fetch(ctx context.Context, fetcher *fetch.Fetcher, d *news.Digest) []news.Listing {
	defer r.step("fetch")()
	ctx, cancel := r.within(ctx, 0.4)
	defer cancel()
	mailbox := make(chan error, 1)
	go func() { mailbox <- r.applyFeedback(ctx) }()
	listings := fetcher.Sources(ctx)
	if err := <-mailbox; err != nil {
		note(d, "The more and less messages could not be read: %v.", err)
	}
	return listings
}

func (r *run) applyFeedback(ctx context.Context) error {
	if r.DryRun || r.Offline {
		return nil
	}
	applied, err := feedback.Apply(ctx, r.Profile, r.Dirs, r.store.Memory(r.Profile.Name), r.log)
	if applied > 0 {
		r.log.Info("feedback applied", "marks", applied)
	}
	return err
}

// recentDays is how far back a story is compared with those delivered.
const recentDays = 14

// A ranking is the rank stage's result, with what the later steps need of its input.
type ranking struct {
	rank.Result
	recent   []*news.Digest
	newItems bool
}

// rank orders the items that the profile has not shown. With nothing new
// there can be no digest, so it ranks only if asked for the candidates.
func (r *run) rank(ctx context.Context, listings []news.Listing, d *news.Digest) (ranked ranking, err error) {
	defer r.step("rank")()
	for _, listing := range listings {
		d.Receipt.Sources = append(d.Receipt.Sources, listing.Outcome)
	}
	if d.Receipt.Answered() == 0 {
		return ranked, nil
	}
	in := rank.Input{Profile: r.Profile, Now: r.started}
	if len(r.Profile.Digests) > 0 {
		ageless := *r.Profile // a roll-up's window is the age of the digests, not of their stories
		ageless.MaxAge, in.Profile = 0, &ageless
	}
	remembered := time.Duration(max(r.Profile.Keep, r.Profile.MaxAge))
	if r.Profile.Keep == 0 {
		remembered = forever
	}
	in.Items = r.changes.Sources.Recognize(listings, r.started.UTC(), r.started.Add(-remembered))
	released, err := r.takeReleased()
	ranked.newItems = released || slices.ContainsFunc(in.Items, func(it news.Item) bool { return it.New })
	if err != nil || !ranked.newItems && !r.Job.Candidates {
		return ranked, err
	}

	keys := make([]news.Key, 0, 2*len(in.Items))
	for i := range in.Items {
		keys = append(keys, in.Items[i].Key, in.Items[i].GUID)
	}
	if in.Shown, err = r.store.Shown(d.Profile, keys); err != nil {
		return ranked, err
	}
	if in.Marks, err = preferences.Load(r.Dirs, d.Profile); err != nil {
		return ranked, err
	}
	if in.Recent, err = r.store.Recent(r.started.AddDate(0, 0, -recentDays), d.Profile); err != nil {
		note(d, "An earlier digest could not be compared with: %v.", err)
	}
	if model := r.openMeaning(ctx, d); model != nil {
		defer model.Close()
		in.Meaning = model
	}
	ctx, cancel := r.within(ctx, 0.4)
	defer cancel()
	ranked.Result, ranked.recent = rank.Rank(ctx, in), in.Recent
	ranked.New = ranked.New || released
	d.Receipt.Ranking, d.Receipt.Notes = ranked.Method, append(d.Receipt.Notes, ranked.Notes...)
	return ranked, nil
}

// takeReleased reports whether a digest was given up since the last build.
// Its stories are then news again, even if nothing else is.
func (r *run) takeReleased() (bool, error) {
	id, err := r.store.Memory(r.Profile.Name).Value(store.Released)
	if len(id) > 0 {
		r.changes.Memory[store.Released] = nil
	}
	return len(id) > 0, err
}

// keepCandidates records what became of every item, for `report why`.
func (r *run) keepCandidates(ranked ranking, d *news.Digest) {
	verdicts := map[news.Key]string{}
	for _, story := range d.Stories {
		verdicts[story.Key] = news.VerdictShown
	}
	for _, story := range d.More {
		verdicts[story.Key] = `listed under "Also worth a look"`
	}
	ranked.overrule(verdicts)
	r.Result.Candidates = ranked.Candidates
	if r.DryRun || !ranked.newItems {
		return
	}
	kept := store.Ranking{At: r.started, Candidates: ranked.Candidates}
	if len(d.Stories) > 0 {
		kept.Digest = d.ID
	}
	if err := r.store.SaveCandidates(d.Profile, r.id, kept); err != nil {
		r.log.Warn("the ranking was not kept", "error", err.Error())
	}
}

// overrule gives each verdict to the best candidate with its key; copies of an
// item from other sources keep the verdict that they were merged.
func (ranked ranking) overrule(verdicts map[news.Key]string) {
	for i := 0; i < len(ranked.Candidates) && len(verdicts) > 0; i++ {
		candidate := &ranked.Candidates[i]
		if verdict, ok := verdicts[candidate.Key]; ok {
			candidate.Verdict = verdict
			delete(verdicts, candidate.Key)
		}
	}
}
