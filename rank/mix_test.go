package rank_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"report/internal/news"
)

func voted(points int) func(*news.Item) {
	return func(it *news.Item) {
		it.Discussion = &news.Discussion{Site: it.Source, URL: it.URL + "/thread", Points: &points}
	}
}

func TestWhatLiftsAStoryAboveItsEqual(t *testing.T) {
	const lifted, plain = "Owls nest early", "Owls hunt late"
	older, month := aged(2*time.Hour), 30*24*time.Hour
	for name, c := range map[string]struct {
		items []news.Item
		why   string
	}{
		"freshness": {[]news.Item{item("Courier", lifted, aged(time.Minute))}, "mentions owl"},
		"weight":    {[]news.Item{item("Courier", lifted, older, func(it *news.Item) { it.Weight = 2 })}, "a source you favour"},
		"coverage":  {[]news.Item{item("Courier", lifted, older), item("Wire", lifted, older)}, "also on Wire"},
		"a rare source": {
			[]news.Item{item("Courier", lifted, older), item("Courier", "Last summer", aged(6*month))}, "seldom posts",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := ranked(t, profileWith("owl"), append([]news.Item{item("Herald", plain)}, c.items...)...)
			orderMustBe(t, result, lifted, plain)
			if why := result.Stories[0].Why; !strings.Contains(why, c.why) {
				t.Errorf("why is %q, want %q in it", why, c.why)
			}
		})
	}
}

func TestVotesCountRelativeToTheirCommunity(t *testing.T) {
	result := ranked(t, profileWith(),
		item("Large", "Bridge reopens", voted(200)), item("Large", "Dockers strike", voted(300)), item("Large", "Choir tours", voted(400)),
		item("Small", "Bus fares rise", voted(3)), item("Small", "Library shuts", voted(5)), item("Small", "Comet visible", voted(40)))
	if top := result.Stories[0]; top.Title != "Comet visible" || !strings.Contains(top.Why, "voted") {
		t.Errorf("%q leads: %s", top.Title, top.Why)
	}
}

func TestNoSourceTakesOver(t *testing.T) {
	profile := profileWith()
	profile.Stories = 3
	result := ranked(t, profile, append(generalNews(), item("Blog", "My shed", aged(24*time.Hour)))...)
	if !slices.Contains(titles(result)[:3], "My shed") {
		t.Errorf("order %q", titles(result))
	}
}

func TestNoSubjectTakesOver(t *testing.T) {
	profile := profileWith()
	profile.Stories = 2
	orderMustBe(t, ranked(t, profile,
		item("Courier", "Olympics budget doubles again"),
		item("Herald", "Olympics mascot unveiled downtown", aged(2*time.Hour)),
		item("Wire", "Comet visible tonight", aged(3*time.Hour))),
		"Olympics budget doubles again", "Comet visible tonight", "Olympics mascot unveiled downtown")
}

func TestAThinDayGivesNoFiller(t *testing.T) {
	result := ranked(t, profileWith("owl"), append(generalNews(), item("Wire", "Owls return"))...)
	orderMustBe(t, result, "Owls return")
	if verdict := candidate(t, result, "Dockers strike").Verdict; !strings.Contains(verdict, "not relevant") {
		t.Errorf("verdict %q", verdict)
	}
}

func TestASourceOnTheTopicNeedsNoKeyword(t *testing.T) {
	items := listing("Owl Trust", "Owls return", "Counting owls", "An owl's year", "Nest boxes", "Pellets explained", "Night walks")
	if result := ranked(t, profileWith("owl"), slices.Concat(items, generalNews())...); len(result.Stories) != len(items) {
		t.Errorf("stories %q, want the trust's six", titles(result))
	}
}

func TestThePrimaryOrFullestReportLeads(t *testing.T) {
	const headline = "Norvia opens its compiler"
	brief, full := item("Wire", headline, saying("In brief.")), item("Herald", headline, saying(strings.Repeat("A long account. ", 100)))
	primary := item("Company blog", headline, saying("We did."), linkedTo("https://blog.norvia.com/compiler"))
	for want, items := range map[string][]news.Item{"Herald": {brief, full}, "Company blog": {brief, full, primary}} {
		if lead := ranked(t, profileWith(), items...).Stories[0]; lead.Source != want || len(lead.Also) != len(items)-1 {
			t.Errorf("%s leads %d others, want %s", lead.Source, len(lead.Also), want)
		}
	}
}
