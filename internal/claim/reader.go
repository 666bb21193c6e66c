package claim

import (
	"slices"
	"strings"
	"unicode"
)

// A reader turns sentences into terms.
type reader struct {
	terms   []term
	words   []word // of the current sentence
	at      int
	next    setting // what is known so far of the term to come
	opening bool    // a capital here need not mark a name
	spoken  bool    // a verb of saying has gone before
}

func (r *reader) readSentence(index int, sentence string) {
	r.words, r.at, r.opening, r.spoken = split(sentence), 0, true, false
	r.next.sentence = index
	for r.newClause(); r.at < len(r.words); {
		r.at += r.step()
	}
	r.newClause()
}

// ahead returns the word n places on, or an empty one beyond the sentence.
func (r *reader) ahead(n int) word {
	if at := r.at + n; at >= 0 && at < len(r.words) {
		return r.words[at]
	}
	return word{}
}

// previous returns the last term that was read, if it is of the current clause.
func (r *reader) previous() *term {
	if n := len(r.terms); n > 0 && r.terms[n-1].clause == r.next.clause {
		return &r.terms[n-1]
	}
	return nil
}

// step reads one word or phrase, and returns its length in words.
func (r *reader) step() int {
	w := r.ahead(0)
	text, s, length := phrase(r.words[r.at:])
	if n := r.rate(); n > 0 {
		return n
	}
	if r.isPronounOne() {
		r.grammar(text, spelling{})
		return 1
	}
	if t, n := r.amount(s); n > 0 {
		return r.add(t, n)
	}
	if !w.isAlphanumeric() {
		r.mark(w)
		return 1
	}
	if key := r.date(text, s); key != "" {
		return r.add(term{class: date, key: key}, length)
	}
	cues := r.cuesOf(text, s, r.ahead(length))
	if !r.isNameSpelledAsGrammar(text, cues) {
		r.noteCues(text, s, cues)
		if isGrammar(w, s, length) {
			r.next.cue |= cues
			r.grammar(text, s)
			return length
		}
	}
	if text == "after" || text == "before" {
		r.newClause()
	}
	r.add(r.content(text, s), length)
	r.next.cue = cues
	return length
}

// isGrammar reports whether a word or phrase has no content of its own.
func isGrammar(w word, s spelling, length int) bool {
	first := firstRune(w.text)
	cuePhrase := length > 1 && s.cue != 0 && !isUnspaced(first) // "plans to"
	return s.part != "" || cuePhrase || unicode.Is(unicode.Hiragana, first)
}

// isNameSpelledAsGrammar spots Will, and IT, MIT or EST outside a line of capitals.
func (r *reader) isNameSpelledAsGrammar(text string, cues cue) bool {
	w := r.ahead(0)
	if text == "will" {
		return w.isCapital() && !r.opening && !r.next.joined
	}
	return w.text == "US" || cues == 0 && w.isAllCapitals() && !r.ahead(-1).isAllCapitals() && !r.ahead(1).isAllCapitals()
}

// content makes a term of an ordinary word or a name.
func (r *reader) content(text string, s spelling) term {
	w := r.ahead(0)
	t := term{folded: text, capital: w.isCapital(), grave: s.grave, past: s.past || strings.HasSuffix(text, "ed")}
	switch {
	case s.form != "":
		t.folded = s.form
	case w.text == "US":
		t.folded = "usa"
	case w.isInitials():
		t.folded = strings.ReplaceAll(text, ".", "")
	}
	t.key = stem(americanized(t.folded))
	t.meaning = meanings()[t.key]
	if t.capital && !r.opening || w.isSpelledAsName() {
		t.class = name
	}
	return t
}

// isPronounOne spots "one of them" and "no one", which count nothing.
func (r *reader) isPronounOne() bool {
	switch r.ahead(0).folded {
	case "one":
		return r.at+1 == len(r.words) || r.ahead(1).folded == "of" || r.ahead(-1).folded == "no"
	case "一":
		t, length := readAmount(r.words[r.at:])
		return length == 1 && t.unit == ""
	}
	return false
}

