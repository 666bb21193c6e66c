package rank_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"report/internal/config"
	"report/internal/meaning"
	"report/internal/news"
	"report/internal/standin"
	"report/rank"
)

func modelIn(t *testing.T, folder string) *meaning.Model {
	profile := profileWith()
	profile.ModelFolder = config.Path(folder)
	model, err := meaning.Open(t.Context(), meaning.Options{Profile: profile, CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { model.Close() })
	return model
}

func birdModel(t *testing.T) *meaning.Model {
	return modelIn(t, standin.TinyModel(t, "birds owls herons", "bridge ferry", "cheese", "comet", "library", "dockers", "bus", "choir"))
}

func birdInput(model rank.Embedder, items ...news.Item) rank.Input {
	return rank.Input{Profile: profileWith("birds"), Items: append(generalNews(), items...), Now: now, Meaning: model}
}

func TestMeaningFindsWhatHoldsNoKeyword(t *testing.T) {
	result := rank.Rank(t.Context(), birdInput(birdModel(t), item("Wire", "Herons wade in", aged(5*time.Hour))))
	if top := result.Stories[0]; top.Title != "Herons wade in" || top.Why != "close to your interests" || result.Method != "BM25 and meaning (tiny)" {
		t.Errorf("%q leads, by %s: %s", top.Title, result.Method, top.Why)
	}
}

func TestTheDefaultModelFindsWhatHoldsNoKeyword(t *testing.T) {
	in := birdInput(modelIn(t, standin.RealModel(t)), item("Wire", "Herons and egrets are nesting again", aged(5*time.Hour)))
	orderMustBe(t, rank.Rank(t.Context(), in), "Herons and egrets are nesting again")
}

func TestAPassingMentionNeedsTheMeaningToAgree(t *testing.T) {
	passing := item("Wire", "Union rejects pay offer", saying(strings.Repeat("Pay and pensions are in dispute. ", 12)+"The offer was for the birds."))
	in := birdInput(modelIn(t, standin.RealModel(t)), passing, item("Wire", "Birds return"))
	orderMustBe(t, rank.Rank(t.Context(), in), "Birds return")
}

// A meteredModel adds up the cost of what it is asked to embed.
type meteredModel struct {
	rank.Embedder
	spent   time.Duration
	failure error
}

func (m *meteredModel) Cost(string) (time.Duration, bool) { return 5 * time.Millisecond, true }

func (m *meteredModel) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	m.spent += time.Duration(len(texts)) * 5 * time.Millisecond
	vectors, err := m.Embedder.Embed(ctx, texts)
	return vectors, errors.Join(err, m.failure)
}

func TestAFailingModelLeavesBM25AndANote(t *testing.T) {
	birds := item("Wire", "Birds return")
	got := rank.Rank(t.Context(), birdInput(&meteredModel{Embedder: birdModel(t), failure: errors.New("out of credit")}, birds))
	want := rank.Rank(t.Context(), birdInput(nil, birds))
	if got.Method != "BM25" || !strings.Contains(strings.Join(got.Notes, ""), "out of credit") {
		t.Errorf("method %q, notes %q", got.Method, got.Notes)
	}
	if !slices.EqualFunc(got.Candidates, want.Candidates, func(a, b news.Candidate) bool { return a.Key == b.Key && a.Score == b.Score }) {
		t.Error("the scores are not those of BM25 alone")
	}
}

func TestALargePoolGetsBoundedWorkAndStillFindsByMeaning(t *testing.T) {
	model := &meteredModel{Embedder: birdModel(t)}
	result := rank.Rank(t.Context(), birdInput(model, append(reportsOfAFarm(3000, 1), item("Wire", "Herons wade in", aged(25*time.Hour)))...))
	if model.spent > 4*time.Second {
		t.Errorf("the texts embedded cost %s", model.spent)
	}
	if top := titles(result)[0]; top != "Herons wade in" {
		t.Errorf("%q leads", top)
	}
}
