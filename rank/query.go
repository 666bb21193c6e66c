package rank

import (
	"slices"
	"strings"

	"report/internal/config"
	"report/internal/news"
	"report/internal/text"
)

// A role is what a phrase is looked for as.
type role uint8

const (
	keyword  role = iota // a keyword, or a name or quoted phrase in the interests
	interest             // any other telling word of the interests
	required
	excluded
	liked
	disliked
)

// What a phrase counts in BM25 beside an ordinary keyword.
const (
	interestWeight = 0.1 // at full weight, prose would drown the keywords
	centralWeight  = 1.5 // a keyword that the interests name too
)

type phrase struct {
	*text.Phrase
	typed string
	role  role
}

// A query is what the profile and the marks ask for.
type query struct {
	phrases   []phrase
	interests string   // without what the reader does not want
	subjects  []string // the keywords or, with none, the clauses of the interests
	known     map[phraseKey]bool
}

// A phraseKey is equal for phrases that would match the same words.
type phraseKey struct {
	terms string
	role  role
}

func newQuery(profile *config.Profile, marks []news.Mark) *query {
	q := &query{known: map[phraseKey]bool{}, interests: wantedPart(profile.Interests), subjects: profile.Keywords}
	q.add(keyword, profile.Keywords...)
	q.add(keyword, quotedIn(q.interests)...)
	if len(profile.Keywords) == 0 {
		q.subjects = subjectsOf(q.interests)
		q.add(keyword, topicNames(q.interests)...)
	}
	for _, word := range tellingWords(withoutQuoted(q.interests)) {
		q.add(interest, word.text)
	}
	q.add(required, profile.Require...)
	q.add(excluded, profile.Exclude...)
	for _, mark := range marks {
		switch {
		case mark.URL != "": // a story's headline is compared, not searched for
		case mark.More:
			q.add(liked, mark.Text)
		default:
			q.add(disliked, mark.Text)
		}
	}
	return q
}

// add skips repeats, and words of the interests that are keywords already.
func (q *query) add(as role, keywords ...string) {
	for _, typed := range keywords {
		p := phrase{text.NewPhrase(typed), strings.Trim(typed, `"“” `), as}
		p.Literal = as == excluded
		key := phraseKey{p.terms(), as}
		if key.terms == "" || q.known[key] || as == interest && q.known[phraseKey{key.terms, keyword}] {
			continue
		}
		q.known[key] = true
		q.phrases = append(q.phrases, p)
	}
}

func (p phrase) terms() string {
	var terms []string
	for _, form := range p.Forms() {
		if form.Term == "" || p.Literal {
			terms = append(terms, form.Folded)
		} else {
			terms = append(terms, form.Term)
		}
	}
	return strings.Join(terms, " ")
}

// weightOf says how much a phrase counts in BM25.
func (q *query) weightOf(p phrase) float64 {
	switch {
	case p.role == keyword && p.In(q.interests):
		return centralWeight
	case p.role == keyword:
		return 1
	case p.role == interest && q.has(keyword):
		return interestWeight
	case p.role == interest:
		return 1
	}
	return 0
}

// has reports whether any phrase has the role.
func (q *query) has(as role) bool {
	return slices.ContainsFunc(q.phrases, func(p phrase) bool { return p.role == as })
}
