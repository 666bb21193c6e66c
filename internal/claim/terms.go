package claim

import (
	"slices"
	"strings"
	"unicode"
)

type class uint8

const (
	ordinary class = iota
	name
	amount
	date
)

// A term is a word with content, a name, an amount or a date, with what the
// grammar around it says. Sentences are compared as lists of terms.
type term struct {
	text   string // as written
	folded string
	key    string // the stem, or the value
	class  class
	meaning
	unit, rate string  // of an amount
	digits     string  // as written, without points and commas
	scale      float64 // what the words after the digits multiply them by

	sentence, clause int
	lead             string // the preposition before it
	bare             bool   // no article or preposition comes before it
	joined           bool   // nothing but a space parts it from the term before
	past, passive    bool
	capital          bool
	cue              cue // the cues that come right before it
	hint             cue // those, the weak ones, and what it says itself
}

// A passage is one or more sentences, read into terms.
type passage struct {
	terms   []term
	clauses int
	byKey   map[string][]int // indexes into terms
	bySense map[int][]int
	byRoot  map[string][]int
}

func read(sentences ...string) *passage {
	p := &passage{byKey: map[string][]int{}, bySense: map[int][]int{}, byRoot: map[string][]int{}}
	for i, sentence := range sentences {
		r := reader{passage: p, words: split(sentence), next: term{sentence: i, clause: -1}, opening: true}
		r.newClause()
		for r.at < len(r.words) {
			r.at += r.step()
		}
		r.endClause()
	}
	for i := range p.terms {
		t := &p.terms[i]
		p.byKey[t.key] = append(p.byKey[t.key], i)
		p.byRoot[root(t)] = append(p.byRoot[root(t)], i)
		for _, sense := range t.senses {
			p.bySense[sense] = append(p.bySense[sense], i)
		}
	}
	return p
}

// A reader reads one sentence into a passage.
type reader struct {
	*passage
	words   []word
	at      int
	next    term // what is known so far of the term to come
	opening bool // a capital here need not mark a name
	spoken  bool // a verb of saying has gone before
}

// step reads one word or phrase, and returns its length in words.
func (r *reader) step() int {
	w, rest := r.words[r.at], r.words[r.at:]
	text, s, length := phrase(rest)
	first := firstRune(w.text)
	if t, n := r.amount(s); n > 0 {
		r.add(t, n)
		return n
	}
	if !unicode.In(first, unicode.Letter, unicode.Digit) {
		r.mark(w)
		return 1
	}
	capital := unicode.IsUpper(first)
	innerCapital := strings.ContainsFunc(w.text[1:], unicode.IsUpper)
	if month := r.month(text, s); month != "" {
		r.add(term{class: date, key: month}, length)
		return length
	}
	if innerCapital && len(w.text) > 2 && w.text[1] == '.' && s.form == "" && w.text == strings.ToUpper(w.text) {
		text = strings.ReplaceAll(text, ".", "") // D.C. is DC
	}
	if text == "us" && innerCapital {
		s = spelling{form: "usa"}
	}
	if isName := innerCapital && (text == "it" || text == "who") || text == "will" && capital && !r.opening && !r.next.joined; !isName {
		r.noteCues(text, s, rest[length:])
		isPhrase := length > 1 && s.cue != 0 && !isUnspaced(first)
		if s.part != "" || isPhrase || unicode.Is(unicode.Hiragana, first) {
			r.grammar(text, s)
			return length
		}
	}
	if text == "after" || text == "before" {
		r.newClause()
	}
	t := term{folded: text, key: stem(text), past: s.past || strings.HasSuffix(text, "ed"), capital: capital}
	if s.form != "" {
		t.folded, t.key = s.form, stem(s.form)
	}
	t.meaning = meanings()[t.key]
	if capital && !r.opening || innerCapital || isKatakana(first) || strings.ContainsAny(w.text, "0123456789._+#") {
		t.class = name
	}
	r.add(t, length)
	r.next.cue |= r.cuesOf(text, s, rest[length:])
	return length
}

// amount reads an amount, if one starts here.
func (r *reader) amount(s spelling) (term, int) {
	w, rest := r.words[r.at], r.words[r.at:]
	if w.text == "-" && (w.spaced || r.at == 0) && len(rest) > 1 && !rest[1].spaced {
		t, n := readAmount(rest[1:])
		t.key = "-" + t.key
		return t, n + min(n, 1)
	}
	if !s.isNumber && !s.currency && s.magnitude == 0 && s.amount == "" && !unicode.IsDigit(firstRune(strings.TrimPrefix(w.folded, "v"))) {
		return term{}, 0
	}
	t, n := readAmount(rest)
	pronoun := w.folded == "一" || w.folded == "one" && (len(rest) == 1 || rest[1].folded == "of" || r.next.cue&negation != 0)
	if pronoun && n == 1 && t.unit == "" {
		r.words[r.at].folded = "it"
		return t, 0
	}
	return t, n
}

