package claim

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

var (
	//go:embed words/grammar.txt
	grammarList string
	//go:embed words/meaning.txt
	meaningList string
)

// A cue is a set of the ways in which a statement can fall short of a fact.
type cue uint8

const (
	negation cue = 1 << iota
	doubt
	allegation
	future
)

// A spelling is what words/grammar.txt says about a word or phrase.
type spelling struct {
	part        string // article, preposition, join or filler; empty for a word with content
	cue, weak   cue
	form        string // the usual spelling
	past, grave bool

	isNumber, currency bool
	number, magnitude  float64
	unit, amount, date string
}

func (s spelling) startsAmount() bool {
	return s.isNumber || s.currency || s.magnitude > 0 || s.amount != ""
}

// A meaning is what words/meaning.txt says about a stem.
type meaning struct {
	known, glue, subject bool
	twoWay               bool  // a verb whose parties can change places
	senses               []int // sense n^1 is the opposite of sense n
}

var spellings = sync.OnceValue(func() map[string]spelling {
	all := map[string]spelling{}
	eachLine(grammarList, func(section string, words []string) {
		for i, word := range words {
			word = fold(word)
			s := all[word]
			if !s.noteKind(section) {
				if i == 0 {
					continue
				}
				s.noteValue(section, words[0])
			}
			all[word] = s
		}
	})
	return all
})

// noteKind records a section that is a plain list of words, and is false for any other.
func (s *spelling) noteKind(section string) bool {
	cues := map[string]cue{"negation": negation, "doubt": doubt, "allegation": allegation, "future": future}
	switch section {
	case "article", "preposition", "join", "filler":
		s.part = section
	case "negation", "doubt", "allegation", "future":
		s.cue |= cues[section]
	case "weak negation", "weak doubt", "weak allegation":
		s.weak |= cues[strings.TrimPrefix(section, "weak ")]
	case "grave":
		s.grave = true
	default:
		return false
	}
	return true
}

// noteValue records a section in which the head of each line is what the other words mean.
func (s *spelling) noteValue(section, head string) {
	value, _ := strconv.ParseFloat(head, 64)
	switch section {
	case "number":
		s.number, s.isNumber = value, true
	case "magnitude":
		s.magnitude = value
	case "unit", "currency":
		s.unit, s.currency = head, section == "currency"
	case "amount":
		s.amount = head
	case "date":
		s.date = head
	case "form", "past":
		s.form, s.past = head, section == "past"
	}
}

var meanings = sync.OnceValue(func() map[string]meaning {
	all := map[string]meaning{}
	sense := 0
	eachLine(meaningList, func(section string, words []string) {
		sense = sense&^1 + 2
		for _, word := range words {
			if word == "|" {
				sense++
				continue
			}
			key := stem(americanized(fold(word)))
			m := all[key]
			m.known, m.glue = true, m.glue || section == "glue"
			m.subject = m.subject || section == "subject"
			m.twoWay = m.twoWay || section == "two-way"
			if section == "sense" {
				m.senses = append(m.senses, sense)
			}
			all[key] = m
		}
	})
	return all
})

func eachLine(list string, visit func(section string, words []string)) {
	section := ""
	for line := range strings.Lines(list) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = strings.Trim(line, "[]")
		default:
			visit(section, strings.Fields(line))
		}
	}
}

// fold removes case and accents.
func fold(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(s)))
}

// americanized respells optimise and organisation, which the stemmer knows only with a z.
func americanized(word string) string {
	for _, ending := range []string{"ise", "ises", "ised", "iser", "isers", "ising", "isation", "isations"} {
		if base, found := strings.CutSuffix(word, ending); found && len(base) > 4 {
			return base + "iz" + ending[2:]
		}
	}
	return word
}

func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
