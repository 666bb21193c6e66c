package rank

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"report/internal/text"
)

// chatter is what people say about their interests, rather than the interests.
var chatter = sync.OnceValue(func() []string {
	return text.Terms("want like love enjoy read follow interested care show keep tell give current news article post " +
		"paper story especially including mostly mainly also really please use useful work people new main thing stuff " +
		"anything everything etc well made good best latest matter related topic update")
})

// The parts of a refusal, such as ", but not crypto or Web3.js".
const (
	refusalOpening = `(^|[.,;:(\n]\s*|\bbut\s+)(i('m| am)?\s+)?`
	refusalWord    = `(no|not|nothing|never|except|avoid|skip|ignore|without|don['’]t|do not)\s`
	restOfSentence = `([^.;)\n]|\.\S)*`
)

var (
	refusal   = regexp.MustCompile(`(?i)` + refusalOpening + refusalWord + restOfSentence)
	quoted    = regexp.MustCompile(`"[^"]+"|“[^”]+”`)
	clauseEnd = regexp.MustCompile(`[,;:!?()\n，、。；]|\.(\s|$)|\s(and|or)\s`)
)

// wantedPart drops what the reader refuses, which would otherwise be searched for.
func wantedPart(prose string) string {
	return strings.TrimSpace(refusal.ReplaceAllString(prose, "$1"))
}

func quotedIn(prose string) []string { return quoted.FindAllString(prose, -1) }

func withoutQuoted(prose string) string { return quoted.ReplaceAllString(prose, "") }

// A placedWord is a word with its offset in the prose.
type placedWord struct {
	at   int
	text string
}

func tellingWords(prose string) (words []placedWord) {
	for at, word := range text.Words(prose) {
		term := text.Term(word)
		if term != "" && !slices.Contains(chatter(), term) && !text.IsVerbGo(prose, at, word) {
			words = append(words, placedWord{at, word})
		}
	}
	return words
}

// subjectsOf returns the telling words of each clause that has any.
func subjectsOf(prose string) (subjects []string) {
	for _, clause := range clauseEnd.Split(prose, -1) {
		telling := slices.DeleteFunc(strings.Fields(clause), func(field string) bool { return len(tellingWords(field)) == 0 })
		if len(telling) > 0 {
			subjects = append(subjects, strings.Join(telling, " "))
		}
	}
	return subjects
}

// topicNames returns the names in prose that opens with one, as "I am learning
// Rust and follow Zig" does. In "chips, AI and science", AI is no more the topic
// than the rest, and there are none.
func topicNames(prose string) (names []string) {
	prose = withoutQuoted(prose)
	words := tellingWords(prose)
	for _, word := range words {
		if !isName(prose, word) {
			continue
		}
		if len(names) == 0 && clauseEnd.MatchString(prose[words[0].at:word.at]) {
			return nil
		}
		names = append(names, word.text)
	}
	return names
}

// isName goes by capitals. The first word has one anyway, so there it takes
// "Python is" for a name, and not "Large language models".
func isName(prose string, word placedWord) bool {
	if word.at == 0 && unicode.IsUpper(rune(prose[0])) && strings.HasPrefix(prose[len(word.text):], " is ") {
		return true
	}
	return isNameAt(prose, word.at) || strings.ContainsFunc(word.text[1:], unicode.IsUpper)
}

// isNameAt reports whether the word at s[at:] has a capital in mid-sentence.
func isNameAt(s string, at int) bool {
	if at < 2 || s[at] < 'A' || s[at] > 'Z' || s[at-1] != ' ' {
		return false
	}
	before := s[at-2]
	return before == ',' || text.IsASCIILetter(before)
}
