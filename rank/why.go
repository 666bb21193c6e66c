package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	mostReasons = 3
	mostNamed   = 3 // words or sources in one reason

	// Smaller factors than these are not worth a mention.
	notablePreference = 1.4
	notableAcclaim    = 1.2
)

// why gives the strongest reasons for a story, in a few words.
func (p *pool) why(s *story) string {
	d := s.best
	reasons := []string{cmp.Or(p.topicReason(s.docs[0]), p.topicReason(d)), s.coverageReason()}
	if d.parts.Preference >= notablePreference {
		reasons = append(reasons, "like what you marked")
	}
	if d.parts.Points >= notableAcclaim {
		reasons = append(reasons, "voted well above the usual")
	}
	if p.sources[d.Source].isRare() {
		reasons = append(reasons, "from a source that seldom posts")
	}
	if d.Weight > 1 {
		reasons = append(reasons, "from a source you favour")
	}
	reasons = slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" })
	if len(reasons) == 0 {
		return "among the latest from your sources"
	}
	return strings.Join(reasons[:min(len(reasons), mostReasons)], "; ")
}

func (p *pool) topicReason(d *doc) string {
	for _, as := range []role{keyword, required} {
		if found, _ := p.matches(d, as); len(found) > 0 {
			return mentions(found)
		}
	}
	if d.fit == onTopic || d.fit == likely {
		return "close to your interests"
	}
	if found, _ := p.matches(d, interest); p.showsTopic(d) {
		return mentions(found)
	}
	return ""
}

func mentions(words []string) string {
	return "mentions " + strings.Join(words[:min(len(words), mostNamed)], ", ")
}

func (s *story) coverageReason() string {
	switch {
	case len(s.sources) > mostNamed:
		return fmt.Sprintf("carried by %d sources", len(s.sources))
	case len(s.sources) > 1:
		others := slices.DeleteFunc(slices.Clone(s.sources), func(name string) bool { return name == s.docs[0].Source })
		return "also on " + strings.Join(others, " and ")
	}
	return ""
}
