package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// A Request is one question to a language model. The model gets no tools.
type Request struct {
	Purpose      string   // for the receipt: write or check
	Models       []string // tried in order; the default is Client.Models
	System, User string
	Schema       json.RawMessage // of the reply; System should describe it too, as some servers ignore it
	MaxTokens    int             // of the reply
}

// Tokens estimates the size of the prompt.
func (r Request) Tokens() int {
	const chatTemplate = 40
	return chatTemplate + Tokens(r.System) + Tokens(r.User) + len(r.Schema)/3
}

// A Reply is what a model said. Nothing in it can be trusted.
type Reply struct {
	Text  string
	Model string // the one that answered
	Cut   bool   // it stopped at MaxTokens
}

// Ask returns the reply of the first model that gives one. Its error names
// each model that failed.
func (c *Client) Ask(ctx context.Context, r Request) (Reply, error) {
	if len(r.Models) == 0 {
		r.Models = c.Models()
	}
	if len(r.Models) == 0 {
		return Reply{}, ErrNoModel
	}
	if c.chat.unusable != nil {
		return Reply{}, c.chat.unusable
	}
	var failed error
	for _, model := range r.Models {
		reply, err := c.ask(ctx, model, r)
		if errors.Is(err, errNoSchemas) {
			plain := r
			plain.Schema = nil
			reply, err = c.ask(ctx, model, plain)
		}
		if err == nil {
			return reply, nil
		}
		err = fmt.Errorf("%s: %w", model, err)
		if failed != nil {
			err = fmt.Errorf("%w; %w", failed, err)
		}
		if failed = err; errors.Is(err, ErrKey) || ctx.Err() != nil {
			break
		}
	}
	return Reply{}, failed
}

func (c *Client) ask(ctx context.Context, model string, r Request) (reply Reply, err error) {
	catalog := c.chat.inspect(ctx)
	if catalog.find(model).Reasoning.Mandatory {
		r.MaxTokens += reasoningRoom
	}
	chat := c.openAIChat
	if catalog.ollama {
		chat = c.ollamaChat
	}
	err = c.run(ctx, job{
		endpoint: c.chat, purpose: r.Purpose, model: model, input: r.Tokens(), output: r.MaxTokens, assumed: assumedChatPrice,
		do: func(ctx context.Context, x *exchange) (err error) {
			if reply, err = chat(ctx, x, model, r); err != nil || strings.TrimSpace(reply.Text) != "" {
				return err
			}
			if reply.Cut {
				return &failure{text: "the model used all its tokens on reasoning, and gave an empty reply", billed: true}
			}
			return &failure{text: "the model gave an empty reply", billed: true}
		},
	})
	// The name goes into the receipt, so the server's is used only if it is a name.
	if reply.Model == "" || reply.Model != c.chat.quote(reply.Model) || strings.ContainsAny(reply.Model, " <[") || catalog.ownedBy("llamacpp") {
		reply.Model = model
	}
	return reply, err
}

//nolint:staticcheck // max_tokens is deprecated, but some providers refuse its successor
func (c *Client) openAIChat(ctx context.Context, x *exchange, model string, r Request) (Reply, error) {
	request := openai.ChatCompletionRequest{Model: model, Messages: r.messages(), MaxTokens: r.MaxTokens}
	if r.Schema != nil {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: cmp.Or(r.Purpose, "reply"), Schema: r.Schema, Strict: true},
		}
	}
	x.extra = c.extraFields(model, r)
	if openai.NewReasoningValidator().Validate(request) != nil { // OpenAI's own reasoning models
		request.MaxTokens, request.MaxCompletionTokens, request.ReasoningEffort = 0, r.MaxTokens, openai.ReasoningEffortLow
		delete(x.extra, "temperature")
	}
	response, err := x.openAI().CreateChatCompletion(ctx, request)
	if err != nil || len(response.Choices) == 0 {
		return Reply{}, err
	}
	choice := response.Choices[0]
	reply := Reply{Text: choice.Message.Content, Model: response.Model, Cut: choice.FinishReason == openai.FinishReasonLength}
	for _, part := range choice.Message.MultiContent {
		reply.Text += part.Text
	}
	return reply, nil
}

func (r Request) messages() []openai.ChatCompletionMessage {
	return []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: r.System},
		{Role: openai.ChatMessageRoleUser, Content: r.User},
	}
}

// extraFields returns what go-openai cannot send. With require_parameters,
// OpenRouter refuses a request that holds any field the model does not list.
func (c *Client) extraFields(model string, r Request) map[string]any {
	e, l := c.chat, c.chat.catalog.find(model)
	fields, routing := map[string]any{}, map[string]any{}
	if l.Parameters == nil || l.takes("temperature") {
		fields["temperature"] = 0
	}
	switch { // reasoning is paid for, and comes out of max_tokens
	case l.Reasoning.Mandatory:
		fields["reasoning"] = map[string]string{"effort": "low"}
	case l.takes("reasoning"):
		fields["reasoning"] = map[string]string{"effort": "none"}
	case e.catalog.ownedBy("llamacpp"):
		fields["chat_template_kwargs"] = map[string]bool{"enable_thinking": false}
	}
	if r.Schema != nil && l.takes("structured_outputs") {
		routing["require_parameters"] = true
	}
	if policy := c.profile.LLM.DataCollection; policy == "deny" || policy == "" && c.profile.Private {
		routing["data_collection"] = "deny"
	}
	// Other hosted services refuse a field that they do not know.
	if len(routing) > 0 && (e.isOpenRouter() || e.local || l.Parameters != nil) {
		fields["provider"] = routing
	}
	return fields
}
