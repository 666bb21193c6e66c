package deliver

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"report/internal/news"
	"report/internal/text"
)

// receiptOf is one line when all went well, and a line more for whatever did not.
func receiptOf(d *news.Digest) section {
	r := &d.Receipt
	var facts []span
	if len(r.Sources) > 0 {
		items := 0
		for i := range r.Sources {
			items += r.Sources[i].Items
		}
		facts = append(facts, plain(answered(r)), plain(english.Plural(items, "item", "items")+" read"))
	}
	if len(d.Stories) > 0 {
		if r.Ranking != "" {
			facts = append(facts, plain("ranked by "+r.Ranking))
		}
		facts = append(facts, plain(authorship(r)))
	}
	if r.DeadLinks > 0 {
		facts = append(facts, plain(english.Plural(r.DeadLinks, "dead link", "dead links")+" left out"))
	}
	if r.Cost > 0 {
		facts = append(facts, plainf("cost $%.4f", max(r.Cost, 0.0001)))
	}
	if r.Offline {
		facts = append(facts, plain("offline"))
	}

	var s section
	s.add(line(receipt, dot, facts...))
	if r.SentencesReplaced > 0 {
		s.add(line(receipt, "", plainf("%s did not pass the check and gave way to the source’s own words.",
			english.Plural(r.SentencesReplaced, "sentence", "sentences"))))
	}
	s.add(bounded(receipt, r.Notes, 15)...)
	s.add(bounded(receipt, bySource(r, "Could not read %s: %s", func(o *news.Outcome) (string, bool) { return o.Error, !o.OK }), 15)...)
	s.add(bounded(receipt, bySource(r, "Route for %s: %s", func(o *news.Outcome) (string, bool) { return o.Route, o.OK && o.Route != "" }), 5)...)
	if len(s) == 0 {
		return nil
	}
	return append(section{{role: rule}}, s...)
}

func answered(r *news.Receipt) string {
	return fmt.Sprintf("%s of %s answered", humanize.Comma(int64(r.Answered())), english.Plural(len(r.Sources), "source", "sources"))
}

func authorship(r *news.Receipt) string {
	switch {
	case r.Model == "":
		return "quotes only, no model"
	case r.SentencesWritten == 0:
		return "quotes only, with " + r.Model
	}
	return fmt.Sprintf("%s written by %s and checked", english.Plural(r.SentencesWritten, "sentence", "sentences"), r.Model)
}

// bySource makes one line for each thing that is said of any sources.
func bySource(r *news.Receipt, format string, say func(*news.Outcome) (string, bool)) []string {
	const mostNames = 8
	var lines []string
	names := map[string][]string{}
	for i := range r.Sources {
		if said, ok := say(&r.Sources[i]); ok {
			if names[said] == nil {
				lines = append(lines, said)
			}
			names[said] = append(names[said], r.Sources[i].Name)
		}
	}
	for i, said := range lines {
		who := names[said]
		list := strings.Join(who[:min(len(who), mostNames)], ", ")
		if len(who) > mostNames {
			list += fmt.Sprintf(" and %d more", len(who)-mostNames)
		}
		lines[i] = fmt.Sprintf(format, list, said)
	}
	return lines
}

// bounded makes a block of each line, but keeps a flood of them readable.
func bounded(r role, lines []string, most int) []block {
	var blocks []block
	for _, s := range lines[:min(len(lines), most)] {
		blocks = append(blocks, line(r, "", plain(text.Shorten(s, 1000))))
	}
	if len(lines) > most {
		blocks = append(blocks, line(r, "", plainf("… and %d more, which “report show --format json” lists.", len(lines)-most)))
	}
	return blocks
}
