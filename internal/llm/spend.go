package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"report/internal/files"
	"report/internal/news"
)

// A price is in US dollars, per token and per request.
type price struct{ input, output, request float64 }

func (p price) of(input, output int) float64 {
	return p.request + p.input*float64(input) + p.output*float64(output)
}

// What a model is taken to cost when its endpoint does not say. The first is
// ten times the default model's price, and lets a digest under the default cap.
var (
	assumedChatPrice      = price{input: 2e-6, output: 8e-6}
	assumedEmbeddingPrice = price{input: 0.2e-6}
	assumedSpeechPrice    = price{input: 15e-6} // per character
)

// price returns a listed price. A router lists -1, since its price varies.
func (l *listing) price() (p price, listed bool) {
	if l.Pricing == nil {
		return p, false
	}
	input, err := l.Pricing.Prompt.Float64()
	output, _ := l.Pricing.Completion.Float64()
	request, _ := l.Pricing.Request.Float64()
	return price{input, output, request}, err == nil && min(input, output, request) >= 0
}

// chargedMark is a file that remembers that a local endpoint reported a cost.
func (e *endpoint) chargedMark() string {
	return filepath.Join(e.cacheDir, "paid-endpoints", fmt.Sprintf("%x", uint64(news.KeyOf(e.base))))
}

// mayCharge is false for a local endpoint that has never spoken of money.
func (e *endpoint) mayCharge() bool {
	_, err := os.Stat(e.chargedMark())
	return !e.local || err == nil || slices.ContainsFunc(e.catalog.models, func(l listing) bool { return l.Pricing != nil })
}

// ownServer reports whether the endpoint has shown itself to be a model server
// of the user's own. Any other local endpoint could be a proxy to a paid one.
func (e *endpoint) ownServer() bool {
	c := &e.catalog
	return !e.mayCharge() && (c.ollama || c.ownedBy("llamacpp") || e.key == "" && len(c.models) > 0)
}

// A job is one call, which may take several attempts.
type job struct {
	endpoint       *endpoint
	purpose, model string
	input, output  int // tokens at most
	assumed        price
	do             func(context.Context, *exchange) error
}

const (
	attempts    = 3
	firstPause  = 500 * time.Millisecond
	longestWait = 30 * time.Second // a longer Retry-After is not waited for
)

// run does a job, trying again after a passing error.
func (c *Client) run(ctx context.Context, j job) error {
	if j.endpoint.unusable != nil {
		return j.endpoint.unusable
	}
	j.endpoint.inspect(ctx)
	for n, pause := 1, firstPause; ; n, pause = n+1, 3*pause {
		err := c.attempt(ctx, j)
		f, _ := errors.AsType[*failure](err)
		if f == nil || !f.passing || n == attempts || f.wait > longestWait {
			return err
		}
		select {
		case <-time.After(cmp.Or(max(f.wait, 0), pause)):
		case <-ctx.Done():
			return err
		}
	}
}

// attempt reserves the worst case, makes one request and records what it cost.
func (c *Client) attempt(ctx context.Context, j job) error {
	if ctx.Err() != nil {
		return errors.New("the run had no time left (see deadline)")
	}
	e := j.endpoint
	listing := e.catalog.find(j.model)
	rate, listed := listing.price()
	if !listed && !e.ownServer() {
		rate = j.assumed
	}
	worst := rate.of(j.input, j.output)
	settle, err := c.budget.Reserve(worst)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, c.timeout(j))
	defer cancel()
	began, x := time.Now(), &exchange{endpoint: e}
	err = j.do(ctx, x)
	call := news.Call{
		Purpose: j.purpose, Model: j.model, Seconds: time.Since(began).Round(time.Millisecond).Seconds(),
		InputTokens: max(x.usage.Input, 0), OutputTokens: max(x.usage.Output, 0),
	}
	f, described := errors.AsType[*failure](err)
	if err != nil && !described {
		f = &failure{text: e.host + " sent a reply that could not be read: " + e.quote(err.Error()), billed: true}
		err = f
	}
	if err != nil {
		call.Error = err.Error()
	}

	switch cost := x.usage.Cost; {
	case cost != nil && *cost >= 0:
		call.Cost = *cost
		if call.Cost > 0 && !e.mayCharge() && e.cacheDir != "" {
			_ = files.Write(e.chargedMark(), nil) // the cost is recorded either way
		}
	case !e.mayCharge(), f != nil && !f.billed: // nothing to pay
	case call.InputTokens > 0:
		call.Cost, call.Estimated = rate.of(call.InputTokens, call.OutputTokens), true
	case f != nil && f.aborted:
		call.Cost, call.Estimated = rate.of(j.input, 0), true
	default:
		call.Cost, call.Estimated = worst, true
	}
	settle(call)
	return err
}

func (c *Client) timeout(j job) time.Duration {
	const slowToken = 50 * time.Millisecond
	usual := max(2*time.Minute, time.Duration(j.output)*slowToken)
	if j.endpoint.ownServer() {
		usual = 20 * time.Minute
	}
	return cmp.Or(time.Duration(c.profile.LLM.Timeout), usual)
}
