package rank_test

import (
	"strings"
	"testing"

	"report/internal/news"
	"report/rank"
)

func TestMarksMoveAStoryBothWays(t *testing.T) {
	const marked = "Herons wade in the canal"
	for name, mark := range map[string]news.Mark{
		"words":    {Text: "heron"},
		"a source": {Source: "HERALD"},
		"a site":   {Source: "www.herald.example"},
		"a story":  {Text: "Herons nest by the canal", URL: "https://courier.example/earlier"},
	} {
		for method, model := range map[string]rank.Embedder{"words": nil, "meaning": birdModel(t)} {
			t.Run(name+" by "+method, func(t *testing.T) {
				preference := func(more bool) (float64, rank.Result) {
					mark.More = more
					in := birdInput(model, item("Herald", marked))
					in.Marks = []news.Mark{mark}
					result := rank.Rank(t.Context(), in)
					return candidate(t, result, marked).Parts.Preference / candidate(t, result, "Dockers strike").Parts.Preference, result
				}
				if lowered, _ := preference(false); lowered > 0.75 {
					t.Errorf("less leaves %.2f of the score", lowered)
				}
				raised, result := preference(true)
				if top := result.Stories[0]; raised < 1.4 || top.Title != marked || !strings.Contains(top.Why, "marked") {
					t.Errorf("more gives %.2f times the score, and %q leads: %s", raised, top.Title, top.Why)
				}
			})
		}
	}
}

func TestAMarkOnASiteSparesOneWithALongerName(t *testing.T) {
	in := birdInput(nil, item("Herald", "Birds return"))
	in.Marks = []news.Mark{{Source: "ald.example"}}
	if got := candidate(t, rank.Rank(t.Context(), in), "Birds return").Parts.Preference; got != 1 {
		t.Errorf("preference %.2f", got)
	}
}
