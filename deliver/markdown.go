package deliver

import (
	"strings"

	"report/internal/text"
)

func markdownPage(p *page) string {
	var out strings.Builder
	for _, s := range p.sections() {
		for i, b := range s {
			if out.Len() > 0 && (i > 0 || b.role != item) {
				out.WriteString("\n")
			}
			out.WriteString(markdownBlock(b))
			out.WriteString("\n")
		}
	}
	return out.String()
}

func markdownBlock(b block) string {
	var out strings.Builder
	switch b.role {
	case masthead, heading, headline:
		out.WriteString(strings.Repeat("#", b.level) + " ")
	case notice:
		out.WriteString("**Notice:** ")
	case quotation, evidence:
		out.WriteString("> ")
	case item:
		out.WriteString("- ")
	case rule:
		return "---"
	}
	for i, s := range b.spans {
		words := escapeMarkdown(s.text, i == 0 && b.level == 0 && s.url == "")
		switch {
		case s.url != "":
			out.WriteString("[" + words + "](" + markdownURL(s.url) + ")")
		case s.label && b.level == 0:
			out.WriteString("*" + words + "*")
		default:
			out.WriteString(words)
		}
	}
	return out.String()
}

func markdownURL(address string) string {
	if strings.Contains(address, ";") {
		address = strings.ReplaceAll(address, "&", "&amp;") // or it could be read as an entity
	}
	if strings.ContainsAny(address, "()[]") {
		return "<" + address + ">"
	}
	return address
}

// escapeMarkdown keeps s text in CommonMark, on GitHub and in Obsidian with
// its common plug-ins. It escapes no more than that needs, because people
// also read and grep these files as they are.
func escapeMarkdown(s string, startsLine bool) string {
	at := func(i int) byte {
		if i < 0 || i >= len(s) {
			return ' '
		}
		return s[i]
	}
	listMark := -1
	if startsLine {
		listMark = len(s) - len(strings.TrimLeft(s, "0123456789"))
	}
	var out strings.Builder
	for i := range len(s) {
		before, after, escape := at(i-1), at(i+1), false
		switch s[i] {
		case '\\', '`', '*', '[', ']', '<', '$', '~', '^', '@':
			escape = true
		case '#':
			escape = !isAlphanumeric(before)
		case '_':
			escape = !isAlphanumeric(before) || !isAlphanumeric(after)
		case '&':
			escape = after != ' '
		case '%': // an Obsidian comment, or a Templater command
			escape = before == '%' || after == '%' || before == '<'
		case '=', '|':
			escape = before == s[i] || after == s[i]
		case ':': // an address, or a Dataview field
			escape = after == '/' || before == ':'
		case '-', '+', '>':
			escape = i == 0 && startsLine
		case '.', ')':
			escape = (i == listMark && after == ' ') || (s[i] == '.' && strings.EqualFold(s[max(i-3, 0):i], "www"))
		}
		if escape {
			out.WriteByte('\\')
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

func isAlphanumeric(c byte) bool { return text.IsASCIILetter(c) || ('0' <= c && c <= '9') }

// inert puts a mark that the reader cannot see into whatever a mail or chat
// program would turn into a link, tag, mention or command on its own.
func inert(s, mark string) string {
	var out strings.Builder
	for i := range len(s) {
		out.WriteByte(s[i])
		if i+1 == len(s) || s[i+1] == ' ' {
			continue
		}
		opensWord := i == 0 || !isAlphanumeric(s[i-1])
		switch c, next := s[i], s[i+1]; {
		case c == '@', c == '<', c == ':' && next == '/',
			c == '.' && i > 0 && s[i-1] != ' ' && i+2 < len(s) && text.IsASCIILetter(next) && isAlphanumeric(s[i+2]),
			opensWord && (c == '#' || ((c == '/' || c == '$') && text.IsASCIILetter(next))):
			out.WriteString(mark)
		}
	}
	return out.String()
}
