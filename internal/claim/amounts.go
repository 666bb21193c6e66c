package claim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A cursor reads an amount from the start of some words.
type cursor struct {
	words []word
	at    int
}

// peek returns the next phrase, looking past a hyphen, and where it ends.
func (c *cursor) peek() (text string, s spelling, end int) {
	at := c.at
	if at > 0 && at < len(c.words) && c.words[at].text == "-" {
		at++
	}
	text, s, length := phrase(c.words[at:])
	return text, s, at + length
}

// take moves past the next phrase if it is one of the given ones.
func (c *cursor) take(phrases ...string) bool {
	text, _, end := c.peek()
	found := slices.Contains(phrases, text)
	if found {
		c.at = end
	}
	return found
}

// readAmount reads a number, version or time of day with its unit, so that
// every spelling of it gives the same term. The length is 0 if there is none.
func readAmount(words []word) (t term, length int) {
	c := cursor{words: detachSuffix(words)}
	t.class = amount
	_, s, end := c.peek()
	switch {
	case s.amount != "":
		t.key = strings.TrimRight(s.amount, "x%")
		if !unicode.IsDigit(firstRune(t.key)) {
			t.key = s.amount
		}
		t.unit = s.amount[len(t.key):]
		return t, end
	case s.currency:
		t.unit, c.at = s.unit, end
	}
	if t.key = c.clock(); t.key == "" {
		if t.key = c.number(&t); t.key == "" {
			return t, 0
		}
		c.unit(&t)
	}
	// A suffix that was detached and not understood stays part of the amount.
	for _, w := range c.words[:c.at] {
		if w.text != "" {
			length++
		}
	}
	if c.at < len(c.words) && c.words[c.at].text == "" && !c.take("st", "nd", "rd", "th") {
		t.key += c.words[c.at].folded
	}
	return t, length
}

// detachSuffix returns the words that an amount can span, with 5GB as two. The suffix has no text of its own.
func detachSuffix(words []word) []word {
	const longestAmount = 12
	words = words[:min(len(words), longestAmount)]
	for i, w := range words[:min(len(words), 3)] {
		digits := w.folded
		if len(digits) > 1 && digits[0] == 'v' {
			digits = digits[1:]
		}
		suffix := strings.TrimLeft(digits, "0123456789.,:")
		if len(suffix) == len(digits) {
			continue
		}
		words = slices.Clone(words)
		words[i].folded = strings.TrimSuffix(digits, suffix)
		if suffix != "" {
			words = slices.Insert(words, i+1, word{folded: suffix})
		}
		break
	}
	return words
}

// clock reads 5 p.m., 5:00pm and 17:00 alike.
func (c *cursor) clock() string {
	start := c.at
	text, _, end := c.peek()
	hours, minutes, hasMinutes := strings.Cut(text, ":")
	hour, err := strconv.Atoi(hours)
	if err != nil || hour > 24 {
		return ""
	}
	switch c.at = end; {
	case c.take("am", "a.m"):
		hour %= 12
	case c.take("pm", "p.m"):
		hour = hour%12 + 12
	case !hasMinutes:
		c.at = start
		return ""
	}
	return fmt.Sprintf("%d:%s", hour, cmp.Or(minutes, "00"))
}

// number reads digits or number words, and the magnitudes after them.
func (c *cursor) number(t *term) string {
	text, s, end := c.peek()
	value, inDigits := s.number, text != "" && text[0] >= '0' && text[0] <= '9'
	switch {
	case inDigits:
		t.digits = strings.NewReplacer(",", "", ".", "").Replace(text)
		text = withoutCommas(text)
		var err error
		if value, err = strconv.ParseFloat(text, 64); err != nil || len(text) > 15 {
			c.at = end
			return text // a version, or too long to be a quantity
		}
	case slices.Contains([]string{"hundred", "thousand", "million", "billion", "trillion", "十"}, text):
		value = s.magnitude
	case !s.isNumber:
		return ""
	}
	c.at = end
	afterDigits := c.at
	written := value
	if value = c.compound(value, inDigits, t.unit != ""); written != 0 {
		t.scale = math.Round(value / written)
	}
	_, next, _ := c.peek()
	standsAlone := c.at == afterDigits && t.unit == "" && next.unit == ""
	if standsAlone && strings.Contains(text, ".") {
		return text // perhaps a version, and 1.20 is not 1.2
	}
	return strconv.FormatFloat(value, 'g', 15, 64)
}

// compound goes on from a first number: 2.5 million, twenty-one, two hundred and five thousand.
func (c *cursor) compound(group float64, inDigits, money bool) float64 {
	total := 0.0
	for {
		before := c.at
		if !inDigits && total+group >= 100 {
			c.take("and")
		}
		text, s, end := c.peek()
		attached := c.at < len(c.words) && c.words[c.at].text == ""
		if short := strings.Index("mbt", text); len(text) == 1 && short >= 0 && (attached || money) {
			s.magnitude = []float64{1e6, 1e9, 1e12}[short]
		}
		rest := int(group) % 100
		hasRoom := rest == 0 || rest%10 == 0 && s.number < 10 // twenty-one, but not "two three"
		switch {
		case s.magnitude >= 1000:
			total, group = total+group*s.magnitude, 0
		case s.magnitude > 0:
			group *= s.magnitude
		case !inDigits && s.isNumber && text != "second" && hasRoom:
			group += s.number
		default:
			c.at = before
			return total + group
		}
		c.at = end
	}
}

// withoutCommas reads 1,000 as a thousand and 3,5 as three and a half.
func withoutCommas(digits string) string {
	if last := strings.LastIndexByte(digits, ','); last >= 0 && len(digits)-last <= 3 {
		return strings.ReplaceAll(digits[:last], ".", "") + "." + digits[last+1:]
	}
	return strings.ReplaceAll(digits, ",", "")
}

// unit reads what an amount is counted in.
func (c *cursor) unit(t *term) {
	if c.take("月") {
		t.class, t.key = date, "month"+t.key
		return
	}
	if _, s, end := c.peek(); s.unit != "" && (t.unit == "" || s.currency) {
		t.unit, c.at = s.unit, end
	}
	if t.unit == "years" && c.take("old") {
		t.unit = ""
	}
}
