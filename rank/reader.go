package rank

import (
	"slices"
	"strings"

	"report/internal/news"
	"report/internal/text"
)

const (
	// titleWeight is how many times a word of the title counts in BM25, and
	// titleRepeats in a vector.
	titleWeight  = 3
	titleRepeats = 2
	// leadWords is how much of a text stands for it when docs are compared.
	// The query is looked for in all of it.
	leadWords = 220
	mostHits  = 1000
)

// A field is a part of an item.
type field int

const (
	titleField field = iota
	bodyField
	addressField
)

// A reader turns items into docs, on one core.
type reader struct {
	*lexicon

	// These are reused from one item to the next.
	hits   []hit
	terms  []term
	places []uint16 // by term id: one more than its place in terms
	words  []byte
}

func (p *pool) newReader() *reader { return &reader{lexicon: newLexicon(p.vocabulary, p.query)} }

func (r *reader) read(it *news.Item) doc {
	d := doc{Item: it, since: it.Since(), headline: r.headlineKey(it.Title)}
	r.hits, r.terms = r.hits[:0], r.terms[:0]
	d.length = titleWeight * r.scan(it.Title, titleField)
	d.titleTerms = len(r.terms)
	d.length += r.scan(it.Text, bodyField)
	if _, address, ok := strings.Cut(it.URL, "://"); ok && len(r.query.phrases) > 0 {
		address, _, _ = strings.Cut(address, "?")
		r.scan(address, addressField)
	}
	for _, t := range r.terms {
		r.places[t.id()] = 0
	}
	d.hits, d.terms = slices.Clone(r.hits), slices.Clone(r.terms)
	return d
}

// readText gives the vector of a text that is no item.
func (r *reader) readText(title, body string) *doc {
	d := r.read(&news.Item{Title: title, Text: body})
	r.vocabulary.weighNewTerms()
	d.measure(r.vocabulary.idf)
	return &d
}

// scan counts the query's phrases in s and the terms of its lead. It returns
// the number of words.
func (r *reader) scan(s string, in field) float64 {
	words := 0
	for at, word := range text.Words(s) {
		words++
		inLead := words <= leadWords && in != addressField
		if !inLead && !r.mayOpen(word) {
			continue
		}
		e := r.lookUp(word)
		if e.opens != 0 {
			r.countPhrases(r.opened[e.opens], s, at, word, in)
		}
		if !inLead || e.id == 0 || text.IsVerbGo(s, at, word) {
			continue
		}
		// A capital says nothing in a title, which may have them throughout.
		isNumber := '0' <= word[0] && word[0] <= '9'
		if in == titleField {
			r.termOf(e.id).count(titleRepeats, isNumber)
		} else {
			r.termOf(e.id).count(1, isNumber || isNameAt(s, at))
		}
	}
	return float64(words)
}

func (r *reader) termOf(id uint32) *term {
	if missing := int(id) + 1 - len(r.places); missing > 0 {
		r.places = append(r.places, make([]uint16, missing)...)
	}
	if r.places[id] == 0 {
		r.terms = append(r.terms, newTerm(id))
		r.places[id] = uint16(len(r.terms))
	}
	return &r.terms[r.places[id]-1]
}

// countPhrases counts those of the phrases that stand at s[at:].
func (r *reader) countPhrases(phrases []int32, s string, at int, word string, in field) {
	for _, i := range phrases {
		if !r.query.phrases[i].At(s, at, word) {
			continue
		}
		switch h := r.hitOf(i); in {
		case titleField:
			h.title = min(h.title+1, mostHits)
		case bodyField:
			h.body = min(h.body+1, mostHits)
		case addressField:
			h.inURL = min(h.inURL+1, mostHits)
		}
	}
}

func (r *reader) hitOf(phrase int32) *hit {
	for i := range r.hits {
		if r.hits[i].phrase == phrase {
			return &r.hits[i]
		}
	}
	r.hits = append(r.hits, hit{phrase: phrase})
	return &r.hits[len(r.hits)-1]
}

// headlineKey overlooks case and punctuation. A title with no words has no key.
func (r *reader) headlineKey(title string) news.Key {
	r.words = r.words[:0]
	for _, word := range text.Words(strings.ReplaceAll(strings.ToLower(title), "’", "'")) {
		r.words = append(r.words, word...)
		r.words = append(r.words, ' ')
	}
	if len(r.words) == 0 {
		return 0
	}
	return news.KeyOf(string(r.words))
}
