package fetch

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"report/internal/config"
	"report/internal/news"
	"report/internal/standin"
)

func TestEachItemIsNewOnce(t *testing.T) {
	// An item is "title link id day"; its text follows its title.
	type poll struct{ items, fresh string }
	for name, polls := range map[string][]poll{
		"changing ids":          {{"A /a 1 1", "A"}, {"B /b 2 2, A /a 3 1", "B"}},
		"changed URL":           {{"A /a 1 1", "A"}, {"A /moved 1 1", ""}},
		"edited, with new slug": {{"A /a 1 1", "A"}, {"Better /better 1 1", ""}},
		"edited, with no id":    {{"A /a - 1", "A"}, {"Better /a - 1", ""}},
		"republished":           {{"A /a 1 1", "A"}, {"A /a?utm_source=again 2 9", ""}},
		"one id for all":        {{"A /a 1 1", "A"}, {"B /b 1 2, A /a 1 1", "B"}, {"C /c 1 3, B /b 1 2", "C"}},
		"one id, in turn":       {{"A /a 1 1", "A"}, {"B /b 1 2", "B"}, {"C /c 1 3", "C"}},
		"anchors":               {{"A /log#a - 1", "A"}, {"B /log#b - 1, A /log#a - 1", "B"}, {"C /log#c - 2, B /log#b - 1", "C"}},
		"anchors, in turn":      {{"A /log#a - 1", "A"}, {"B /log#b - 1", "B"}, {"B /log#b - 1, Z /z - 1", "Z"}},
		"one page, new ids":     {{"A /show 1 1, B /show 2 2", "A, B"}, {"C /show 3 3, A /show 4 1, B /show 5 2", "C"}},
		"one page, in turn":     {{"A /status 1 1", "A"}, {"B /status 2 2", "B"}},
		"the home page":         {{"Daily / - 1", "Daily"}, {"Daily / - 2", "Daily"}},
		"no links":              {{"A - - 1, B - - 1", "A, B"}, {"C - - 2, A - - 1", "C"}},
	} {
		t.Run(name, func(t *testing.T) {
			r, seen := newFileReader(t), seenKeys{}
			for _, p := range polls {
				var items []string
				for item := range strings.SplitSeq(p.items, ", ") {
					f := strings.Fields(item)
					items = append(items, strings.ReplaceAll(fmt.Sprintf(
						"<title>%s</title><description>On %[1]s</description><link>%s</link><guid>%s</guid><pubDate>2026-05-0%s</pubDate>",
						f[0], f[1], f[2], f[3]), ">-<", "><"))
				}
				listed, keys := r.poll(items...), map[news.Key]bool{}
				for _, it := range listed {
					keys[it.Key] = true
				}
				equal(t, "distinct keys", len(keys), len(listed))
				equal(t, "new in "+p.items, titles(seen.fresh(listed)), p.fresh)
			}
		})
	}
}

func TestAnArticleHasOneKeyInEverySource(t *testing.T) {
	it := newFileReader(t).poll("<title>A</title><link>http://www.harbour.example/a/?utm_medium=rss#atom</link>")[0]
	equal(t, "key", it.Key, news.KeyOf("https://harbour.example/a"))
	equal(t, "link", it.URL, "http://www.harbour.example/a/?utm_medium=rss#atom")
}

func TestReplayedPollsMissNothingAndRepeatNothing(t *testing.T) {
	ids := regexp.MustCompile(`(?s)<entry>.*?<id>(.*?)</id>|"objectID": ?"(\d+)"`)
	for _, series := range []string{"simonwillison", "reddit-claudeai-top", "hn-algolia-show-hn"} {
		polls, _ := filepath.Glob(standin.Shared(t, "corpus/series/"+series) + "/*")
		r, seen, listed, fresh := newFileReader(t), seenKeys{}, map[string]bool{}, 0
		sites := standin.NewCommunities(t)
		for _, path := range polls {
			body, _ := os.ReadFile(path)
			if strings.HasSuffix(path, ".json") {
				r.Feeds, r.HackerNews, r.APIs = nil, &config.HackerNews{}, sites.APIs
				sites.Instead("algolia", answer(string(body)))
			} else {
				r.put(string(body))
			}
			for _, id := range ids.FindAllStringSubmatch(string(body), -1) {
				listed[id[1]+id[2]] = true
			}
			fresh += len(seen.fresh(r.read().Items))
			equal(t, "new so far, at "+path, fresh, len(listed))
		}
		equal(t, "polls", len(polls), 6)
	}
}
