package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"report/deliver"
	"report/fetch"
	"report/internal/archive"
	"report/internal/config"
	"report/internal/feedback"
	"report/internal/news"
	"report/internal/store"
	"report/profiles"
)

// giveUpAfter is how long a delivery is tried.
const giveUpAfter = 3 * 24 * time.Hour

// sendLeftovers finishes the digests that earlier runs left unsent. A run has
// done its job once it has sent today's, or if today's still reaches no one.
func (r *run) sendLeftovers(ctx context.Context) (finishedToday bool, err error) {
	unsent, err := r.store.Unsent(r.Profile.Name)
	for _, u := range unsent {
		if u.Kind == news.KindQuiet || u.Kind == news.KindFailure {
			continue // the build will tell whether these still hold
		}
		arrived, sendErr := r.sendStored(ctx, u)
		err = errors.Join(err, sendErr)
		if u.Kind == news.KindDigest && r.day(u.Created) == r.day(r.started) && (arrived || !u.Reached && sendErr != nil) {
			finishedToday = true
		}
	}
	return finishedToday, err
}

// sendUnsent sends every stored message that this run has not tried yet.
func (r *run) sendUnsent(ctx context.Context) error {
	unsent, err := r.store.Unsent(r.Profile.Name)
	for _, u := range unsent {
		switch {
		case r.tried[u.ID]:
		case r.isOutdated(u):
			err = errors.Join(err, r.store.Finish(u.ID))
		default:
			_, sendErr := r.sendStored(ctx, u)
			err = errors.Join(err, sendErr)
		}
	}
	return err
}

// isOutdated reports whether this run's build has found otherwise than an
// unsent note or notice says.
func (r *run) isOutdated(u store.Unsent) bool {
	return r.Command == Main && (u.Kind == news.KindQuiet || u.Kind == news.KindFailure) &&
		(r.Digest.Kind != u.Kind || r.day(u.Created) != r.day(r.started))
}

// sendBuilt is `report send`.
func (r *run) sendBuilt(ctx context.Context) error {
	name := r.Profile.Name
	if len(r.Profile.Deliver) == 0 {
		return profiles.Problems{fmt.Sprintf("%s has nowhere to send to. Set up email with `report init`, or name destinations under deliver", name)}
	}
	if r.Again {
		if latest, err := r.store.Latest(name); err != nil {
			return err
		} else if latest == "" {
			return fmt.Errorf("%s has no digest to send again; run `report build --profile %[1]s` first", name)
		} else if err := r.store.Resend(latest, deliver.Destinations(r.Profile)); err != nil {
			return err
		}
	}
	unsent, err := r.store.Unsent(name)
	if err != nil {
		return err
	} else if len(unsent) > 0 {
		return r.sendUnsent(ctx)
	}
	runs, err := r.store.RunsBefore(name, r.id)
	if err != nil {
		return err
	}
	runs = slices.DeleteFunc(runs, func(run store.Run) bool { return run.Command == string(write) })
	last := slices.IndexFunc(runs, func(run store.Run) bool { return run.Command != string(Send) })
	if last < 0 {
		return fmt.Errorf("nothing to send: no build of %s has ever run. Run `report build --profile %[1]s` first", name)
	}
	build, outcome := runs[last], ""
	switch {
	case build.Finished.IsZero():
		outcome = ", and did not finish"
	case build.Error != "":
		outcome = ", and failed: " + build.Error
	case last == 0 && build.Command == string(Build):
		return nil // it found nothing that the reader has not been told
	}
	return fmt.Errorf("nothing to send: there has been no good build of %s since the last delivery. The last build ran at %s%s. Run `report build --profile %[1]s`, or `report send --again`",
		name, build.Started.In(r.started.Location()).Format("2006-01-02 15:04 MST"), outcome)
}

func (r *run) sendStored(ctx context.Context, u store.Unsent) (arrived bool, err error) {
	r.tried[u.ID] = true
	if r.started.Sub(u.Created) > giveUpAfter && !r.Again {
		return false, r.giveUp(u)
	}
	d, err := archive.Read(r.store.Archive.Path(r.Profile.Name, u.ID))
	if err != nil {
		return false, fmt.Errorf("the digest %s cannot be sent: %w", u.ID, err)
	}
	r.Digest = cmp.Or(r.Digest, d)
	return r.send(ctx, d)
}

