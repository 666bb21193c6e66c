package deliver

import (
	"fmt"
	"html"
	"mime/quotedprintable"
	"slices"
	"strings"
)

// The light colours stand in each element, because some mail programs drop a
// style sheet. The sheet only adds the dark ones, by class.
const (
	ink    = "color:#1c1f24;"
	muted  = "color:#5c636e;"
	accent = "color:#0b5cad;"
	serif  = "font-family:Charter,Georgia,serif;"

	darkSheet = `@media (prefers-color-scheme:dark){` +
		`body,.page{background-color:#16181c!important;color:#e6e8eb!important}` +
		`a{color:#85b9f5!important}.muted,.quiet a{color:#a2a9b4!important}` +
		`.tint{background-color:#22252b!important}.warn{background-color:#3a2c10!important;color:#f8dfa6!important}` +
		`.ruled{border-color:#363b44!important}}`
)

type htmlLook struct{ tag, class, style string }

var htmlLooks = [...]htmlLook{
	masthead:  {"h1", "", "margin:0;padding-top:18px;border-top:4px solid #2f7bd0;font-size:34px;line-height:1.15;letter-spacing:-.5px"},
	heading:   {"h", "", "margin:40px 0 0;font-size:15px;letter-spacing:1px;text-transform:uppercase"},
	headline:  {"h", "ruled", "margin:24px 0 0;padding-top:22px;border-top:1px solid #e2e5e9;font-size:20px;line-height:1.3"},
	byline:    {"p", "muted", muted + "margin:5px 0 0;font-size:14px"},
	notice:    {"p", "warn", "margin:16px 0 0;padding:12px 16px;border-radius:6px;background-color:#fdf2d5;color:#5a3d00"},
	overview:  {"p", "", "margin:20px 0 0;font-size:19px"},
	prose:     {"p", "", "margin:10px 0 0"},
	quotation: {"blockquote", "tint", serif + "margin:12px 0;padding:10px 14px;border-radius:6px;background-color:#f5f4f0"},
	idea:      {"p", "", "margin:10px 0 0"},
	evidence:  {"blockquote", "muted ruled", muted + serif + "margin:12px 0;padding:0 12px;border-left:2px solid #d3d7dd;font-size:15px;line-height:1.4"},
	aside:     {"p", "muted quiet", muted + "margin:6px 0 0;font-size:14px"},
	item:      {"p", "muted", muted + "margin:12px 0 0;font-size:14px"},
	rule:      {"div", "ruled", "margin:36px 0 14px;border-top:1px solid #e2e5e9"},
	receipt:   {"p", "muted", muted + "margin:6px 0 0;font-size:13px"},
}

// htmlFrame is one column that needs no script, image or font from anywhere.
func htmlFrame(title, preheader, sheet, body string) string {
	if preheader != "" {
		// The padding keeps the body's first words out of the inbox's preview.
		preheader = `<div style="display:none">` + htmlText(preheader) + strings.Repeat("&zwnj;&nbsp;", 60) + "</div>\n"
	}
	return `<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="format-detection" content="telephone=no,date=no,address=no,email=no,url=no">
<title>` + html.EscapeString(title) + `</title>
<style>` + sheet + darkSheet + `</style></head>
<body style="margin:0">
` + preheader + `<div class="page" style="` + ink + `background-color:#fff;padding:28px 18px 36px">
<div role="article" style="max-width:640px;margin:0 auto;font-family:-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif;font-size:17px;line-height:1.5;word-wrap:break-word">
` + body + "</div></div></body></html>\n"
}

func htmlPage(p *page) string {
	return htmlFrame(p.subject, p.preheader, "", htmlSections(p.sections()...))
}

// Gmail clips a mail at about 102 KB. The rest is for the frame and the headers.
const mailBudget = 92_000

