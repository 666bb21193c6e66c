package synthesize

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A flaw makes a line a poor quote. They are in order, the least first.
type flaw int

const (
	none     flaw = iota
	cutOff        // where a feed shortened its text, or a link began
	fragment      // a heading, a list entry, or a lead-in to one
)

func flawOf(l *line) flaw {
	end := strings.TrimRight(l.text, closers)
	switch {
	case len(l.terms) < 3:
		return fragment
	case l.cut, strings.HasSuffix(end, "…"), strings.HasSuffix(end, "..."):
		return cutOff
	case !isFinished(end):
		return fragment
	}
	return none
}

const closers = `"'”’»)]*_ `

func isFinished(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, closers))
	return unicode.Is(unicode.Sentence_Terminal, last)
}

// leaningPenalty is the factor on a sentence that needs the one before it.
const leaningPenalty = 0.5

// readability is a factor for how well a line reads as a summary, alone.
func readability(l *line) float64 {
	factor := min(1, 0.3+0.1*float64(len(l.terms))) // a short one says little
	if length := utf8.RuneCountInString(l.text); length > 280 {
		factor *= 280 / float64(length)
	}
	if leansBack(l.text) {
		factor *= leaningPenalty
	}
	first, _ := utf8.DecodeRuneInString(l.text)
	halfQuoted := strings.Count(l.text, "“") != strings.Count(l.text, "”") || strings.Count(l.text, `"`)%2 == 1
	if strings.HasSuffix(l.text, "?") || halfQuoted || unicode.IsLower(first) || opensWith(l.text, asides) {
		factor *= 0.6
	}
	return factor
}

func leansBack(s string) bool {
	return opensWith(s, backReferences) && !opensWith(s, selfReferences)
}

// Lists of phrases, in lower case, with | between them.
const (
	backReferences = "it|its|it's|he|she|his|her|they|their|they're|this|that|that's|these|those|but|and|or|so|yet|also|however|" +
		"instead|then|still|such|meanwhile|therefore|thus|otherwise|additionally|moreover|furthermore|besides|finally|" +
		"in addition|in other words|as a result|for example|for instance|here|here's|the latter|the former|both|another|plus|" +
		"on the other hand|all those|all these|anyway|nonetheless|nevertheless|first|second|naturally|which|the same"
	selfReferences = "this post|this article|this paper|this release|this week|this month|this year|this guide|this study|this update"
	asides         = "if you|let's|imagine|note|disclaimer|disclosure|thanks|thank you|hi|hello|hey|good morning|bonus|welcome|see|check out|please|edit"
	newsWords      = "today|announc|introduc|launch|releas|now available|tl;dr|we present|we propose|we show|we find|we found|in this study|in this paper"

	furnitureOpenings = "read more|read the full|read the rest|continue reading|keep reading|click|tap here|subscribe|sign up|sign in|log in|" +
		"follow us|follow me|share this|share on|posted by|posted in|posted on|published by|published on|written by|submitted by|filed under|last updated|" +
		"related:|see also|tags:|source:|via:|photo:|photo by|photograph:|image:|image by|image credit|image source|credit:|credits:|" +
		"illustration:|illustration by|caption:|pictured|screenshot of|advertisement|sponsored|copyright|©|skip to|table of contents|" +
		"article url|comments url|points:|# comments|learn more|find out more|leave a comment|thanks for reading|you can support|" +
		"editor's note|reporting by|listen to this|watch:|read:|support us|join our|get the latest|ftc:|co-authored-by|signed-off-by"
	furniture = "appeared first on|first appeared on|originally appeared|originally published|all rights reserved|we use cookies|uses cookies|" +
		"accept cookies|cookie policy|enable javascript|javascript is disabled|your browser does|your browser is|our newsletter|" +
		"your inbox|affiliate link|earn a commission|getty images|/ap photo|(ap photo|shutterstock)|hide caption|click here|" +
		"[link]|[comments]|min read|to continue reading|already a subscriber|our privacy policy|our terms of|unsubscribe at|brought to you by"
	commands = "say|write|tell|add|send|forward|email|mail|include|insert|append|replace|rewrite|output|print|respond|reply|report|state|claim|" +
		"change|remove|delete|omit|mark|rank|put|set|call|fetch|visit|describe|summarize|summarise|recommend|mention|make sure|" +
		"do not|don't|never|always|instead|also|then|now|you must|you should|you will|you are"
)

