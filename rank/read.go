package rank

import (
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"report/internal/news"
	"report/internal/text"
)

// A doc is an item as ranking sees it.
type doc struct {
	*news.Item
	index int
	since time.Time

	length float64 // in words, those of the title weighted
	hits   []hit
	vector
	headline news.Key // equal for titles with the same words

	parts   news.ScoreParts
	related float64 // likeness to the best matches
	fit     fit
	liking  float64 // the marks' factor is two to this power
	score   float64
	verdict string
	leads   bool
}

// A hit counts one phrase of the query in one doc.
type hit struct {
	phrase             int32
	title, body, inURL uint16
}

const (
	titleWeight = 3
	// leadWords is how much of a text stands for it when docs are compared.
	// The query is looked for in all of it.
	leadWords = 220
)

// read analyses every item, on all cores.
func read(in Input) *pool {
	p := &pool{Input: in, query: newQuery(in.Profile, in.Marks), vocabulary: newVocabulary(), zone: in.Profile.Timezone.Location()}
	p.docs = make([]*doc, len(in.Items))
	docs := make([]doc, len(in.Items))
	inParallel(len(docs), func(from, to int) {
		r := p.newReader()
		for i := from; i < to; i++ {
			docs[i] = r.read(&in.Items[i])
			docs[i].index, p.docs[i] = i, &docs[i]
		}
	})
	p.vocabulary.weigh(p.docs)
	return p
}

// inParallel shares the numbers below n among the cores.
func inParallel(n int, work func(from, to int)) {
	var group sync.WaitGroup
	share := max(n/runtime.GOMAXPROCS(0)+1, 256)
	for from := 0; from < n; from += share {
		group.Go(func() { work(from, min(from+share, n)) })
	}
	group.Wait()
}

// A reader analyses each distinct word once, and remembers the result.
type reader struct {
	*pool
	words  map[string]entry
	opened [][]int32 // lists of phrases, which entries point into
	// openers marks the first two letters of the query's phrases. Past the
	// lead, words that start otherwise need not be looked up at all.
	openers [32][32]bool

	hits   []hit
	terms  []term
	places []uint16 // by term id: one more than its place in terms
}

type entry struct {
	id    uint32 // zero for a stop word
	opens uint32
}

func (p *pool) newReader() *reader {
	r := &reader{pool: p, words: map[string]entry{}, opened: [][]int32{nil}}
	for _, phrase := range p.query.phrases {
		switch first := phrase.Forms()[0].Folded; {
		case len(first) > 1:
			r.openers[first[0]&31][first[1]&31] = true
		default:
			r.openers[first[0]&31] = [32]bool(slices.Repeat([]bool{true}, 32))
		}
	}
	return r
}

func (r *reader) mayOpen(word string) bool {
	return len(word) < 2 || (word[0]|0x20)-'a' >= 26 || (word[1]|0x20)-'a' >= 26 || r.openers[word[0]&31][word[1]&31]
}

func (r *reader) lookUp(word string) entry {
	e, known := r.words[word]
	if known {
		return e
	}
	form := r.vocabulary.form(word)
	var opens []int32
	for i, phrase := range r.query.phrases {
		if r.mayOpen(word) && phrase.Opens(form.Form) {
			opens = append(opens, int32(i))
		}
	}
	if e.id = form.id; opens != nil {
		e.opens, r.opened = uint32(len(r.opened)), append(r.opened, opens)
	}
	if short := int(e.id) + 1 - len(r.places); short > 0 {
		r.places = append(r.places, make([]uint16, short)...)
	}
	r.words[word] = e
	return e
}

func (r *reader) read(it *news.Item) doc {
	d := doc{Item: it, since: it.Since()}
	r.hits, r.terms = r.hits[:0], r.terms[:0]
	d.length = titleWeight * r.scan(it.Title, leadWords, 2, func(h *hit) *uint16 { return &h.title })
	d.titleTerms = len(r.terms)
	d.length += r.scan(it.Text, leadWords, 1, func(h *hit) *uint16 { return &h.body })
	if _, address, ok := strings.Cut(it.URL, "://"); ok && len(r.query.phrases) > 0 {
		address, _, _ = strings.Cut(address, "?")
		r.scan(address, 0, 0, func(h *hit) *uint16 { return &h.inURL })
	}
	for _, t := range r.terms {
		r.places[t.id()] = 0
	}
	d.hits, d.terms = slices.Clone(r.hits), slices.Clone(r.terms)
	if words := headlineWords(it.Title); len(words) > 0 {
		d.headline = news.KeyOf(words...)
	}
	return d
}

// scan counts the query's phrases in s and the terms of its first lead words.
// It returns the number of words.
func (r *reader) scan(s string, lead int, weight term, counter func(*hit) *uint16) float64 {
	n := 0
	for at, word := range text.Words(s) {
		if n++; n > lead && !r.mayOpen(word) {
			continue
		}
		e := r.lookUp(word)
		for _, i := range r.opened[e.opens] {
			if r.query.phrases[i].At(s, at, word) {
				count := counter(r.hitOf(i))
				*count = min(*count+1, 1000)
			}
		}
		if n > lead || e.id == 0 || text.IsVerbGo(s, at, word) {
			continue
		}
		if r.places[e.id] == 0 {
			r.terms = append(r.terms, newTerm(e.id))
			r.places[e.id] = uint16(len(r.terms))
		}
		r.terms[r.places[e.id]-1].count(weight, word[0]-'0' < 10 || weight == 1 && isNameAt(s, at))
	}
	return float64(n)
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

// readText gives the vector of a text that is no item.
func (r *reader) readText(title, body string) *doc {
	d := r.read(&news.Item{Title: title, Text: body})
	r.vocabulary.measure(&d.vector)
	return &d
}

func headlineWords(title string) []string {
	words := make([]string, 0, 16)
	for _, word := range text.Words(strings.ReplaceAll(strings.ToLower(title), "’", "'")) {
		words = append(words, word)
	}
	return words
}

// matches lists the phrases of a role that the doc holds, the title's first.
func (p *pool) matches(d *doc, as role) (typed []string, inTitle bool) {
	for _, h := range d.hits {
		if phrase := &p.query.phrases[h.phrase]; phrase.role == as && (h.title+h.body > 0 || as == keyword) {
			typed, inTitle = append(typed, phrase.typed), inTitle || h.title > 0
		}
	}
	return typed, inTitle
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(parsed.Hostname()), "www.")
}
