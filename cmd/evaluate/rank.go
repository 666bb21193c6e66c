package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"report/fetch"
	"report/internal/config"
	"report/internal/meaning"
	"report/internal/news"
	"report/profiles"
	"report/rank"
)

// A labelledItem is an item of a ranking or story pool.
type labelledItem struct {
	ID, Title, URL, Text, Source, Published string
	Relevant                                bool
	Story                                   string
}

// itemsOf numbers the items' keys from one.
func itemsOf(labelled []labelledItem) []news.Item {
	items := make([]news.Item, len(labelled))
	for i, it := range labelled {
		items[i] = news.Item{Key: news.Key(i + 1), Title: it.Title, URL: it.URL, Text: it.Text, Source: it.Source, Origin: news.FromFeed, Weight: 1}
		if published, err := time.Parse(time.RFC3339, it.Published); err == nil {
			items[i].Published = &published
		}
	}
	return items
}

type rankPool struct {
	Topic, Interests string
	Keywords         []string
	Items            []labelledItem
}

// topPlaces is the cut-off of nDCG, and the number of marks that are made.
const topPlaces = 10

func evaluateRank(file string, raw bool, out io.Writer) error {
	pools, err := readLines[rankPool](file)
	if err != nil {
		return err
	}
	var embedder rank.Embedder
	if model, err := defaultModel(); err != nil {
		fmt.Fprintf(os.Stderr, "Ranked by BM25 alone: %v.\n", err)
	} else {
		defer model.Close()
		embedder = model
	}
	if !raw {
		printRankScores(pools, embedder, out)
		return nil
	}
	for _, pool := range pools {
		ids := []string{}
		for _, it := range pool.ranked(embedder, nil) {
			ids = append(ids, it.ID)
		}
		if err := json.NewEncoder(out).Encode(ids); err != nil {
			return err
		}
	}
	return nil
}

// defaultModel gives way to the one that EMBEDDING_FOLDER names, for comparisons.
func defaultModel() (*meaning.Model, error) {
	dirs, err := config.UserDirs()
	if err != nil {
		return nil, err
	}
	profile := profiles.Defaults()
	profile.ModelFolder = config.Path(os.Getenv("EMBEDDING_FOLDER"))
	return meaning.Open(context.Background(), meaning.Options{Profile: profile, CacheDir: dirs.Cache, HTTP: fetch.ServiceClient()})
}

// printRankScores also plays a reader who marks the top ten of each topic's
// first pool, as more if it is relevant and as less if not.
func printRankScores(pools []rankPool, embedder rank.Embedder, out io.Writer) {
	var byWords average
	for _, pool := range pools {
		byWords.add(nDCG(pool.ranked(nil, nil)))
	}
	full := scoreRanking(pools, embedder)
	interestsOnly := scoreRanking(withoutKeywords(pools), embedder)
	fmt.Fprintf(out, "nDCG@10 %s over %d pools\n", full.all, len(pools))
	fmt.Fprintf(out, "  with meaning off: %s\n", byWords)
	fmt.Fprintf(out, "  with interests and no keywords: %s\n", interestsOnly.all)
	fmt.Fprintf(out, "  on the %d later pools: %s, and %s after ten marks\n", full.later.count, full.later, full.laterWithMarks)
	fmt.Fprintf(out, "  the same with no keywords: %s, and %s after ten marks\n", interestsOnly.later, interestsOnly.laterWithMarks)
}

// rankScores are means of nDCG. The later pools are all but each topic's first.
type rankScores struct{ all, later, laterWithMarks average }

func scoreRanking(pools []rankPool, embedder rank.Embedder) (scores rankScores) {
	marks := map[string][]news.Mark{}
	for _, pool := range pools {
		ranked := pool.ranked(embedder, nil)
		scores.all.add(nDCG(ranked))
		if earlier, isLater := marks[pool.Topic]; isLater {
			scores.later.add(nDCG(ranked))
			scores.laterWithMarks.add(nDCG(pool.ranked(embedder, earlier)))
			continue
		}
		for _, it := range ranked[:min(len(ranked), topPlaces)] {
			marks[pool.Topic] = append(marks[pool.Topic], news.Mark{More: it.Relevant, Text: it.Title, URL: it.URL})
		}
	}
	return scores
}

func withoutKeywords(pools []rankPool) []rankPool {
	pools = slices.Clone(pools)
	for i := range pools {
		pools[i].Keywords = nil
	}
	return pools
}

func (pool rankPool) ranked(embedder rank.Embedder, marks []news.Mark) []labelledItem {
	profile := profiles.Defaults()
	profile.Interests, profile.Keywords = pool.Interests, pool.Keywords
	scores, notes := rank.Relevance(context.Background(), rank.Input{Profile: profile, Items: itemsOf(pool.Items), Marks: marks, Meaning: embedder})
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, note)
	}
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	ranked := make([]labelledItem, len(order))
	for place, i := range order {
		ranked[place] = pool.Items[i]
	}
	return ranked
}

func nDCG(ranked []labelledItem) float64 {
	gain := func(place int) float64 {
		if place >= topPlaces {
			return 0
		}
		return 1 / math.Log2(float64(place+2))
	}
	got, ideal, relevant := 0.0, 0.0, 0
	for place, it := range ranked {
		if it.Relevant {
			got, ideal, relevant = got+gain(place), ideal+gain(relevant), relevant+1
		}
	}
	return got / max(ideal, 1)
}

type average struct {
	sum   float64
	count int
}

func (a *average) add(value float64) { a.sum, a.count = a.sum+value, a.count+1 }

func (a average) String() string { return fmt.Sprintf("%.3f", a.sum/float64(max(a.count, 1))) }
