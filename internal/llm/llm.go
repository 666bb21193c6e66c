// Package llm calls language, embedding and speech models: OpenRouter, Ollama's
// native API, or any OpenAI-compatible server. Every attempt is set against
// the spending caps before it is made, and only passing errors are retried.
// Errors are free of secrets and fit to show to the reader.
package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"

	"report/internal/config"
	"report/internal/news"
)

// Errors on which callers act.
var (
	ErrNoModel = errors.New("this profile names no model")
	ErrKey     = errors.New("no usable key") // for any model at that endpoint
	ErrTooLong = errors.New("the prompt is too long for the model")
)

// Options are what a Client needs.
type Options struct {
	Profile  *config.Profile
	HTTP     *http.Client
	Budget   news.Budget // may be nil for Diagnose, which spends nothing
	CacheDir string
}

// A Client calls the endpoints of one profile. It is safe for concurrent use.
type Client struct {
	profile                  *config.Profile
	budget                   news.Budget
	chat, embeddings, speech *endpoint
}

// New returns a client. It makes no request until it is used.
func New(o Options) *Client {
	// A redirect could carry private text to an endpoint that nobody named.
	direct := *cmp.Or(o.HTTP, http.DefaultClient)
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	direct.Timeout = 0 // each call has its own

	p := o.Profile
	chat := newEndpoint(o, &direct, "llm", p.LLM.BaseURL, p.LLM.APIKey)
	own := func(setting string, e config.Endpoint) *endpoint {
		if e.BaseURL == "" && e.APIKey == "" {
			return chat
		}
		return newEndpoint(o, &direct, setting, cmp.Or(e.BaseURL, p.LLM.BaseURL), e.APIKey)
	}
	return &Client{p, o.Budget, chat, own("embeddings", p.Embeddings), own("audio.speech", p.Audio.Speech)}
}

// Models returns the profile's model and its fallbacks, in order.
func (c *Client) Models() []string {
	if c.profile.Model == "" {
		return nil
	}
	return append([]string{c.profile.Model}, c.profile.FallbackModels...)
}

// Ready says, without a request, why the profile's model cannot be asked.
func (c *Client) Ready() error {
	if c.profile.Model == "" {
		return ErrNoModel
	}
	return c.chat.unusable
}

// Local reports whether the profile's models run on this machine or its network.
func (c *Client) Local() bool { return c.chat.local }

// An endpoint is one server, with its key.
type endpoint struct {
	base     string // without a final slash
	host     string
	key      string
	keyName  string // where the user sets the key
	local    bool   // on this machine or its network
	unusable error  // why no call can be made
	http     *http.Client
	secrets  config.Secrets
	cacheDir string

	inspected sync.Once
	catalog   catalog
}

func newEndpoint(o Options, client *http.Client, setting, address string, key config.Secret) *endpoint {
	e := &endpoint{http: client, secrets: o.Profile.Secrets, cacheDir: o.CacheDir, keyName: setting + ".api_key"}
	e.base = strings.TrimSuffix(strings.TrimRight(address, "/"), "/chat/completions")
	u, err := url.Parse(e.base)
	if err != nil || u.Hostname() == "" {
		e.unusable = fmt.Errorf("%s.base_url is not a web address", setting)
		return e
	}
	e.host, e.local = strings.ToLower(u.Host), isLocal(strings.ToLower(u.Hostname()))

	if name, isReference := strings.CutPrefix(string(key), "${"); isReference {
		e.keyName = strings.TrimSuffix(name, "}") + " in secrets.env"
	}
	// An unset secret is no key, which only OpenRouter is known to need.
	e.key, _ = e.secrets.Reveal(key)
	if setting == "llm" && key == "" && e.isOpenRouter() { // a profile that spells out the default base_url
		e.key, e.keyName = e.secrets.Get("OPENROUTER_API_KEY"), "OPENROUTER_API_KEY in secrets.env"
	}
	if e.key == "" && e.isOpenRouter() {
		e.unusable = &failure{kind: ErrKey, text: "there is no key for OpenRouter; set " + e.keyName}
	}
	return e
}

func (e *endpoint) isOpenRouter() bool {
	return strings.HasSuffix("."+strings.TrimSuffix(e.host, ":443"), ".openrouter.ai")
}

func isLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		tailnet := netip.MustParsePrefix("100.64.0.0/10")
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || tailnet.Contains(ip)
	}
	dot := strings.LastIndexByte(host, '.')
	switch host[dot+1:] {
	case "localhost", "local", "lan", "internal":
		return true
	}
	return dot < 0
}
