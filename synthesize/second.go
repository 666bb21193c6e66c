package synthesize

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"report/internal/llm"
	"report/internal/news"
)

//go:embed prompts/check.txt
var checkPrompt string

// askCheckModel puts the sentences that passed to a second model, which can
// only reject. Where it gives no verdict, the code's check stands.
func (w *writer) askCheckModel(ctx context.Context) {
	model, claims := w.Profile.CheckModel, w.written()
	if model == "" || len(claims) == 0 {
		return
	}
	limits := w.Client.Limits(ctx, model)
	judged, rejected := 0, 0
	why := model + ": its reply left them out"
	for _, batch := range split(claims, func(batch []*proposal) bool { return limits.Fits(checkRequest(model, batch)) }) {
		reply, err := w.Client.Ask(ctx, checkRequest(model, batch))
		if err != nil {
			why = err.Error()
			break
		}
		for i, supported := range verdicts(reply, len(batch)) {
			judged++
			if !supported {
				batch[i].Kind = ""
				rejected++
			}
		}
	}
	if judged > 0 {
		w.note("The check model, %s, rejected %d of %d sentences.", model, rejected, judged)
	}
	if judged < len(claims) {
		w.note("The check model gave no verdict on %d of %d sentences, which passed only the check by code (%s).", len(claims)-judged, len(claims), why)
	}
}

// written returns the model's own sentences that have passed so far.
func (w *writer) written() []*proposal {
	var all []*proposal
	collect := func(proposals []proposal) {
		for i := range proposals {
			if proposals[i].Kind == news.Written {
				all = append(all, &proposals[i])
			}
		}
	}
	for _, d := range w.drafts {
		collect(d.proposed)
	}
	collect(w.overview)
	return all
}

func checkRequest(model string, claims []*proposal) llm.Request {
	var user strings.Builder
	for i, p := range claims {
		fmt.Fprintf(&user, "Claim %d: %s\nEvidence: %s\n\n", i+1, p.Text, forModel(strings.Join(p.Evidence, " ")))
	}
	schema := objectOf("verdicts", arrayOf(
		"claim", `{"type":"integer","description":"The claim's number."}`,
		"supported", `{"type":"boolean","description":"Whether the evidence says all that the claim says."}`))
	return llm.Request{
		Purpose: "check", Models: []string{model}, System: checkPrompt, User: strings.TrimSpace(user.String()),
		Schema: json.RawMessage(schema), MaxTokens: 50 + 25*len(claims),
	}
}

// verdicts returns a reply's verdicts by the index of the claim. Of two on one
// claim, a rejection holds.
func verdicts(reply llm.Reply, claims int) map[int]bool {
	var answer struct {
		Verdicts []struct {
			Claim     number
			Supported any
		}
	}
	llm.Decode(reply.Text, "verdicts", &answer)
	found := map[int]bool{}
	for _, v := range answer.Verdicts {
		if i := int(v.Claim) - 1; i >= 0 && i < claims && v.Supported != nil {
			earlier, repeated := found[i]
			found[i] = fmt.Sprint(v.Supported) == "true" && (earlier || !repeated)
		}
	}
	return found
}
