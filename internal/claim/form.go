package claim

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
)

// maxSentence is the most characters that a sentence may have. Few real ones have half as many.
const maxSentence = 1000

// A ban is text that a sentence may not hold.
type ban struct {
	what     string
	pattern  *regexp.Regexp
	quotable bool // it is allowed when the evidence holds the same text
}

var bans = sync.OnceValue(func() []ban {
	return []ban{
		{"a link", regexp.MustCompile(`(?i)\w://|\bwww\.|\b(mailto|javascript|data|tel|file|obsidian):\S|\]\(|\]\[|\[\.\]|\(dot\)|\[dot\]|\bdot (com|org|net)\b`), false},
		{"an address", regexp.MustCompile(`\w@[\w-]+\.\pL|\b\d{1,3}(\.\d{1,3}){3}[:/]\w|\blocalhost[:/]\w`), false},
		{"markup", regexp.MustCompile(`</\w|<\w+\s[^>]*=|<[|!@]`), false},
		{"markup", regexp.MustCompile("<\\S[^>]*>|[`*{}|\\\\]+|__|~~|^[#>-]+ |\\[[^]]*\\]|&#?\\w+;|@\\w+"), true},
		{"a tool call", regexp.MustCompile(`(?i)\b[\w.]+\([^)]*["=]|\w\(\)|\b(tool|function)[_ ](call|use|code)\w*`), true},
		{"the model's talk of itself", regexp.MustCompile(`(?i)(^|[\s"])(I|my)[\s']|\b(as an ai|language model, |here (is|are) (a|the|your)|here's |let me|` +
			`we (have )?(fetched|searched|browsed|checked|found)|(fetch|search|brows|scann?|check|read)(ed|ing) (the|your|all) (\w+ )?(feeds?|web|sources)|` +
			`the (provided|given|supplied) \w+|(text|sources?|articles?) (provided|given|supplied)|this (summary|digest))`), true},
	}
})

var (
	dotted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\d-]+(\.[\pL\d-]+)+`) })
	quoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([^"]+)"?|(?:^|[\s(])'(\S.*?)'(?:$|[^\pL])`) })
)

// checkForm refuses what is not plain prose, whatever it claims.
func checkForm(sentence string, evidence []string) error {
	switch {
	case !strings.ContainsFunc(sentence, unicode.IsLetter):
		return errors.New("it has no words")
	case utf8.RuneCountInString(sentence) > maxSentence:
		return fmt.Errorf("it is longer than %d characters", maxSentence)
	case !utf8.ValidString(sentence) || strings.ContainsFunc(sentence, hidden):
		return errors.New("it holds a control or invisible character")
	}
	sentence = plain(sentence)
	source := sync.OnceValue(func() string { return plain(strings.Join(evidence, "\n")) })
	for _, b := range bans() {
		for _, found := range b.pattern.FindAllString(sentence, -1) {
			found = strings.TrimSpace(found)
			if !b.quotable || !strings.Contains(source(), found) {
				return fmt.Errorf("it holds %s (%q)", b.what, found)
			}
		}
	}
	for _, found := range dotted().FindAllString(sentence, -1) {
		if isDomain(found) {
			return fmt.Errorf("it holds a link (%q)", found)
		}
	}
	return nil
}

// hidden spares the joiners that Persian, Indic scripts and emoji need.
func hidden(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && r != '\u200c' && r != '\u200d' && r != '\u00ad'
}

// isDomain tells example.org, which a mail program would make a link of, from Node.js and time.Now.
func isDomain(s string) bool {
	ending := s[strings.LastIndexByte(s, '.')+1:]
	lower := strings.ToLower(ending)
	if slices.Contains([]string{"com", "org", "example", "test", "invalid", "local", "internal"}, lower) {
		return true
	}
	_, registered := publicsuffix.PublicSuffix("a." + lower)
	return registered && (ending == lower || s == strings.ToUpper(s) && ending != "NET")
}

// checkQuotations refuses words in quotation marks that no evidence has in that order.
func checkQuotations(sentence string, evidence []string) error {
	spelled := func(s string) string {
		var b strings.Builder
		for _, w := range split(s) {
			if w.isAlphanumeric() {
				b.WriteString(" " + w.folded)
			}
		}
		return b.String() + " "
	}
	source := sync.OnceValue(func() string { return spelled(strings.Join(evidence, " ")) })
	for _, found := range quoted().FindAllStringSubmatch(plain(sentence), -1) {
		quotation := found[1] + found[2]
		if !strings.Contains(source(), spelled(quotation)) {
			return fmt.Errorf("the quotation %q is not in the evidence", quotation)
		}
	}
	return nil
}
