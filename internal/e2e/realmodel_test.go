//go:build models

package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"report/internal/news"
	"report/internal/standin"
)

// TestRealModel runs the whole job on real feeds. scripts/test-models starts
// the servers.
func TestRealModel(t *testing.T) {
	for _, c := range []struct{ name, server, depth, stories string }{
		{"llama.cpp", "REPORT_TEST_LLAMA", "brief", "10"},
		{"Ollama", "REPORT_TEST_OLLAMA", "deep", "3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			address := os.Getenv(c.server)
			if address == "" {
				t.Skipf("%s is not set; run make test-models", c.server)
			}
			var feeds []string
			for _, name := range []string{"arstechnica.xml", "bbc-world.xml", "github-blog.atom", "slashdot.rdf", "theverge.atom"} {
				feeds = append(feeds, standin.Shared(t, "corpus/feeds/"+name))
			}
			home := standin.NewHome(t)
			home.Profile("real", "feeds: ["+strings.Join(feeds, ", ")+"]", "max_age: none", "meaning: off", "deadline: 2h",
				"depth: "+c.depth, "stories: "+c.stories, "model: "+os.Getenv("REPORT_TEST_MODEL"),
				"llm: {base_url: "+address+", max_cost_per_run: 0, timeout: 1h}")
			d := home.Digest("--profile", "real", "--offline")
			home.Expect(0, "verify")

			copied, sentences := 0, d.Overview
			for _, s := range d.Stories {
				sentences = append(sentences, s.Sentences...)
			}
			for _, s := range sentences {
				if s.Kind == news.Written && slices.Contains(s.Evidence, s.Text) {
					copied++
				}
			}
			r := d.Receipt
			t.Log(home.Expect(0, "show").Stdout)
			t.Logf("%d of %d sentences passed, %d of them copied word for word; calls: %+v", r.SentencesWritten, r.SentencesWritten+r.SentencesReplaced, copied, r.Calls)
			if r.SentencesWritten == 0 || r.Cost != 0 {
				t.Errorf("receipt: %+v", r)
			}
		})
	}
}