func (r *run) giveUp(u store.Unsent) error {
	if u.Kind == news.KindQuiet || u.Kind == news.KindFailure {
		return r.store.Finish(u.ID)
	}
	text := fmt.Sprintf("The digest of %s was still unsent after three days, and has been given up (%s). `report show %s` prints it.",
		r.day(u.Created), cmp.Or(u.Error, "no run got to send it"), u.ID)
	if !u.Reached && u.Kind == news.KindDigest {
		text += " Its stories compete again."
	}
	return errors.Join(errors.New(text), r.store.GiveUp(r.Profile.Name, u, store.Notice{Cause: "gave up " + u.ID, Text: text}))
}

// send delivers a stored digest to every destination that lacks it, side by
// side, so that a slow one holds back no other.
func (r *run) send(ctx context.Context, d *news.Digest) (arrived bool, err error) {
	defer r.step("deliver")()
	var mu sync.Mutex
	var group sync.WaitGroup
	complete := true
	for _, destination := range deliver.Destinations(r.Profile) {
		delivery, readErr := r.store.Delivery(d.ID, destination)
		if readErr != nil {
			group.Wait()
			return arrived, readErr
		}
		if delivery.Sent {
			continue
		}
		group.Go(func() {
			sendErr := r.attempt(ctx, d, &delivery)
			mu.Lock()
			defer mu.Unlock()
			arrived, complete = arrived || delivery.Sent, complete && delivery.Sent
			if errors.Is(sendErr, errOffline) {
				r.Warnings = append(r.Warnings, fmt.Sprintf("Not sent to %s while offline; `report send --profile %s` sends it.", destination, d.Profile))
			} else if sendErr != nil {
				r.failed[destination], err = sendErr, errors.Join(err, fmt.Errorf("%s: %w", destination, sendErr))
			}
		})
	}
	group.Wait()
	r.delivered = r.delivered || arrived
	if complete {
		err = errors.Join(err, r.store.Finish(d.ID))
	}
	return arrived, err
}

var errOffline = errors.New("offline")

// attempt tries one destination. It is marked uncertain first, so that after a
// crash the next run knows that the message may have landed.
func (r *run) attempt(ctx context.Context, d *news.Digest, delivery *store.Delivery) error {
	if !r.canReach(delivery.Destination) {
		return errOffline
	}
	job := r.deliveryJob()
	job.Attempt = deliver.Attempt{Uncertain: delivery.Uncertain, Resend: delivery.Resend, Checkpoint: delivery.Checkpoint,
		Save: func(checkpoint string) error {
			delivery.Checkpoint, delivery.Reached = checkpoint, delivery.Reached || deliver.Reached(checkpoint)
			return r.store.SaveDelivery(*delivery)
		}}
	var err error
	if job.Feedback, err = feedback.Links(r.Profile, r.Dirs, d); err != nil {
		r.log.Warn("the mail has no more and less links", "error", err.Error())
	}
	delivery.Uncertain = true
	if err := r.store.SaveDelivery(*delivery); err != nil {
		return err
	}

	err = deliver.Send(ctx, job, delivery.Destination, d)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("stopped (%w); the next run finishes the delivery: %w", context.Cause(ctx), err)
	}
	delivery.Sent, delivery.Error = err == nil || errors.Is(err, deliver.ErrPartial), r.describe(err)
	delivery.Uncertain = job.Attempt.Uncertain || errors.Is(err, deliver.ErrUncertain)
	r.log.Info("delivery", "digest", d.ID, "destination", delivery.Destination, "sent", delivery.Sent, "error", delivery.Error)
	notice := store.Notice{Cause: "destination " + delivery.Destination}
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		notice.Text = fmt.Sprintf("On %s, delivery to %s failed: %s", r.day(r.started), delivery.Destination, delivery.Error)
	}
	return errors.Join(err, r.store.SaveDelivery(*delivery), r.store.SetNotice(d.Profile, notice))
}

func (r *run) deliveryJob() deliver.Job {
	job := deliver.Job{Profile: r.Profile, HTTP: fetch.ServiceClient(), Archive: archive.Archive(r.Dirs.Digests()), CacheDir: r.Dirs.Cache}
	if r.budget != nil && !r.Offline {
		job.Client = r.client()
	}
	return job
}

func (r *run) canReach(destination string) bool {
	return !r.Offline || destination == "folder" || destination == "atom" || destination == "email" && config.IsLoopback(r.Profile.Email.Host)
}

// day names a day as the reader knows it.
func (r *run) day(t time.Time) string { return t.In(r.started.Location()).Format("2 Jan 2006") }