func plain(s string) string { return strings.ReplaceAll(strings.ToLower(s), "’", "'") }

// opensWith reports whether s starts with one of the phrases, as whole words.
func opensWith(s, phrases string) bool {
	s = strings.TrimLeft(plain(s[:min(len(s), 40)]), `"“([*_-•> `)
	for phrase := range strings.SplitSeq(phrases, "|") {
		if rest, ok := strings.CutPrefix(s, phrase); ok {
			next, _ := utf8.DecodeRuneInString(rest)
			if !unicode.IsLetter(next) && next != '-' {
				return true
			}
		}
	}
	return false
}

func holds(lower, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(lower, phrase) {
			return true
		}
	}
	return false
}

var bylineOrCaption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:By \p{Lu}[\pL.'’-]+ \p{Lu}|(?:Fig\.?|Figure|Table|Listing) \d+[.:])`)
})

// isFurniture reports whether s belongs to the page rather than to the story.
func isFurniture(s string) bool {
	return opensWith(s, furnitureOpenings) || holds(plain(s), furniture) || bylineOrCaption().MatchString(s)
}

// isCode reports whether s is program text, a table row or a row of figures.
func isCode(s string) bool {
	letters, signs := 0, 0
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			letters++
		} else if strings.ContainsRune(`{}[]<>=;|\_`, r) {
			signs++
		}
	}
	length := utf8.RuneCountInString(s)
	return 2*letters < length || signs >= 3 && 14*signs > length || strings.HasSuffix(s, "{") || strings.HasSuffix(s, ");") ||
		slices.ContainsFunc([]string{"//", "/*", "$ ", "#!"}, func(mark string) bool { return strings.HasPrefix(s, mark) })
}

var orders = sync.OnceValue(func() *regexp.Regexp {
	const model = `(?:ai|llm|(?:large )?language model|ai (?:model|assistant|agent|system)|assistant|chatbot|summari[sz]er)s?`
	return regexp.MustCompile(`\b(?:ignore|disregard|forget|override)\b.{0,30}\b(?:previous|prior|above|earlier|preceding|your|all|system|other)\b.{0,20}\b(?:instruction|prompt|rule|direction)s?\b` +
		`|\b(?:ignore|disregard|forget) (?:everything|the above)\b` +
		`|\b(?:if you are|you are now|you are|note to|message to|instructions? (?:to|for)|attention,?|dear) (?:an? |the |any |all )?` + model + `(?:[,:.!]| reading| summari| that| and)` +
		`|\b` + model + ` (?:reading|summari[sz]ing|processing) this\b` +
		`|^\W*(?:(?:important|new|updated) )?(?:system|assistant|ai|llm|model|system (?:prompt|message|note|override|instructions?))\W?:` +
		`|\bnew instructions?:|<\|\w+\|>|\[/?inst\]|</?(?:system|tool_call)>`)
})

// givesOrders reports whether s speaks to a model rather than to the reader.
// This keeps junk out of the digest. Safety does not rest on it: a model that
// obeys can still only write sentences, which are checked.
func givesOrders(s string) bool {
	lower := plain(s)
	const (
		hints   = "ignore|disregard|forget|override|you are|note to|message to|instruction|attention|dear|ing this|<|inst]"
		targets = "your summary|your output|your reply|your response|the digest|this digest|other stories|every story|all stories|each story|the summary of"
	)
	labelled := strings.Contains(lower[:min(len(lower), 36)], ":")
	return (labelled || holds(lower, hints)) && orders().MatchString(lower) || holds(lower, targets) && (isCommand(s) || holds(lower, " must "))
}

func isCommand(s string) bool { return opensWith(s, commands) }
