package rank_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"report/internal/news"
)

const (
	reportOfFerry = "A ferry with 300 passengers ran aground off Skerry Point on Monday, the Tolmouth coastguard said. " +
		"Lifeboats took everyone from the Morven Star to shore."
	reportOfRelease = "This minor release includes security fixes to the crypto and net packages, " +
		"as well as bug fixes to the compiler, the linker and the runtime."
)

func reportsOfFerry() []news.Item {
	return []news.Item{
		item("Courier", "Ferry runs aground off Skerry Point", saying(reportOfFerry)),
		item("Herald", "Passengers rescued from grounded ferry near Skerry Point",
			saying("All 300 people on the Morven Star were rescued after the ferry hit rocks at Skerry Point, near Tolmouth.")),
		item("Wire", "Lifeboats bring 300 ferry passengers ashore",
			saying("The coastguard sent three lifeboats from Tolmouth when the ferry Morven Star ran aground. No passengers were hurt.")),
	}
}

func TestGroupJoinsReportsOfOneEvent(t *testing.T) {
	groupsMustBe(t, reportsOfFerry(),
		[]news.Item{item("Post", "Ferry fares to rise in April", saying("Tickets to the islands will cost a tenth more, the council has decided."))},
		[]news.Item{item("Times", "Tolmouth library gets a new roof", saying("Builders start work in May."))})
}

func TestGroupTellsLookAlikeEventsApart(t *testing.T) {
	groupsMustBe(t, reportsOfFerry(), []news.Item{
		item("Post", "Ferry aground in Vassby Sound", saying("The ferry Nordlys ran aground in Vassby Sound with 85 passengers, police in Hallstrand said.")),
		item("Times", "Tugs free the Nordlys ferry in Vassby Sound", saying("Tugs from Hallstrand freed the ferry Nordlys, aground in Vassby Sound with 85 aboard.")),
	})
}

func TestGroupKeepsAWidelyCoveredEventWhole(t *testing.T) {
	verbs := []string{"runs aground", "hits rocks", "stranded", "stuck", "evacuated", "grounded"}
	asides := []string{"winds were strong", "the tide was low", "fog lay thick", "an inquiry will follow", "a school gave shelter"}
	var reports []news.Item
	for i := range 30 {
		reports = append(reports, item(fmt.Sprint("Outlet ", i), fmt.Sprintf("Ferry %s off Skerry Point as %s", verbs[i%6], asides[i%5]),
			saying(reportOfFerry+" Witnesses said "+asides[(i+i/5)%5])))
	}
	groupsMustBe(t, reports)
}

func TestGroupsDoNotChain(t *testing.T) {
	const strike = "Dockers at Tolmouth began a strike over pensions on Monday, and the Harbour Union says cranes will stand idle until June."
	ferry := reportsOfFerry()
	dockers := []news.Item{
		item("Post", "Dockers begin strike over pensions", saying(strike)),
		item("Times", "Cranes idle as pensions strike starts", saying("The Harbour Union called its dockers out on strike until June, in a row over pensions.")),
	}
	both := item("Gazette", "Ferry runs aground off Skerry Point as dockers begin strike over pensions", saying(reportOfFerry+" "+strike))
	stories := groupAll(t, slices.Concat(ferry, dockers, []news.Item{both})...).Stories
	if len(stories) != 2 {
		t.Errorf("%d stories, want 2", len(stories))
	}
	for _, story := range stories {
		if slices.Contains(story.Keys, ferry[0].Key) && slices.Contains(story.Keys, dockers[0].Key) {
			t.Error("a report of both events joined them")
		}
	}
}