// amount reads an amount. The length is 0 if none starts here.
func (r *reader) amount(s spelling) (t term, length int) {
	w := r.ahead(0)
	if isMinus := w.text == "-" && w.spaced && r.ahead(1).isNumeral() && !r.ahead(1).spaced; isMinus {
		t, length = readAmount(r.words[r.at+1:])
		t.key = "-" + t.key
		return t, length + min(length, 1)
	}
	if !s.startsAmount() && !unicode.IsDigit(firstRune(strings.TrimPrefix(w.folded, "v"))) {
		return t, 0
	}
	return readAmount(r.words[r.at:])
}

// rate reads the end of "$20 a month" or "2,000 writes per second" into the
// amount before it, and returns its length.
func (r *reader) rate() int {
	if !r.next.joined || !slices.Contains([]string{"per", "/", "a", "an", "each", "every"}, r.ahead(0).folded) {
		return 0
	}
	_, s, length := phrase(r.words[r.at+1:])
	for i := len(r.terms) - 1; s.unit != "" && i >= max(0, len(r.terms)-2); i-- {
		if t := &r.terms[i]; t.class == amount && t.clause == r.next.clause {
			t.rate = s.unit
			return 1 + length
		}
	}
	return 0
}

// date returns the key of a month or day, or nothing.
func (r *reader) date(text string, s spelling) string {
	capital, beforeNumber := r.ahead(0).isCapital(), r.ahead(1).isNumeral()
	if text == "may" {
		inTitleCase := r.opening || r.ahead(1).isCapital()
		if beforeNumber || r.next.lead != "" && r.ahead(-1).folded == r.next.lead || capital && !inTitleCase {
			return "month5"
		}
	}
	everydayWord := len(text) <= 3 || text == "march" // as "mar" and "wed" are
	if everydayWord && !capital && !beforeNumber {
		return ""
	}
	return s.date
}

// cuesOf returns the cues that a word gives to what follows it.
func (r *reader) cuesOf(text string, s spelling, following word) cue {
	switch {
	case text == "could" && following.folded == "not", text == "no" && following.text == ".": // was unable to; number
		return 0
	case text == "would" && r.spoken:
		return future
	}
	return s.cue
}

func (r *reader) noteCues(text string, s spelling, cues cue) {
	r.next.hint |= cues | s.weak
	r.spoken = r.spoken || s.weak&allegation != 0 || strings.HasPrefix(text, "announce") || text == "if"
}

// grammar notes a word that has no content of its own.
func (r *reader) grammar(text string, s spelling) {
	r.opening, r.next.joined = false, false
	if last := r.previous(); text == "or" && last != nil {
		r.next.hint |= last.hint // "cannot read or write"
	}
	switch s.part {
	case "join":
		r.newClause()
		r.next.hint = s.weak
	case "preposition":
		r.next.lead, r.next.bare = text, false
	case "article":
		r.next.bare = false
	}
}

// mark notes a punctuation mark.
func (r *reader) mark(w word) {
	switch {
	case w.text == "." && len(r.ahead(-1).text) <= 4: // most likely an abbreviation
	case strings.ContainsAny(w.text, ".!?:。"):
		r.opening = true
		r.newClause()
	case strings.ContainsAny(w.text, ",;()—、"):
		r.newClause()
	case w.text == `"`:
		r.opening = r.opening || w.spaced
	}
}

// newClause gives a cue that nothing followed to the term before it, and starts afresh.
func (r *reader) newClause() {
	if last := r.previous(); last != nil {
		last.cue |= r.next.cue
		last.hint |= r.next.hint
	}
	r.next = setting{sentence: r.next.sentence, clause: r.next.clause + 1, bare: true}
}

// add appends the term that the next words spell, and returns their number.
func (r *reader) add(t term, length int) int {
	for i, w := range r.words[r.at : r.at+length] {
		if i > 0 && w.spaced {
			t.text += " "
		}
		t.text += w.text
	}
	t.setting = r.next
	t.hint |= t.cue
	if last := r.previous(); last != nil && t.lead == "by" && t.class != amount {
		last.passive = last.past
	}
	r.terms = append(r.terms, t)
	r.next = setting{sentence: t.sentence, clause: t.clause, bare: true, joined: true}
	r.opening = false
	return length
}
