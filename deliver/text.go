package deliver

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"report/internal/news"
)

// Terminal returns the digest wrapped to a terminal's width, which is zero if unknown.
func Terminal(d *news.Digest, width int, colour bool) string {
	return plainText{width: min(max(cmp.Or(width, 80), 20), 100), colour: colour}.page(layOut(d, nil))
}

// plainText renders without markup. At width zero it does not wrap, which
// suits mail: a phone would wrap the lines a second time.
type plainText struct {
	width  int
	colour bool
}

// A textLook is how a role is set off without markup. Colour only adds to it.
type textLook struct {
	prefix string
	apart  bool   // a blank line comes first
	colour string // SGR parameters
}

var textLooks = [...]textLook{
	masthead:  {colour: "1"},
	heading:   {apart: true, colour: "1;33"},
	headline:  {apart: true, colour: "1"},
	byline:    {colour: "2"},
	notice:    {prefix: "! ", apart: true, colour: "1;31"},
	overview:  {apart: true},
	prose:     {apart: true},
	quotation: {prefix: "> ", apart: true, colour: "3"},
	idea:      {apart: true},
	evidence:  {prefix: "  ", apart: true, colour: "2"},
	aside:     {prefix: "  ", apart: true, colour: "2"},
	item:      {prefix: "- ", apart: true},
	rule:      {apart: true, colour: "2"},
	receipt:   {colour: "2"},
}

func (t plainText) page(p *page) string {
	var out strings.Builder
	for _, s := range p.sections() {
		t.write(&out, s)
	}
	return out.String()
}

func (t plainText) write(out *strings.Builder, blocks []block) {
	for i, b := range blocks {
		look := textLooks[b.role]
		continues := i > 0 && b.role == blocks[i-1].role && (b.role == aside || b.role == notice)
		if look.apart && !continues && out.Len() > 0 {
			out.WriteString("\n")
		}
		words := b.String()
		if b.role == rule {
			words = "----"
		}
		hanging := strings.Replace(look.prefix, "-", " ", 1)
		prefix, widest := look.prefix, 0
		for _, row := range wrap(words, t.width-len(prefix)) {
			t.row(out, look.colour, prefix+row)
			prefix, widest = hanging, max(widest, columns(row))
		}
		if b.role == masthead || b.role == heading {
			t.row(out, look.colour, strings.Repeat([]string{"=", "-", "."}[min(b.level, 3)-1], min(widest, 60)))
		}
		// An address has a line to itself, so that it can be clicked or copied whole.
		for _, s := range b.spans {
			if s.url != "" {
				t.row(out, "36", hanging+s.url)
			}
		}
	}
}

func (t plainText) row(out *strings.Builder, colour, row string) {
	if t.colour && colour != "" {
		row = "\x1b[" + colour + "m" + row + "\x1b[0m"
	}
	out.WriteString(row)
	out.WriteByte('\n')
}

// wrap breaks s into rows of at most limit columns: at spaces, between wide
// characters, or else anywhere. A limit below one is no limit.
func wrap(s string, limit int) []string {
	if limit < 1 {
		return []string{s}
	}
	var rows []string
	for {
		used, cut, end := 0, 0, len(s)
		for i, r := range s {
			size := runeColumns(r)
			if r == ' ' || (size == 2 && !unicode.IsPunct(r)) {
				cut = i
			}
			if used += size; used > limit {
				end = i
				break
			}
		}
		if end == len(s) {
			return append(rows, s)
		}
		if cut == 0 {
			cut = end
		}
		rows, s = append(rows, strings.TrimSuffix(s[:cut], " ")), strings.TrimPrefix(s[cut:], " ")
	}
}

func columns(s string) (n int) {
	for _, r := range s {
		n += runeColumns(r)
	}
	return n
}

func runeColumns(r rune) int {
	if r <= unicode.MaxASCII {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
