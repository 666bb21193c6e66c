package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"report/profiles"
	"report/rank"
)

type storyPool struct{ Items []labelledItem }

// evaluateStory scores every pair of items within a pool.
func evaluateStory(file string, raw bool, out io.Writer) error {
	pools, err := readLines[storyPool](file)
	if err != nil {
		return err
	}
	var pairs pairCount
	for _, pool := range pools {
		groups := storiesOf(pool.Items)
		pairs.add(groups)
		if raw {
			if err := json.NewEncoder(out).Encode(idsOf(groups)); err != nil {
				return err
			}
		}
	}
	if !raw {
		_, err = fmt.Fprintf(out, "pair F1 %.3f, precision %.3f, recall %.3f over %d pools\n",
			pairs.f1(), pairs.precision(), pairs.recall(), len(pools))
	}
	return err
}

func idsOf(groups [][]labelledItem) [][]string {
	ids := make([][]string, len(groups))
	for i, group := range groups {
		for _, it := range group {
			ids[i] = append(ids[i], it.ID)
		}
	}
	return ids
}

// A pairCount counts the pairs that were joined, that the labels join, and both.
type pairCount struct{ joined, labelled, right float64 }

// add counts the groups of one pool.
func (c *pairCount) add(groups [][]labelledItem) {
	inPool := map[string]float64{}
	for _, group := range groups {
		inGroup := map[string]float64{}
		for i, it := range group {
			c.joined, c.labelled, c.right = c.joined+float64(i), c.labelled+inPool[it.Story], c.right+inGroup[it.Story]
			inGroup[it.Story]++
			inPool[it.Story]++
		}
	}
}

func (c pairCount) f1() float64        { return 2 * c.right / max(c.joined+c.labelled, 1) }
func (c pairCount) precision() float64 { return c.right / max(c.joined, 1) }
func (c pairCount) recall() float64    { return c.right / max(c.labelled, 1) }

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
