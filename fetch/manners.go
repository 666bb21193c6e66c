package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	requestsPerHost = 4
	retriesPerHost  = 4
	retryDelay      = 300 * time.Millisecond

	shortPause   = 5 * time.Second // is waited out; a longer one fails the source
	longestPause = 48 * time.Hour
)

// A host is one server, as this run has found it.
type host struct {
	slots
	retries, timeouts, timeoutsInARow atomic.Int32
}

func (c *client) host(u *url.URL) *host {
	h, _ := c.hosts.LoadOrStore(strings.ToLower(u.Host), &host{slots: make(slots, requestsPerHost)})
	return h.(*host)
}

// patience returns the time that the host's next request gets. After a
// time-out it is short, in case only that address hangs, and after two more
// rounds of them the host is given up, however many feeds it has.
func (h *host) patience(usual time.Duration) (time.Duration, error) {
	switch inARow := h.timeoutsInARow.Load(); {
	case inARow > 2*requestsPerHost:
		return 0, errors.New("not tried, because other requests to its host timed out; it is tried again next run")
	case inARow > 0 || h.timeouts.Load() >= requestsPerHost:
		return usual / 8, nil
	}
	return usual, nil
}

func (h *host) note(timedOut bool) {
	if timedOut {
		h.timeouts.Add(1)
		h.timeoutsInARow.Add(1)
	} else {
		h.timeoutsInARow.Store(0)
	}
}

func (h *host) mayRetry() bool { return h.retries.Add(1) <= retriesPerHost }

// mayPass reports whether a second try could go better.
func mayPass(err error) bool {
	if refusal, ok := errors.AsType[*statusError](err); ok {
		if refusal.wait > 0 {
			return refusal.wait <= shortPause
		}
		return refusal.status >= http.StatusInternalServerError && !refusal.isBotWall()
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) ||
		strings.Contains(err.Error(), "putIdleConn") // net/http closed a good connection to make room
}

// askedWait returns how long the server asks to be left alone.
func askedWait(r *reply, api bool, now time.Time) time.Duration {
	header := func(name string) string { return cmp.Or(r.header.Get(name), r.header.Get("X-"+name)) }
	var asked string
	if r.status == http.StatusTooManyRequests || r.status == http.StatusServiceUnavailable {
		asked = header("Retry-After")
	}
	if asked == "" && api {
		remaining, err := strconv.ParseFloat(header("RateLimit-Remaining"), 64)
		if r.status == http.StatusTooManyRequests || (err == nil && remaining < 1) {
			asked = header("RateLimit-Reset")
		}
	}
	if asked == "" {
		return 0
	}
	seconds, _ := strconv.ParseFloat(asked, 64)
	if date, err := http.ParseTime(asked); err == nil {
		seconds = date.Sub(now).Seconds()
	} else if seconds > 1e9 { // Lobsters gives the time, not the wait
		seconds -= float64(now.Unix())
	}
	return time.Duration(min(seconds, longestPause.Seconds()) * float64(time.Second))
}

func (c *client) awaitPause(ctx context.Context, key string) error {
	if key == "" {
		return nil
	}
	wait := c.cache.pausedUntil(key).Sub(c.cache.now())
	if wait > shortPause {
		return fmt.Errorf("the server asked for a pause (Retry-After), which ends in %s; it is tried again after that", roughly(wait))
	}
	sleep(ctx, wait)
	return nil
}

// sleep ends early with its context, whose end the next request then reports.
func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
