package run

import (
	"context"
	"net/url"

	"report/fetch"
	"report/internal/config"
	"report/internal/llm"
	"report/internal/meaning"
	"report/internal/news"
)

func (r *run) client() *llm.Client {
	return llm.New(llm.Options{Profile: r.Profile, HTTP: fetch.ServiceClient(), Budget: r.budget, CacheDir: r.Dirs.Cache})
}

// writer returns the client for writing, or nil, with the reason in the receipt.
func (r *run) writer(d *news.Digest) *llm.Client {
	endpoint, _ := url.Parse(r.Profile.LLM.BaseURL)
	switch {
	case r.NoModel:
		note(d, "Made of quotes, because this run was told to use no model.")
	case r.Offline && (endpoint == nil || !config.IsLoopback(endpoint.Hostname())):
		note(d, "Made of quotes, because --offline keeps the model out of reach.")
	default:
		return r.client()
	}
	return nil
}

// openMeaning returns the embedding model, or nil, with the reason in the receipt.
func (r *run) openMeaning(ctx context.Context, d *news.Digest) *meaning.Model {
	without := "Ranked by BM25 alone"
	if r.Profile.Vault != "" {
		without = "Notes are related by links and tags alone"
	}
	if r.Profile.Meaning == config.MeaningEndpoint && (r.NoModel || r.Offline) {
		note(d, "%s: this run calls no embeddings endpoint.", without)
		return nil
	}
	ctx, cancel := r.within(ctx, 0.3)
	defer cancel()
	model, err := meaning.Open(ctx, meaning.Options{
		Profile: r.Profile, CacheDir: r.Dirs.Cache, Offline: r.Offline, HTTP: fetch.ServiceClient(), Budget: r.budget,
		Progress: func(done, total int64) { r.Progress("Downloading the embedding model, once", done, total) },
	})
	if err != nil {
		note(d, "%s: %v.", without, err)
		return nil
	}
	return model
}
