package rank_test

import (
	"slices"
	"testing"
	"time"

	"report/internal/news"
	"report/rank"
)

// reportInput has no topic, no age limit and a place for every story.
func reportInput(items ...news.Item) rank.Input {
	profile := profileWith()
	profile.Stories, profile.MaxAge = len(items), 0
	return rank.Input{Profile: profile, Items: items, Now: now}
}

func groupAll(t testing.TB, items ...news.Item) rank.Result {
	return rank.Rank(t.Context(), reportInput(items...))
}

// groupsMustBe ranks all the items together, and expects one story for each list.
func groupsMustBe(t *testing.T, want ...[]news.Item) {
	t.Helper()
	result := groupAll(t, slices.Concat(want...)...)
	storyOf := map[news.Key]int{}
	for i, story := range result.Stories {
		for _, key := range story.Keys {
			storyOf[key] = i
		}
	}
	for _, reports := range want {
		for _, it := range reports[1:] {
			if storyOf[it.Key] != storyOf[reports[0].Key] {
				t.Errorf("%q from %s is not with %q", it.Title, it.Source, reports[0].Title)
			}
		}
	}
	if len(result.Stories) != len(want) {
		t.Errorf("%d stories, want %d: %q", len(result.Stories), len(want), titles(result))
	}
}

// reportsDelivered records the stories as a run does when it stores a digest.
func reportsDelivered(in *rank.Input, at time.Time, stories []news.Story) {
	digest := &news.Digest{ID: at.Format(time.RFC3339), Created: at, Stories: stories}
	in.Recent = append(in.Recent, digest)
	if in.Shown == nil {
		in.Shown = map[news.Key]news.Showing{}
	}
	for _, story := range stories {
		for _, key := range story.Keys {
			in.Shown[key] = news.Showing{Digest: digest.ID, At: at}
		}
	}
}

// reportsAfter ranks new items a day after the old ones, which their sources
// still list, were delivered.
func reportsAfter(t testing.TB, old []news.Item, fresh ...news.Item) rank.Result {
	in := reportInput(slices.Concat(old, fresh)...)
	reportsDelivered(&in, now.Add(-24*time.Hour), groupAll(t, old...).Stories)
	return rank.Rank(t.Context(), in)
}
