package rank

import (
	"math"
	"slices"
	"time"
)

// A source is what the pool shows of one feed or community.
type source struct {
	items       int
	first, last time.Time
	votes       []int // sorted
}

func (p *pool) surveySources() {
	p.sources = map[string]*source{}
	for _, d := range p.docs {
		s := p.sources[d.Source]
		if s == nil {
			s = &source{first: d.since, last: d.since}
			p.sources[d.Source] = s
		}
		s.items++
		if d.since.Before(s.first) {
			s.first = d.since
		} else if d.since.After(s.last) {
			s.last = d.since
		}
		if votes, known := votesOf(d); known {
			s.votes = append(s.votes, votes)
		}
	}
	for _, s := range p.sources {
		slices.Sort(s.votes)
	}
}

func votesOf(d *doc) (votes int, known bool) {
	if d.Discussion == nil || d.Discussion.Points == nil {
		return 0, false
	}
	return max(*d.Discussion.Points, 0), true
}

// isRare reports whether the source posts less than once a fortnight.
func (s *source) isRare() bool {
	return s.items > 1 && s.last.Sub(s.first)/time.Duration(s.items-1) > 14*day
}

// acclaim compares votes with the source's median, so that 40 on a small site
// can count for more than 200 on a large one.
func (s *source) acclaim(votes int) float64 {
	const (
		headStart  = 5   // so that 3 votes are not thrice as good as 1
		flattening = 0.2 // 32 times the votes double the result
	)
	median := s.votes[len(s.votes)/2]
	return math.Pow(float64(votes+headStart)/float64(median+headStart), flattening)
}