// mailHTML returns the page within Gmail's limit. If it is too long, the last
// stories are cut to their headlines, then left out, and the mail says so.
func mailHTML(p *page) (body string, shortened bool) {
	room := mailBudget - wireSize(htmlSections(p.head, p.foot))
	whole, short := make([]string, len(p.body)), make([]string, len(p.body))
	wholeSize, shortSize := 0, 0
	for i, s := range p.body {
		whole[i], short[i] = htmlSections(s), htmlSections(headlinesOnly(s))
		wholeSize, shortSize = wholeSize+wireSize(whole[i]), shortSize+wireSize(short[i])
	}
	kept, cut := len(whole), 0
	if shortened = wholeSize > room; shortened {
		// Headlines may claim up to half of the room from whole stories.
		reserve := room / 2
		for kept = 0; kept < len(whole); kept++ {
			shortSize -= wireSize(short[kept])
			if wireSize(whole[kept])+min(shortSize, reserve) > room {
				break
			}
			room -= wireSize(whole[kept])
		}
		for ; kept+cut < len(short) && wireSize(short[kept+cut]) <= room; cut++ {
			room -= wireSize(short[kept+cut])
		}
	}
	body = htmlSections(p.head) + strings.Join(whole[:kept], "") + strings.Join(short[kept:kept+cut], "")
	if shortened {
		body += htmlSections(section{line(notice, "", plainf(
			"Shortened so that Gmail does not clip it: %d of %d entries are whole, %d are headlines and %d are left out. The attachment has them all.",
			kept, len(whole), cut, len(whole)-kept-cut))})
	}
	return htmlFrame(p.subject, p.preheader, "", body+htmlSections(p.foot)), shortened
}

// headlinesOnly keeps a section's headings, and its headline and byline as one line.
func headlinesOnly(s section) (short section) {
	for _, b := range s {
		switch b.role {
		case heading, item:
			short = append(short, b)
		case headline:
			short = append(short, block{role: item, spans: b.spans})
		case byline:
			last := &short[len(short)-1]
			last.spans = slices.Concat(last.spans, []span{{text: dot}}, b.spans)
		}
	}
	return short
}

type byteCount int

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// wireSize is the size of s in a mail, where a Chinese character takes nine bytes.
func wireSize(s string) int {
	var n byteCount
	encoder := quotedprintable.NewWriter(&n)
	_, _ = encoder.Write([]byte(s)) // counting cannot fail
	_ = encoder.Close()
	return int(n)
}

func htmlSections(sections ...section) string {
	var out strings.Builder
	for _, s := range sections {
		for i, b := range s {
			look := htmlLooks[b.role]
			if look.tag == "h" {
				look.tag = fmt.Sprint("h", b.level)
			}
			if b.role == heading && b.level > 2 {
				look.class, look.style = "muted", muted+look.style+";font-size:13px"
			}
			if i > 0 && s[i-1].role == heading {
				look.style += ";margin-top:10px"
			}
			out.WriteString("<" + look.tag)
			if look.class != "" {
				out.WriteString(` class="` + look.class + `"`)
			}
			if rightToLeft(b.String()) {
				out.WriteString(` dir="rtl"`)
			}
			out.WriteString(` style="` + look.style + `">`)
			// An item's source and time go below its title.
			below := slices.IndexFunc(b.spans, func(s span) bool { return b.role == item && strings.HasPrefix(s.text, dot) })
			for n, span := range b.spans {
				if n == below {
					out.WriteString("<br>\n")
				} else {
					out.WriteString(htmlSpan(span, b.role))
				}
			}
			out.WriteString("</" + look.tag + ">\n")
		}
	}
	return out.String()
}

// htmlSpan keeps the accent colour for headlines, so that the eye can skip from one to the next.
func htmlSpan(s span, in role) string {
	words := html.EscapeString(s.text)
	if s.url == "" {
		words = htmlText(s.text)
	}
	if rightToLeft(s.text) {
		words = `<span dir="rtl">` + words + "</span>"
	}
	style := accent + "text-decoration:none"
	switch {
	case s.label && in == quotation:
		return `<span dir="ltr" class="muted" style="` + muted + `font-size:14px;white-space:nowrap">` + words + "</span>"
	case s.label && in == evidence:
		return "<i>" + words + "</i>"
	case s.label && in == idea:
		return "<b>" + words + "</b>"
	case s.url == "":
		return words
	case in == aside:
		style = muted
	case in == item:
		style += ";font-size:17px"
	}
	return `<a href="` + html.EscapeString(s.url) + `" style="` + style + `">` + words + "</a>"
}

// htmlText escapes s, and parts whatever Gmail would make a link of.
func htmlText(s string) string {
	return strings.ReplaceAll(html.EscapeString(inert(s, "\x00")), "\x00", "<span></span>")
}
