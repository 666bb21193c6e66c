package rank

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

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

type phrase struct {
	*text.Phrase
	typed string
	role  role
}

// A query is what the profile and the marks ask for.
type query struct {
	phrases   []phrase
	interests string   // without what the reader does not want
	subjects  []string // the keywords, and the clauses of the interests
	known     map[phraseKey]bool
}

type phraseKey struct {
	terms string
	role  role
}

// What a phrase counts beside an ordinary keyword.
var (
	interestWeight = tune("iw", 0.1)
	centralWeight  = tune("cw", 1.5) // a keyword that the interests name too
)

// chatter is what people say about their interests, rather than the interests.
const chatter = "want like love enjoy read follow interested care show keep tell give current news article post paper story " +
	"especially including mostly mainly also really please use useful work people new main thing stuff anything everything " +
	"etc well made good best latest matter related topic update"

var proseRules = sync.OnceValue(func() (rules struct{ unwanted, quoted, clauseEnd *regexp.Regexp }) {
	rules.unwanted = regexp.MustCompile(`(?i)(^|[.,;:(\n]\s*|\bbut\s+)(i('m| am)?\s+)?(no|not|nothing|never|except|avoid|skip|ignore|without|don['’]t|do not)\s([^.;)\n]|\.\S)*`)
	rules.quoted = regexp.MustCompile(`"[^"]+"|“[^”]+”`)
	rules.clauseEnd = regexp.MustCompile(`[,;:!?()\n，、。；]|\.(\s|$)|\s(and|or)\s`)
	return rules
})

func newQuery(profile *config.Profile, marks []news.Mark) *query {
	q := &query{known: map[phraseKey]bool{}, subjects: slices.Clone(profile.Keywords)}
	q.add(keyword, profile.Keywords...)
	if profile.Interests != "" {
		q.addInterests(profile.Interests, len(profile.Keywords) == 0)
	}
	q.add(required, profile.Require...)
	q.add(excluded, profile.Exclude...)
	for _, mark := range marks {
		switch {
		case mark.URL != "":
		case mark.More:
			q.add(liked, mark.Text)
		default:
			q.add(disliked, mark.Text)
		}
	}
	return q
}

func (q *query) add(as role, keywords ...string) {
	for _, typed := range keywords {
		p := phrase{text.NewPhrase(typed), strings.Trim(typed, `"“” `), as}
		p.Literal = as == excluded
		key := phraseKey{role: as}
		for _, form := range p.Forms() {
			if form.Term == "" || p.Literal {
				form.Term = form.Folded
			}
			key.terms += form.Term + " "
		}
		if key.terms != "" && !q.known[key] {
			q.known[key], q.phrases = true, append(q.phrases, p)
		}
	}
}

// addInterests takes the telling words from prose. All of it, at full weight,
// would drown the keywords.
func (q *query) addInterests(prose string, alone bool) {
	rules, skipped := proseRules(), text.Terms(chatter)
	q.interests = strings.TrimSpace(rules.unwanted.ReplaceAllString(prose, "$1"))
	q.add(keyword, rules.quoted.FindAllString(q.interests, -1)...)
	prose = rules.quoted.ReplaceAllString(q.interests, "")
	for at, word := range text.Words(prose) {
		if term := text.Term(word); term == "" || slices.Contains(skipped, term) || text.IsVerbGo(prose, at, word) {
			continue
		}
		if alone && (isNameAt(prose, at) || strings.ContainsFunc(word[1:], unicode.IsUpper) || at == 0 && strings.ContainsFunc(word, unicode.IsUpper)) {
			q.add(keyword, word)
		} else {
			q.add(interest, word)
		}
	}
	for _, clause := range rules.clauseEnd.Split(q.interests, -1) {
		var telling []string
		for _, word := range strings.Fields(clause) {
			if slices.ContainsFunc(text.Terms(word), func(term string) bool { return !slices.Contains(skipped, term) }) {
				telling = append(telling, word)
			}
		}
		if alone && len(telling) > 0 {
			q.subjects = append(q.subjects, strings.Join(telling, " "))
		}
	}
}

// weightOf says how much a phrase counts in BM25.
func (q *query) weightOf(p phrase) float64 {
	switch {
	case p.role == keyword && p.In(q.interests):
		return centralWeight
	case p.role == keyword, p.role == interest && !q.has(keyword):
		return 1
	case p.role == interest:
		return interestWeight
	}
	return 0
}

// has reports whether any phrase has the role.
func (q *query) has(as role) bool {
	return slices.ContainsFunc(q.phrases, func(p phrase) bool { return p.role == as })
}

// isNameAt reports whether the word at s[at:] has a capital in mid-sentence.
func isNameAt(s string, at int) bool {
	return at >= 2 && s[at]-'A' < 26 && s[at-1] == ' ' && ((s[at-2]|0x20)-'a' < 26 || s[at-2] == ',')
}
