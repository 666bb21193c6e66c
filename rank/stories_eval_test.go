package rank_test

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"report/internal/news"
	"report/internal/standin"
)

// A reportPool is the items of one labelled pool, and the story of each.
type reportPool struct {
	items   []news.Item
	storyOf map[news.Key]string
}

func reportPools(t *testing.T, set string) (pools []reportPool) {
	file, err := os.Open(standin.Shared(t, "eval/story/"+set+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var line struct {
			Items []struct{ ID, Title, Text, Source, Story string }
		}
		if err := lines.Decode(&line); err != nil {
			t.Fatal(err)
		}
		pool := reportPool{storyOf: map[news.Key]string{}}
		for _, labelled := range line.Items {
			it := item(labelled.Source, labelled.Title, saying(labelled.Text), linkedTo("https://news.example/"+labelled.ID))
			pool.items = append(pool.items, it)
			pool.storyOf[it.Key] = labelled.Story
		}
		pools = append(pools, pool)
	}
	return pools
}

// firstReports parts the pool into one report of each story, and the rest.
func (p reportPool) firstReports() (first, rest []news.Item) {
	seen := map[string]bool{}
	for _, it := range p.items {
		if seen[p.storyOf[it.Key]] {
			rest = append(rest, it)
		} else {
			first = append(first, it)
		}
		seen[p.storyOf[it.Key]] = true
	}
	return first, rest
}

// The labelled pools are rich in stories of three. On most real days, nearly
// every item is a story of its own.
func TestGroupingLeavesLoneReportsAlone(t *testing.T) {
	var items, merged int
	for _, pool := range reportPools(t, "allsides") {
		lone, _ := pool.firstReports()
		items += len(lone)
		merged += len(lone) - len(groupAll(t, lone...).Stories)
	}
	t.Logf("%d of %d lone reports were merged", merged, items)
	if merged*20 > items {
		t.Error("that is more than one in twenty")
	}
}

// Every other story of a pool is delivered by one of its reports. The next day,
// each remaining report arrives alone.
func TestRetellingsOfLabelledStoriesAreKnown(t *testing.T) {
	var retold, unrelated struct{ all, leftOut, pointed int }
	for _, pool := range reportPools(t, "allsides") {
		first, rest := pool.firstReports()
		var yesterday []news.Item
		delivered := map[string]bool{}
		for i := 0; i < len(first); i += 2 {
			aged(25 * time.Hour)(&first[i])
			yesterday = append(yesterday, first[i])
			delivered[pool.storyOf[first[i].Key]] = true
		}
		for _, it := range rest {
			count := &unrelated
			if delivered[pool.storyOf[it.Key]] {
				count = &retold
			}
			result := reportsAfter(t, yesterday, it)
			count.all++
			if len(result.Stories) == 0 {
				count.leftOut++
			} else if result.Stories[0].Follows != nil {
				count.pointed++
			}
		}
	}
	t.Logf("reports of delivered stories: %+v; of other stories: %+v", retold, unrelated)
	if retold.leftOut*2 < retold.all {
		t.Error("fewer than half of the retellings were left out")
	}
	if unrelated.leftOut*25 > unrelated.all {
		t.Error("more than 4% of the other stories were left out")
	}
}
