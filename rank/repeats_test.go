package rank_test

import (
	"strings"
	"testing"
	"time"

	"report/internal/news"
	"report/rank"
)

func TestRepeatsAcrossDays(t *testing.T) {
	const leftOut, pointer, plain = "left out", "shown with a pointer", "shown with no pointer"
	yesterday := aged(26 * time.Hour)
	delivered := []news.Item{
		item("Courier", "Ferry runs aground off Skerry Point", saying(reportOfFerry), yesterday, reportWithGUID),
		item("Go Blog", "Go 1.26.1 is released", saying(reportOfRelease), yesterday),
		item("Wire", "Storm injures 12 in Vassby", saying("A storm tore roofs from houses in Vassby and Hallstrand."), yesterday),
		item("Diary", "Not much happened today", saying("A quiet day, with some rain."), yesterday),
	}
	moved := linkedTo("https://elsewhere.example/moved")
	for name, c := range map[string]struct {
		item news.Item
		want string
	}{
		"the same address":            {item("Forum", "Look at this", linkedTo(delivered[0].URL+"?utm_source=forum")), leftOut},
		"the same id":                 {item("Courier", "A new headline", reportWithGUID), leftOut},
		"the same headline elsewhere": {item("Forum", "Ferry Runs Aground Off Skerry Point"), leftOut},
		"the same post, moved":        {item("Wire", "Storm injures 12 in Vassby", yesterday, moved), leftOut},
		"a retelling":                 {reportsOfFerry()[2], leftOut},
		"a development": {item("Herald", "Captain arrested over Skerry Point ferry grounding",
			saying("Police in Tolmouth arrested the captain of the Morven Star, the ferry that ran aground off Skerry Point.")), pointer},
		"a follow-up by the same outlet": {item("Courier", "Skerry Point ferry towed to Tolmouth",
			saying("The ferry Morven Star, which ran aground off Skerry Point with 300 passengers, is back in port.")), pointer},
		"a figure that has changed":       {item("Herald", "Storm injures 40 people in Vassby", saying(delivered[2].Text)), pointer},
		"the next version, from a paper":  {item("Herald", "Go 1.26.2 is released", saying(reportOfRelease)), pointer},
		"the next version, from its blog": {item("Go Blog", "Go 1.26.2 is released", saying(reportOfRelease)), plain},
		"the next of a series":            {item("Diary", "Not much happened today", saying("A quiet day, with some sun."), linkedTo("https://diary.example/2")), plain},
		"another story on the subject":    {item("Herald", "Ferry fares to rise in April", saying("Tickets will cost a tenth more.")), plain},
	} {
		t.Run(name, func(t *testing.T) {
			result, got := reportsAfter(t, delivered, c.item), leftOut
			if len(result.Stories) > 0 {
				got = plain
				if result.Stories[0].Follows != nil {
					got = pointer
				}
			}
			if got != c.want || result.New != (got != leftOut) {
				t.Errorf("%s, with New %v; want %s", got, result.New, c.want)
			}
		})
	}
}

func TestARetellingIsKnownFromTheDigestAlone(t *testing.T) {
	reports := reportsOfFerry()
	story := groupAll(t, reports[0]).Stories[0]
	story.Text, story.Sentences = "", []news.Sentence{{Text: reportOfFerry, Kind: news.Quote}}
	in := reportInput(reports[2])
	reportsDelivered(&in, now.Add(-24*time.Hour), []news.Story{story})

	verdict := rank.Rank(t.Context(), in).Candidates[0].Verdict
	if !strings.Contains(verdict, `a retelling of "Ferry runs aground off Skerry Point", already shown on 9 Mar`) {
		t.Errorf("verdict %q", verdict)
	}
}

func TestACopyOfAnyHeadlineOfADeliveredStoryIsLeftOut(t *testing.T) {
	for _, report := range reportsOfFerry() {
		if result := reportsAfter(t, reportsOfFerry(), item("Forum", report.Title)); len(result.Stories) != 0 {
			t.Errorf("%q was shown again", report.Title)
		}
	}
}
