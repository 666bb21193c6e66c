package rank

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"report/internal/news"
	"report/internal/text"
)

// mostAlso bounds the other reports and the discussions listed under a story.
const mostAlso = 8

// tell gives every story its verdict, and writes out those that may be needed.
func (p *pool) tell(stories []*story) {
	needed := 4*(p.Profile.Stories+p.Profile.MoreLinks) + 40
	for place, s := range stories {
		lead := s.docs[0]
		if len(s.docs) > 1 {
			s.judge(fmt.Sprintf("merged into %q from %s", lead.Title, lead.Source))
		}
		lead.verdict = "ranked at place " + strconv.Itoa(place+1)
		isNew := slices.ContainsFunc(s.docs, func(d *doc) bool { return d.New })
		if place < needed || isNew && !p.result.New {
			told := news.Story{Report: news.ReportOf(lead.Item), Why: p.why(s), Follows: s.follows, Score: s.score, New: isNew}
			s.listReports(&told)
			p.result.Stories = append(p.result.Stories, told)
		}
		p.result.New = p.result.New || isNew
	}
}

func (s *story) listReports(told *news.Story) {
	reserved, linked := map[news.Key]bool{0: true}, map[string]bool{}
	for i, d := range s.docs {
		address := text.CanonicalURL(d.URL)
		isThread := d.Discussion != nil && d.URL == d.Discussion.URL
		if i > 0 && d.URL != "" && !isThread && !reserved[d.Key] && !linked[address] && len(told.Also) < mostAlso {
			told.Also = append(told.Also, news.ReportOf(d.Item))
		}
		linked[address] = true
		for _, key := range []news.Key{d.Key, d.GUID} {
			if !reserved[key] {
				reserved[key], told.Keys = true, append(told.Keys, key)
			}
		}
		if d.Discussion != nil && len(told.Discussions) < mostAlso &&
			!slices.ContainsFunc(told.Discussions, func(known news.Discussion) bool { return known.URL == d.Discussion.URL }) {
			told.Discussions = append(told.Discussions, *d.Discussion)
		}
	}
}

// why gives the strongest reasons for a story, in a few words.
func (p *pool) why(s *story) string {
	const mostWords, mostReasons = 3, 3
	d, reasons := s.best, []string{}
	reason := func(holds bool, words string) {
		if holds && len(reasons) < mostReasons {
			reasons = append(reasons, words)
		}
	}
	for _, as := range []role{keyword, required, interest} {
		found, _ := p.matches(d, as)
		reason(len(found) > 0 && len(reasons) == 0 && (as != interest || d.fit != onTopic && p.hasTheWords(d)),
			"mentions "+strings.Join(found[:min(len(found), mostWords)], ", "))
	}
	reason(len(reasons) == 0 && d.fit == onTopic, "close to your interests")
	reason(len(s.sources) > mostWords, fmt.Sprintf("carried by %d sources", len(s.sources)))
	others := slices.DeleteFunc(slices.Clone(s.sources), func(name string) bool { return name == s.docs[0].Source })
	reason(len(others) > 0 && len(s.sources) <= mostWords, "also on "+strings.Join(others, " and "))
	reason(d.parts.Preference >= 1.4, "like what you marked")
	reason(d.parts.Points >= 1.2, "voted well above the usual")
	reason(p.sources[d.Source].isRare(), "from a source that seldom posts")
	reason(d.Weight > 1, "from a source you favour")
	reason(len(reasons) == 0, "among the latest from your sources")
	return strings.Join(reasons, "; ")
}
