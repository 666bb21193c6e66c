package explain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"report/internal/archive"
	"report/internal/news"
	"report/internal/text"
)

const (
	day    = "2 Jan 2006"
	minute = "2 Jan 2006 15:04"
	// mostItems are told of for each profile.
	mostItems = 8
)

// Why tells what became of the items that have a link, or some words.
func Why(w io.Writer, histories []*History, typed string) {
	s, enough := subjectOf(typed), mostItems+1
	if s.link != nil {
		enough = 1
	}
	var paragraphs [][]string
	for _, h := range histories {
		items := h.find(s, enough)
		for _, it := range items[:min(len(items), mostItems)] {
			paragraphs = append(paragraphs, it.account(h.Profile))
		}
		if len(items) > mostItems {
			paragraphs = append(paragraphs, []string{"More items match in " + h.Profile + ". Give more words, or a link."})
		}
	}
	if len(paragraphs) == 0 {
		for _, h := range histories {
			paragraphs = append(paragraphs, h.absence(s))
		}
	}
	for i, lines := range paragraphs {
		if i > 0 {
			fmt.Fprintln(w)
		}
		for j, line := range slices.DeleteFunc(lines, func(line string) bool { return line == "" }) {
			fmt.Fprintln(w, strings.Repeat("  ", min(j, 1))+text.Clean(line))
		}
	}
}

func (it *item) account(profile string) []string {
	lines := []string{cmp.Or(it.title, "(no headline)"), it.url, "Read by " + profile + "."}
	if it.source != "" {
		lines[2] = "Read by " + profile + " from " + it.source + "."
	}
	lines = append(lines, it.shown)
	for _, o := range slices.Backward(it.outcomes) {
		lines = append(lines, fmt.Sprintf("Run of %s: %s.", o.at.Local().Format(minute), strings.TrimSuffix(o.Verdict, ".")))
		if o.Score > 0 {
			lines = append(lines, fmt.Sprintf("It ranked %d of %d, with a score of %.3g%s.", o.place, o.of, o.Score, partsOf(o.Parts)))
		}
	}
	return lines
}

// partsOf spells a score out. A factor of 1 changes nothing, and is left out.
func partsOf(p news.ScoreParts) string {
	out := fmt.Sprintf(": words %.2f", p.Words)
	if p.Meaning != 0 {
		out += fmt.Sprintf(", meaning %.2f", p.Meaning)
	}
	names := []string{"your marks", "freshness", "source weight", "coverage", "points"}
	for i, factor := range []float64{p.Preference, p.Freshness, p.Source, p.Coverage, p.Points} {
		if factor != 0 && factor != 1 {
			out += fmt.Sprintf(", %s ×%.2f", names[i], factor)
		}
	}
	return out
}

// absence says how far the search went, and what may have kept an item out.
func (h *History) absence(s subject) []string {
	what := "that link"
	if s.link == nil {
		what = "a headline with those words"
	}
	if len(h.rankings) == 0 {
		return []string{fmt.Sprintf("No digest of %s has %s, and the lists of what its runs read are no longer kept.", h.Profile, what)}
	}
	lines := []string{fmt.Sprintf("Never fetched by %s: no source listed %s in the runs since %s, and no digest has it.",
		h.Profile, what, h.rankings[len(h.rankings)-1].At.Local().Format(minute))}
	if len(h.digests) > 0 {
		if d, err := archive.Read(h.digests[len(h.digests)-1].Path); err == nil {
			for _, source := range d.Receipt.Sources {
				if !source.OK {
					lines = append(lines, fmt.Sprintf("%s could not be read on %s: %s", source.Name, d.Created.In(d.Zone()).Format(day), source.Error))
				}
			}
		}
	}
	if s.link != nil && s.link.Scheme == "https" &&
		!slices.ContainsFunc(h.rankings[0].Candidates, func(c news.Candidate) bool { return hostOf(c.URL) == s.link.Host }) {
		lines = append(lines, fmt.Sprintf("Nothing came from %s. To follow it: report add --profile %s %[1]s", s.link.Hostname(), h.Profile))
	}
	return lines
}
