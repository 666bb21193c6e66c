package run

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"report/deliver"
	"report/fetch"
	"report/internal/files"
	"report/internal/news"
)

// alertRoutes are the destinations that can carry an alert, likeliest read first.
var alertRoutes = []string{"email", "telegram", "webhook", "folder", "notion", "feishu"}

// alert tells the reader that a run failed, through the first destination that
// works, at most once a day for one cause. It needs no database, which may be
// the cause: a file in the state folder, or else the cache, marks it as sent.
func (r *run) alert(ctx context.Context, message string) {
	if r.DryRun || r.Attended || r.Command == Build || r.Command == write {
		return
	}
	// Ports, times and counts change while the cause stays.
	cause := regexp.MustCompile(`\d+`).ReplaceAllString(message, "")
	id := fmt.Sprintf("%s-alert-%x", r.started.Format("20060102"), uint64(news.KeyOf(r.Profile.Name, cause)))
	marks := []string{filepath.Join(r.Dirs.State, "alerts", id), filepath.Join(r.Dirs.Cache, "alerts", id)}
	if slices.ContainsFunc(marks, func(path string) bool { _, err := os.Stat(path); return err == nil }) {
		return
	}
	p := r.Profile
	d := &news.Digest{
		Version: news.FormatVersion, ID: id, Kind: news.KindFailure, Created: r.started, Timezone: string(p.Timezone),
		Profile: cmp.Or(p.Name, "report"), Title: cmp.Or(p.Title, "report"), Private: p.Private, Notices: strings.Split(message, "\n"),
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	job := r.deliveryJob()
	job.Attempt.Save = func(string) error { return nil }
	for _, route := range alertRoutes {
		setUp := slices.Contains(p.Deliver, route) || route == "email" && p.Email.Host != "" && len(p.Deliver) > 0
		if !setUp || r.failed[route] != nil || !r.canReach(route) {
			continue
		}
		err := deliver.Send(ctx, job, route, d)
		r.log.Info("alert", "destination", route, "error", r.describe(err))
		if err == nil {
			_ = slices.ContainsFunc(marks, func(path string) bool { return files.Write(path, nil) == nil })
			return
		}
	}
}

// ping tells an outside monitor of a start, a success or a failure, since a
// dead host cannot mail. It never fails a run.
func (r *run) ping(ctx context.Context, event, body string) {
	if r.Profile.PingURL == "" || r.DryRun || r.Offline || r.Command == write {
		return
	}
	if r.Profile.Private {
		body = "" // an error may name a note
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if err := r.post(ctx, event, body); err != nil {
		r.log.Warn("ping failed", "event", event, "error", err.Error())
		r.Warnings = append(r.Warnings, "The monitor at ping_url was not reached: "+r.describe(err))
	}
}

func (r *run) post(ctx context.Context, event, body string) error {
	address, err := r.Profile.Secrets.Reveal(r.Profile.PingURL)
	if err != nil {
		return err
	}
	target, err := url.Parse(address)
	if err != nil {
		return err
	}
	if event != "" {
		target = target.JoinPath(event)
	}
	r.Profile.Secrets.Hide(target.String())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), strings.NewReader(body))
	if err != nil {
		return err
	}
	response, err := fetch.ServiceClient().Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("it answered with status %d", response.StatusCode)
	}
	return nil
}
