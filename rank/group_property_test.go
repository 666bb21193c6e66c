package rank_test

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"report/internal/news"
	"report/rank"
)

// reportOfFewWords draws from so little that copies and look-alikes are common.
func reportOfFewWords(t *rapid.T) news.Item {
	words := rapid.SampledFrom(strings.Fields("ferry Skerry aground strike dockers Go 1.26.1 1.26.2 beta #7 the hiring 渡轮 café …"))
	title := strings.Join(rapid.SliceOfN(words, 0, 5).Draw(t, "title"), " ")
	it := item(rapid.SampledFrom([]string{"Courier", "Herald", "Wire", "Post", "Forum"}).Draw(t, "source"), title,
		saying(strings.Join(rapid.SliceOfN(words, 0, 12).Draw(t, "text"), " ")),
		aged(time.Duration(rapid.IntRange(0, 200).Draw(t, "hours"))*time.Hour),
		linkedTo(fmt.Sprint("https://news.example/", rapid.IntRange(0, 200).Draw(t, "page"))))
	if id := rapid.IntRange(0, 30).Draw(t, "id"); id > 20 {
		it.GUID = news.KeyOf("id", fmt.Sprint(id))
	}
	return it
}

func TestGroupingProperties(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
		t.Cleanup(func() { _ = seed.Set("0") })
	}
	rapid.Check(t, func(rt *rapid.T) {
		reports := rapid.SliceOfN(rapid.Custom(reportOfFewWords), 0, 40)
		old, fresh := reports.Draw(rt, "old"), reports.Draw(rt, "fresh")
		in := reportInput(slices.Concat(old[:len(old)/2], fresh)...)
		in.Profile.Exclude = []string{"hiring"}
		reportsDelivered(&in, now.Add(-24*time.Hour), groupAll(t, old...).Stories)
		result := rank.Rank(t.Context(), in)

		if len(result.Candidates) != len(in.Items) {
			rt.Fatalf("%d verdicts for %d items", len(result.Candidates), len(in.Items))
		}
		inStory := map[news.Key]bool{}
		for _, story := range result.Stories {
			for _, key := range story.Keys {
				if _, shown := in.Shown[key]; shown || inStory[key] {
					rt.Fatalf("%q holds an item that was shown or is in another story", story.Title)
				}
				inStory[key] = true
			}
		}
		for _, c := range result.Candidates {
			competes := strings.HasPrefix(c.Verdict, "ranked") || strings.HasPrefix(c.Verdict, "merged")
			if c.Verdict == "" || competes && !inStory[c.Key] {
				rt.Fatalf("%q is in no story, and its verdict is %q", c.Title, c.Verdict)
			}
		}
		if !reflect.DeepEqual(result, rank.Rank(t.Context(), in)) {
			rt.Fatal("the same input gave another result")
		}
	})
}

// A pool this large is read on several cores, which number the terms as they race.
func TestGroupingDoesNotDependOnTheCores(t *testing.T) {
	in := reportInput(reportsOfAFarm(1500, 5)...)
	first := rank.Rank(t.Context(), in)
	if len(first.Stories) == len(in.Items) {
		t.Fatal("nothing was grouped")
	}
	if !reflect.DeepEqual(first, rank.Rank(t.Context(), in)) {
		t.Error("the same input gave another result")
	}
}