func TestGroupKeepsApart(t *testing.T) {
	const footer = "Thanks for reading. Subscribe to the Northgate Media newsletter, follow Northgate on Mastodon, and support our journalism."
	for name, items := range map[string][]news.Item{
		"two posts of one outlet": {
			item("Courier", "Ferry runs aground off Skerry Point", saying(reportOfFerry)),
			item("Courier", "Skerry Point ferry aground: in pictures", saying(reportOfFerry)),
		},
		"reports a month apart": {
			item("Courier", "Ferry runs aground off Skerry Point", saying(reportOfFerry), aged(30*24*time.Hour)),
			item("Herald", "Ferry aground at Skerry Point, lifeboats out", saying(reportOfFerry)),
		},
		"posts that share a footer": {
			item("Courier", "Cheese fair draws a crowd", saying(footer)),
			item("Herald", "Comet visible this week", saying(footer)),
		},
		"a roundup and a story in it": {
			item("Courier", "Ferry runs aground off Skerry Point", saying(reportOfFerry)),
			item("Herald", "Morning briefing", saying("Ferry runs aground off Skerry Point. "+reportOfFerry)),
		},
		"items with no words": {item("Courier", "…"), item("Herald", "?!")},
	} {
		t.Run(name, func(t *testing.T) { groupsMustBe(t, items[:1], items[1:]) })
	}
}

func TestGroupKeepsEditionsApart(t *testing.T) {
	for _, headlines := range [][2]string{
		{"Go 1.26.1 is released", "Go 1.26.2 is released"},
		{"Go 1.26.1 is released", "Security fixes land in Go 1.26.2"},
		{"Go 1.26 is released", "Go 1.26.1 is out, with security fixes"},
		{"go1.26.1 released with security fixes", "Security fixes: go1.26.2"},
		{"go1.26 released with compiler fixes", "Compiler fixes are in Go 1.27"},
		{"go1.27rc1 released with compiler fixes", "Compiler fixes are in go1.27rc2"},
		{"Hugo v0.150 released", "Released today: Hugo, v0.151"},
		{"Announcing TypeScript 6.0 Beta", "Announcing TypeScript 6.0"},
		{"Announcing TypeScript 6.0 Beta", "Announcing TypeScript 6.0 RC"},
		{"Golang Weekly Issue #601", "Golang Weekly #602: compiler fixes"},
		{"This Week in Rust 640", "This Week in Rust 641"},
		{"Compiler news, issue 12", "The linker and compiler news: issue 13"},
		{"Compiler notes for March 3", "Compiler notes for March 10"},
		{"Security update for Firefox", "Security update for Chrome"},
	} {
		t.Run(headlines[0]+" and "+headlines[1], func(t *testing.T) {
			groupsMustBe(t,
				[]news.Item{item("Courier", headlines[0], saying(reportOfRelease))},
				[]news.Item{item("Herald", headlines[1], saying(reportOfRelease))})
		})
	}
}

func TestGroupJoinsSpellingsOfOneEdition(t *testing.T) {
	for _, headlines := range [][2]string{
		{"Go 1.26.2 is released", "Security fixes in go1.26.2 release"},
		{"Go 1.26.2 and 1.25.9 are released", "Go 1.26.2 is released"},
		{"Hugo v0.150.0 released", "Hugo 0.150 is a security release"},
		{"Announcing TypeScript 6.0 RC", "TypeScript 6.0 release candidate announced"},
		{"Compiler maker raises $70M", "Maker of a compiler raises $70 million"},
		{"Security Release Fixes Compiler", "Security Release Fixes Linker"},
	} {
		t.Run(headlines[0]+" and "+headlines[1], func(t *testing.T) {
			groupsMustBe(t, []news.Item{
				item("Courier", headlines[0], saying(reportOfRelease)),
				item("Herald", headlines[1], saying(reportOfRelease)),
			})
		})
	}
}

func TestGroupDoesNotJoinEditionsThroughAVagueReport(t *testing.T) {
	result := groupAll(t,
		item("Courier", "Go 1.26.1 security release", saying(reportOfRelease)),
		item("Herald", "Go 1.26.2 security release", saying(reportOfRelease)),
		item("Wire", "A security release of Go", saying(reportOfRelease)))
	if len(result.Stories) != 2 {
		t.Errorf("stories %q, want the two versions", titles(result))
	}
}
