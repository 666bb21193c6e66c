package rank_test

import (
	"strings"
	"testing"
	"time"

	"report/internal/news"
)

func reportWithGUID(it *news.Item) { it.GUID = news.KeyOf("tag:courier,2026:17") }

func TestCopiesAreOneStory(t *testing.T) {
	for name, items := range map[string][]news.Item{
		"one address, with tracking": {
			item("Courier", "Harbour bridge reopens", linkedTo("https://courier.example/bridge")),
			item("Forum", "Good news for commuters", linkedTo("http://www.courier.example/bridge/?utm_source=forum")),
		},
		"one id, after an edit": {
			item("Courier", "Bridge to reopen", reportWithGUID),
			item("Courier", "Traffic flows again", reportWithGUID),
		},
		"one headline, whatever its case and marks": {
			item("Courier", "Mayor’s bridge reopens — at last", saying("Traffic flows.")),
			item("Herald", "MAYOR'S BRIDGE REOPENS: AT LAST!", saying(reportOfRelease)),
		},
		"a short headline with one text": {
			item("Courier", "Notes", saying("Traffic flows.")),
			item("Herald", "Notes", saying("Traffic flows.")),
		},
		"a post that its outlet lists twice": {
			item("Courier", "Thin servers", saying("Traffic flows."), linkedTo("https://courier.example/a")),
			item("Courier", "Thin servers", saying("Traffic flows."), linkedTo("https://courier.example/b")),
		},
		"an aggregator's links to two sites": {
			item("Forum", "Harbour bridge reopens", aged(20*time.Hour), linkedTo("https://courier.example/a")),
			item("Forum", "Harbour bridge reopens", linkedTo("https://herald.example/a")),
		},
	} {
		t.Run(name, func(t *testing.T) { groupsMustBe(t, items) })
	}
}

func TestOneHeadlineIsNotAlwaysACopy(t *testing.T) {
	for name, items := range map[string][]news.Item{
		"a daily series": {
			item("Courier", "Not much happened today", saying("It rained."), aged(25*time.Hour), linkedTo("https://courier.example/1")),
			item("Courier", "Not much happened today", saying("It rained."), linkedTo("https://courier.example/2")),
		},
		"weekly editions from two sources": {
			item("Courier", "This week in harbour news", saying("A crane arrived."), aged(7*24*time.Hour)),
			item("Herald", "This week in harbour news", saying("Dredging ended.")),
		},
		"one version of two projects": {
			item("Calendar", "v2.0.0", saying("What's changed: bump the linter. Full changelog on the site.")),
			item("Linker", "v2.0.0", saying("What's changed: bump the parser. Full changelog on the site.")),
		},
		"a headline that says nothing": {
			item("Courier", "Release notes", saying("The linker is faster.")),
			item("Herald", "Release notes", saying("Dark mode has come to the calendar.")),
		},
	} {
		t.Run(name, func(t *testing.T) { groupsMustBe(t, items[:1], items[1:]) })
	}
}

func TestACopyIsListedUnderItsStory(t *testing.T) {
	result := groupAll(t, item("Herald", "Harbour bridge reopens"), item("Courier", "Harbour bridge reopens", saying(reportOfFerry)))
	if len(result.Stories) != 1 || len(result.Stories[0].Also) != 1 || result.Stories[0].Also[0].Source != "Herald" {
		t.Fatalf("stories %+v, want one with the Herald under it", result.Stories)
	}
	if verdict := result.Candidates[1].Verdict; !strings.HasPrefix(verdict, "merged into") {
		t.Errorf("the copy's verdict is %q", verdict)
	}
}
