package rank

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"report/internal/news"
	"report/internal/text"
)

// A story is the reports of one event.
type story struct {
	docs    []*doc // the lead first
	best    *doc   // whose score the story has
	sources []string
	score   float64
	worth   float64 // the score, less what the mix takes off
	follows *news.Earlier
}

// A source is what the pool shows of one feed or community.
type source struct {
	items, matching int
	first, last     time.Time
	points          []int // sorted
}

func (p *pool) surveySources() {
	p.sources = map[string]*source{}
	for _, d := range p.docs {
		s := p.sources[d.Source]
		if s == nil {
			s = &source{first: d.since, last: d.since}
			p.sources[d.Source] = s
		}
		if s.items++; p.hasTheWords(d) {
			s.matching++
		}
		if d.since.Before(s.first) {
			s.first = d.since
		} else if d.since.After(s.last) {
			s.last = d.since
		}
		if d.Discussion != nil && d.Discussion.Points != nil {
			s.points = append(s.points, *d.Discussion.Points)
		}
	}
	for _, s := range p.sources {
		slices.Sort(s.points)
	}
}

// isRare reports whether the source posts less than once a fortnight.
func (s *source) isRare() bool {
	return s.items > 1 && s.last.Sub(s.first)/time.Duration(s.items-1) > 14*day
}

// hasTheWords reports whether a doc holds a keyword, or more of the interests
// than a stray word in its text.
func (p *pool) hasTheWords(d *doc) bool {
	found := 0
	for _, h := range d.hits {
		switch role := p.query.phrases[h.phrase].role; {
		case role == keyword || role == interest && h.title > 0:
			return true
		case role == interest:
			found++
		}
	}
	return found >= 2+int(d.length)/500
}

// isRelevant gives the reader's own choice of sources the benefit of the doubt.
// Only a general source's items must show that they are on the topic.
func (p *pool) isRelevant(d *doc, wordsDecide bool) bool {
	const fewestOfGeneral = 6
	s := p.sources[d.Source]
	switch {
	case p.hasTheWords(d) || d.fit == onTopic || d.Weight > 1 || d.liking >= likingInText || p.query.has(required):
		return true
	case d.fit == offTopic:
		return s.matching*2 > s.items
	}
	return !wordsDecide || s.items < fewestOfGeneral || s.matching*3 >= s.items || d.related >= tune("rel", 0.05)
}

// wordsDecide reports whether lacking the words counts against a doc whose
// meaning was not measured. Prose alone is too weak to go by, as are keywords
// that match nothing.
func (p *pool) wordsDecide() bool {
	fits := map[fit]int{}
	for _, d := range p.open {
		fits[d.fit]++
	}
	if fits[offTopic]*3 > fits[onTopic] {
		return true
	}
	if len(p.Profile.Keywords) == 0 || slices.ContainsFunc(p.docs, p.hasTheWords) {
		return len(p.Profile.Keywords) > 0
	}
	if fits[onTopic] == 0 && len(p.open) > 0 {
		p.note("No item matched the profile's keywords or interests, so none was left out as off the topic.")
	}
	return false
}

// weigh scores the stories, and keeps those that are relevant.
func (p *pool) weigh(groups [][]*doc) (stories []*story) {
	wordsDecide := p.wordsDecide()
	for _, docs := range groups {
		s := &story{docs: docs}
		for _, d := range docs {
			s.sources = append(s.sources, d.Source)
		}
		slices.Sort(s.sources)
		s.sources = slices.Compact(s.sources)
		points := p.pointsOf(docs)
		for _, d := range docs {
			d.parts.Freshness = 0.5 + 0.5*math.Exp2(-float64(p.age(d))/float64(2*day))
			d.parts.Coverage, d.parts.Points = 1+0.3*math.Log2(float64(min(len(s.sources), 16))), points
			if d.parts.Source = cmp.Or(d.Weight, 1); p.sources[d.Source].isRare() {
				d.parts.Source *= 1.25
			}
			if d.score = d.relevance() * d.parts.Freshness * d.parts.Source * d.parts.Coverage * d.parts.Points; d.score > s.score {
				s.score, s.best = d.score, d
			}
		}
		if !slices.ContainsFunc(docs, func(d *doc) bool { return p.isRelevant(d, wordsDecide) }) {
			s.judge("not relevant to the profile's interests")
			continue
		}
		s.chooseLead()
		stories = append(stories, s)
	}
	return stories
}

func (s *story) judge(verdict string) {
	for _, d := range s.docs {
		d.verdict = verdict
	}
}

// pointsOf compares a story's votes with what is usual in their community, so
// that 40 on a small site can count for more than 200 on a large one.
func (p *pool) pointsOf(docs []*doc) float64 {
	var best float64
	for _, d := range docs {
		if d.Discussion != nil && d.Discussion.Points != nil {
			all := p.sources[d.Source].points
			best = max(best, math.Pow(float64(max(*d.Discussion.Points, 0)+5)/float64(max(all[len(all)/2], 0)+5), 0.2))
		}
	}
	if best == 0 || len(docs) > 1 && best < 1 {
		return 1
	}
	return min(max(best, 0.7), 1.6)
}

// chooseLead puts the primary or fullest report first. A report is primary if
// the headlines name its site, or if several sources link to it.
func (s *story) chooseLead() {
	if len(s.docs) > 1 {
		named, linked := map[string]bool{}, map[news.Key]float64{}
		for _, d := range s.docs {
			linked[d.Key]++
			for _, word := range text.Words(strings.ToLower(d.Title)) {
				named[word] = named[word] || !strings.Contains(strings.ToLower(d.Source), word)
			}
		}
		merit := map[*doc]float64{}
		for _, d := range s.docs {
			merit[d] = math.Log2(200+float64(min(len(d.Text), 8000))) + 2*min(linked[d.Key]-1, 2) + 2*math.Log2(d.parts.Source*d.parts.Preference)
			if named[siteName(d.URL)] {
				merit[d] += 6
			}
			if d.URL == "" || d.Discussion != nil && d.URL == d.Discussion.URL {
				merit[d] -= 8
			} else if d.Discussion != nil {
				merit[d]--
			}
		}
		slices.SortStableFunc(s.docs, func(a, b *doc) int { return cmp.Compare(merit[b], merit[a]) })
	}
	lead := s.docs[0]
	lead.leads, lead.score, lead.parts = true, s.score, s.best.parts
}

// siteName is "rust" for blog.rust-lang.org.
func siteName(address string) string {
	host := hostOf(address)
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if _, notIP := netip.ParseAddr(host); err != nil || notIP == nil {
		return ""
	}
	name, _, _ := strings.Cut(domain, ".")
	name, _, _ = strings.Cut(name, "-")
	return name
}
