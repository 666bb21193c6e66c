package rank_test

import (
	"strings"
	"testing"
	"time"

	"report/internal/config"
	"report/internal/news"
)

func TestScreenSaysWhyAnItemCannotCompete(t *testing.T) {
	const week = 7 * 24 * time.Hour
	dayOnly := func(it *news.Item) { it.Precision = news.DayOnly }
	undated := func(it *news.Item) { it.Published = nil }
	seenLongAgo := func(it *news.Item) { it.FirstSeen = now.Add(-2 * week) }
	for name, c := range map[string]struct {
		item    news.Item
		verdict string
	}{
		"excluded in the title":        {item("Courier", "Ferry firm is hiring"), `filtered by exclude: "hiring"`},
		"excluded far into the text":   {item("Courier", "Ferry news", saying(strings.Repeat("word ", 500)+"Hiring")), "filtered by exclude"},
		"excluded only in the address": {item("Courier", "Ferry news", linkedTo("https://courier.example/hiring/1")), "ranked"},
		"not required":                 {item("Courier", "Bridge news"), "filtered by require"},
		"too old":                      {item("Courier", "Ferry news", aged(week+time.Hour)), "too old"},
		"a bare date on its last day":  {item("Courier", "Ferry news", aged(week+time.Hour), dayOnly), "ranked"},
		"undated and just seen":        {item("Courier", "Ferry news", undated), "ranked"},
		"undated and seen long ago":    {item("Courier", "Ferry news", undated, seenLongAgo), "too old"},
		"dated in the future":          {item("Courier", "Ferry news", aged(-week), seenLongAgo), "too old"},
	} {
		t.Run(name, func(t *testing.T) {
			profile := profileWith()
			profile.Require, profile.Exclude, profile.MaxAge = []string{"ferry"}, []string{"hiring"}, config.Duration(week)
			if got := ranked(t, profile, c.item).Candidates[0].Verdict; !strings.HasPrefix(got, c.verdict) {
				t.Errorf("verdict %q, want %q", got, c.verdict)
			}
		})
	}
}

func TestScreenExcludesABareLinkToAnExcludedArticle(t *testing.T) {
	profile, article := profileWith(), linkedTo("https://courier.example/boats")
	profile.Exclude = []string{"sponsored"}
	result := ranked(t, profile, item("Courier", "Ten boats", saying("A sponsored post."), article), item("Forum", "Boats I like", article))
	if len(result.Stories) != 0 {
		t.Errorf("stories %q, want none", titles(result))
	}
}