// month returns the key of a month or day. Some are everyday words unless they have a capital.
func (r *reader) month(text string, s spelling) string {
	capital := unicode.IsUpper(firstRune(r.words[r.at].text))
	beforeNumber := r.at+1 < len(r.words) && unicode.IsDigit(firstRune(r.words[r.at+1].text))
	switch {
	case text == "may" && (beforeNumber || r.next.lead != "" || capital && !r.opening && !r.inTitleCase()):
		return "month5"
	case (len(text) <= 4 && text != "june" && text != "july" || text == "march") && !capital && !beforeNumber:
		return ""
	}
	return s.date
}

// inTitleCase reports whether the next word has a capital, as it would in a headline.
func (r *reader) inTitleCase() bool {
	return r.at+1 < len(r.words) && unicode.IsUpper(firstRune(r.words[r.at+1].text))
}

// cuesOf returns the cues that a word gives to what follows it.
func (r *reader) cuesOf(text string, s spelling, following []word) cue {
	next := ""
	if len(following) > 0 {
		next = following[0].folded
	}
	switch {
	case text == "could" && next == "not", text == "no" && next == ".": // was unable to; number
		return 0
	case text == "would" && r.spoken:
		return future
	}
	return s.cue
}

func (r *reader) noteCues(text string, s spelling, following []word) {
	cues := r.cuesOf(text, s, following)
	r.next.hint |= cues | s.weak
	r.spoken = r.spoken || s.weak&allegation != 0 || strings.HasPrefix(text, "announce") || text == "if"
	if s.part != "" || strings.Contains(text, "_") {
		r.next.cue |= cues
	}
}

// grammar notes a word that has no content of its own.
func (r *reader) grammar(text string, s spelling) {
	r.opening, r.next.joined = false, false
	if last := len(r.terms) - 1; text == "or" && last >= 0 {
		r.next.hint |= r.terms[last].hint // "cannot read or write"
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

func (r *reader) mark(w word) {
	switch {
	case w.text == "." && r.at > 0 && len(r.words[r.at-1].text) <= 4: // most likely an abbreviation
	case strings.ContainsAny(w.text, ".!?:。"):
		r.opening = true
		r.newClause()
	case strings.ContainsAny(w.text, ",;()—、"):
		r.newClause()
	case w.text == `"`:
		r.opening = r.opening || w.spaced
	}
}

func (r *reader) newClause() {
	r.endClause()
	r.next = term{sentence: r.next.sentence, clause: r.clauses, bare: true}
	r.clauses++
}

// endClause gives a cue that nothing followed to the term before it.
func (r *reader) endClause() {
	if last := len(r.terms) - 1; last >= 0 && r.terms[last].clause == r.next.clause {
		r.terms[last].cue |= r.next.cue
		r.terms[last].hint |= r.next.hint
	}
}

func (r *reader) add(t term, length int) {
	for i, w := range r.words[r.at : r.at+length] {
		if i > 0 && w.spaced {
			t.text += " "
		}
		t.text += w.text
	}
	n := r.next
	t.sentence, t.clause, t.lead, t.bare, t.joined, t.cue = n.sentence, n.clause, n.lead, n.bare, n.joined, n.cue
	t.hint = n.hint | n.cue
	if last := len(r.terms) - 1; t.lead == "by" && t.class != amount && last >= 0 {
		r.terms[last].passive = r.terms[last].past
	}
	r.terms = append(r.terms, t)
	r.next = term{sentence: n.sentence, clause: n.clause, bare: true, joined: true}
	r.opening = false
}

// root removes the endings that the stemmer leaves on prosecutor, winner and closure.
func root(t *term) string {
	for _, ending := range []string{"or", "ner", "er", "ur", "ist", "al", "aci", "i", "e"} {
		if base, found := strings.CutSuffix(t.key, ending); found && (len(base) > 3 || base == "win") {
			return base
		}
	}
	return t.key
}

// matches returns the indexes of the passage's terms that say what t says.
func (p *passage) matches(t *term) []int {
	found := slices.Clone(p.byKey[t.key])
	switch t.class {
	case ordinary:
		for _, sense := range t.senses {
			found = append(found, p.bySense[sense]...)
		}
		found = append(found, p.byRoot[root(t)]...)
	case name:
		// Russian stands for Russia, and the other way round.
		for _, ending := range []string{"n", "an", "ian", "i"} {
			if base := strings.TrimSuffix(t.folded, ending); len(base) > 4 && !t.known {
				found = append(append(found, p.byKey[stem(base)]...), p.byKey[stem(t.folded+ending)]...)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
