package main

import (
	"fmt"
	"math"
	"testing"

	"report/internal/meaning"
	"report/internal/standin"
	"report/rank"
)

func TestNDCG(t *testing.T) {
	ranked := make([]labelledItem, 12)
	ranked[0].Relevant, ranked[2].Relevant, ranked[11].Relevant = true, true, true
	if got, want := nDCG(ranked), (1+0.5)/(1+1/math.Log2(3)+0.5); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRankingKeepsItsScore(t *testing.T) {
	for _, c := range []struct {
		set     string
		meaning bool
		least   float64
	}{{"lobsters", false, 0.65}, {"arxiv", false, 0.62}, {"lobsters", true, 0.72}, {"arxiv", true, 0.68}} {
		t.Run(fmt.Sprint(c.set, " with meaning ", c.meaning), func(t *testing.T) {
			pools, err := readLines[rankPool](standin.Shared(t, "eval/rank/"+c.set+".jsonl"))
			if err != nil {
				t.Fatal(err)
			}
			var embedder rank.Embedder
			if c.meaning {
				embedder = realModel(t)
			}
			var score average
			for _, pool := range pools {
				score.add(nDCG(pool.ranked(embedder, nil)))
			}
			if score.sum < c.least*float64(len(pools)) {
				t.Errorf("nDCG@10 is %s, want at least %.2f", score, c.least)
			}
		})
	}
}

func realModel(t *testing.T) *meaning.Model {
	t.Setenv("EMBEDDING_FOLDER", standin.RealModel(t))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	model, err := defaultModel()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { model.Close() })
	return model
}
