package llm

import (
	"context"
	"strings"
)

// ollamaChat uses Ollama's native API. Its OpenAI-style one cannot set the
// size of the context, and silently drops the start of a longer prompt.
func (c *Client) ollamaChat(ctx context.Context, x *exchange, model string, r Request) (Reply, error) {
	// Ollama reloads the model whenever the size changes, so it moves in steps.
	size := 4096
	for size < r.Tokens()+r.MaxTokens {
		size *= 2
	}
	request := map[string]any{
		"model": model, "messages": r.messages(), "stream": false, "think": false, "truncate": false, "shift": false,
		"options": map[string]int{"num_ctx": min(size, c.Limits(ctx, model).Context), "num_predict": r.MaxTokens, "temperature": 0},
	}
	if r.Schema != nil {
		request["format"] = r.Schema
	}
	var reply struct {
		Message struct{ Content string }
		Reason  string `json:"done_reason"`
		Input   int    `json:"prompt_eval_count"`
		Output  int    `json:"eval_count"`
	}
	err := x.send(ctx, x.root()+"/api/chat", request, &reply)
	x.usage = usage{Input: reply.Input, Output: reply.Output}
	return Reply{Text: reply.Message.Content, Cut: reply.Reason == "length"}, err
}

// trainedContext returns the longest context of an Ollama model, or 0.
func (e *endpoint) trainedContext(ctx context.Context, model string) int {
	ctx, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	var reply struct {
		Info map[string]any `json:"model_info"`
	}
	if e.send(ctx, e.root()+"/api/show", map[string]string{"model": model}, &reply) != nil {
		return 0
	}
	family, _ := reply.Info["general.architecture"].(string)
	size, _ := reply.Info[strings.ToLower(family)+".context_length"].(float64)
	return int(size)
}
