package rank_test

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// The figures are worked in docs/ranking.md.
func TestWordScoresAreBM25(t *testing.T) {
	result := ranked(t, profileWith("owl"),
		item("Courier", "Owls return", saying("Nest boxes brought owls back")),
		item("Herald", "Valley birds", saying("One owl and many herons live along this canal")),
		item("Wire", "Ferry delayed", saying("High winds blamed")))

	// Lengths, with a title's words counted thrice, are 11, 15 and 9.
	rarity, usualLength := math.Log(1+(3-2+0.5)/(2+0.5)), (11+15+9)/3.0
	bm25 := func(count, length float64) float64 {
		return rarity * count * (1.2 + 1) / (count + 1.2*(1-0.75+0.75*length/usualLength))
	}
	for title, want := range map[string]float64{"Owls return": bm25(3+1, 11), "Valley birds": bm25(1, 15), "Ferry delayed": 0} {
		if got := candidate(t, result, title).Parts.Words; math.Abs(got-want) > 1e-9 {
			t.Errorf("%q scores %.6f, want %.6f", title, got, want)
		}
	}
}

func TestKeywordsMatchAsPeopleMeanThem(t *testing.T) {
	for _, c := range []struct{ keyword, hit, miss string }{
		{"Go", "Why we moved to Go", "Where to go in spring"},
		{"AI", "New rules for A.I.", "Rain again, he said"},
		{"C++", "Modules in C++ at last", "Modules in C at last"},
		{"C#", "Records in C#", "Records in C++"},
		{".NET", "Porting to .NET", "A net gain"},
		{"Node.js", "Streams in NodeJS", "A node fails"},
		{`"garbage collector"`, "Tuning garbage collectors", "A collector of garbage"},
		{"cafe", "Un café à Paris", "Une cave à Paris"},
		{"数据库", "新的数据库发布", "新的手机发布"},
		{"ロボット", "新しいロボットが登場", "新しい電車が登場"},
	} {
		t.Run(c.keyword, func(t *testing.T) {
			result := ranked(t, profileWith(c.keyword), item("Courier", c.miss), item("Herald", c.hit))
			if hit, miss := candidate(t, result, c.hit).Parts.Words, candidate(t, result, c.miss).Parts.Words; hit <= 0 || miss != 0 {
				t.Errorf("%q scores %.2f and %q %.2f", c.hit, hit, c.miss, miss)
			}
		})
	}
}

func TestAKeywordCountsAnywhereAndMostInTheTitle(t *testing.T) {
	filler := strings.Repeat("The weather stayed mild. ", 100)
	result := ranked(t, profileWith("owl"),
		item("Wire", "Harbour news", saying(filler+"Boats")),
		item("Courier", "Valley news", saying(filler+"Owls")),
		item("Herald", "Owl news", saying(filler+"Barns")))
	orderMustBe(t, result, "Owl news", "Valley news", "Harbour news")
}

func TestInterestsDoNotDrownTheKeywords(t *testing.T) {
	profile := profileWith("owl")
	profile.Interests = "Birds of the valley, their nests and their songs."
	orderMustBe(t, ranked(t, profile, item("Courier", "Songs of the valley"), item("Herald", "Owls counted at dusk")),
		"Owls counted at dusk", "Songs of the valley")
}

func TestInterestsAloneRankAndTheirRefusalsAreNotSearchedFor(t *testing.T) {
	profile := profileWith()
	profile.Interests = "I want news about herons and wetlands, but not hunting."
	result := ranked(t, profile, item("Courier", "Hunting season opens"), item("Wire", "The latest news"), item("Herald", "Herons wade in"))
	if titles(result)[0] != "Herons wade in" {
		t.Errorf("order %q", titles(result))
	}
	for _, title := range []string{"Hunting season opens", "The latest news"} {
		if score := candidate(t, result, title).Parts.Words; score != 0 {
			t.Errorf("%q scores %.2f", title, score)
		}
	}
}

func TestRepeatingAKeywordChangesNothing(t *testing.T) {
	score := func(keywords ...string) float64 {
		return ranked(t, profileWith(keywords...), item("Courier", "Owls return")).Candidates[0].Score
	}
	if scores := []float64{score("owl"), score("owl", "Owls", "", "?")}; len(slices.Compact(scores)) != 1 {
		t.Errorf("scores %v", scores)
	}
}
