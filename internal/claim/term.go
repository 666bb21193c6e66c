package claim

import (
	"slices"
	"strings"
)

type class uint8

const (
	ordinary class = iota
	name
	amount // a number, version or time of day
	date
)

// A term is a word with content, a name, an amount or a date. Sentences are
// compared as lists of terms.
type term struct {
	text   string // as written
	folded string
	key    string // the stem, or the value
	class  class
	meaning
	setting

	capital, past, passive bool
	grave                  bool // it says too much to be a paraphrase of anything but a synonym

	unit, rate string  // of an amount: $ and months, in "$20 a month"
	digits     string  // as written, without points and commas
	scale      float64 // what the words after the digits multiply them by
}

// A setting is what the grammar before a term says about it.
type setting struct {
	sentence, clause int
	lead             string // the preposition before it
	bare             bool   // no article or preposition comes before it
	joined           bool   // nothing but a space parts it from the term before
	cue              cue    // the cues that come right before it
	hint             cue    // those, the weak ones, and what it says itself
}

// isUnlisted reports whether a word is in no list and is not built like an English word.
func (t *term) isUnlisted() bool {
	endings := []string{"ed", "ing", "ly", "tion", "tions", "ment", "ments", "ity", "ness", "ive", "ous", "able", "ful"}
	return !t.known && !slices.ContainsFunc(endings, func(ending string) bool {
		return len(t.folded) > len(ending)+2 && strings.HasSuffix(t.folded, ending)
	})
}

// isName also takes an unlisted word that opens a sentence for a name.
func (t *term) isName() bool {
	return t.class == name || t.class == ordinary && t.capital && t.isUnlisted()
}

// isFact reports whether a term must be in the evidence, however the rest is worded.
func (t *term) isFact() bool { return t.class != ordinary || t.grave || t.isName() }

// isGeneral reports whether a word only connects, or names a kind of thing, as "deal" does.
func (t *term) isGeneral() bool { return t.glue || t.subject }

// root removes the endings that the stemmer leaves on prosecutor, winner and closure.
func (t *term) root() string {
	for _, ending := range []string{"or", "ner", "er", "ur", "ist", "al", "aci", "i", "e"} {
		if base, found := strings.CutSuffix(t.key, ending); found && (len(base) > 3 || base == "win") {
			return base
		}
	}
	return t.key
}

// opposes reports whether two words are opposites that no negation evens out.
func (t *term) opposes(other *term) bool {
	if t.class != ordinary || t.cue&negation != other.cue&negation {
		return false
	}
	listed := slices.ContainsFunc(t.senses, func(sense int) bool { return slices.Contains(other.senses, sense^1) })
	return listed || negates(t.key, other.key) || negates(other.key, t.key)
}

// negates reports whether one stem is the other with a prefix, as unsafe is.
func negates(long, short string) bool {
	prefix, found := strings.CutSuffix(long, short)
	return found && len(short) > 3 && slices.Contains([]string{"un", "in", "im", "il", "ir", "dis", "non"}, prefix)
}
