package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"report/profiles"
	"report/rank"
)

// evaluateStory scores every pair of items within a pool.
func evaluateStory(file string, raw bool, out io.Writer) error {
	pools, err := readLines[struct{ Items []labelledItem }](file)
	if err != nil {
		return err
	}
	var right, joined, labelled float64
	for _, pool := range pools {
		ids, inPool := [][]string{}, map[string]float64{}
		for _, group := range storiesOf(pool.Items) {
			ids = append(ids, nil)
			inGroup := map[string]float64{}
			for i, it := range group {
				ids[len(ids)-1] = append(ids[len(ids)-1], it.ID)
				right, joined, labelled = right+inGroup[it.Story], joined+float64(i), labelled+inPool[it.Story]
				inGroup[it.Story]++
				inPool[it.Story]++
			}
		}
		if raw {
			if err := json.NewEncoder(out).Encode(ids); err != nil {
				return err
			}
		}
	}
	if !raw {
		_, err = fmt.Fprintf(out, "pair F1 %.3f, precision %.3f, recall %.3f over %d pools\n",
			2*right/max(joined+labelled, 1), right/max(joined, 1), right/max(labelled, 1), len(pools))
	}
	return err
}

// storiesOf ranks with no topic, no age limit and a place for every story.
func storiesOf(items []labelledItem) (groups [][]labelledItem) {
	profile := profiles.Defaults()
	profile.Stories, profile.MaxAge = len(items), 0
	for _, story := range rank.Rank(context.Background(), rank.Input{Profile: profile, Items: itemsOf(items)}).Stories {
		var group []labelledItem
		for _, key := range story.Keys {
			group = append(group, items[key-1])
		}
		groups = append(groups, group)
	}
	return groups
}
