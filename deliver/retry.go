package deliver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"report/internal/config"
	"report/internal/text"
)

// A passing failure may be gone in a moment.
type passing struct {
	error
	after time.Duration // how long the service asked us to wait
}

func (p passing) Unwrap() error { return p.error }

// uncertain marks the failure of a write that may have landed all the same.
func uncertain(err error) error { return passing{error: fmt.Errorf("%w (%w)", err, ErrUncertain)} }

var backOff = []time.Duration{500 * time.Millisecond, 2 * time.Second}

// A service that asks for a longer wait is left to the next run.
const longestWait = 2 * time.Minute

// retry calls try until it succeeds, fails for good or has had three goes. It
// tells try when an earlier go may have landed, and risks only one such repeat.
func retry(ctx context.Context, try func(mayRepeat bool) error) error {
	mayRepeat := false
	for n := 0; ; n++ {
		err := try(mayRepeat)
		landed := errors.Is(err, ErrUncertain)
		var p passing
		if errors.As(err, &p) && n < len(backOff) && p.after <= longestWait && (!landed || !mayRepeat) &&
			pause(ctx, max(backOff[n], p.after)) == nil {
			mayRepeat = mayRepeat || landed
			continue
		}
		if err != nil && mayRepeat && !landed {
			return uncertain(err)
		}
		return err
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// redacted removes secrets from an error, and makes one clean line of it, since it may quote a server.
func redacted(p *config.Profile, err error) error {
	if err == nil {
		return nil
	}
	return config.Reworded(err, text.Shorten(text.Clean(p.Secrets.Redact(err.Error())), 1000))
}
