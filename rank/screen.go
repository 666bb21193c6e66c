package rank

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"report/internal/news"
)

const day = 24 * time.Hour

// screen gives a verdict to the docs that cannot compete. It returns the others
// in sets of copies, oldest first.
func (p *pool) screen() [][]*doc {
	p.surveySources()
	var competing [][]*doc
	for _, copies := range findCopies(p.docs) {
		shown, banned := p.showingOf(copies), p.bansOf(copies)
		for _, d := range copies {
			d.verdict = cmp.Or(shown, banned[d.Key], p.unmetLimit(d))
		}
		copies = slices.DeleteFunc(copies, func(d *doc) bool { return d.verdict != "" })
		if len(copies) > 0 {
			competing = append(competing, copies)
			p.open = append(p.open, copies...)
		}
	}
	return competing
}

// bansOf gives verdicts by key, so that an excluded article does not come back
// as a bare link from a community.
func (p *pool) bansOf(copies []*doc) (verdicts map[news.Key]string) {
	for _, d := range copies {
		if found, _ := p.matches(d, excluded); len(found) > 0 {
			if verdicts == nil {
				verdicts = map[news.Key]string{}
			}
			verdicts[d.Key] = fmt.Sprintf("filtered by exclude: %q", found[0])
		}
	}
	return verdicts
}

// unmetLimit returns a verdict if the doc fails require or max_age.
func (p *pool) unmetLimit(d *doc) (verdict string) {
	if found, _ := p.matches(d, required); len(found) == 0 && p.query.has(required) {
		return "filtered by require: it matches none"
	}
	if p.Profile.MaxAge > 0 && p.age(d) > time.Duration(p.Profile.MaxAge) {
		return "too old: max_age is " + p.Profile.MaxAge.String()
	}
	return ""
}

// showingOf returns a verdict if an earlier digest had any of the copies.
func (p *pool) showingOf(copies []*doc) (verdict string) {
	for _, d := range copies {
		for _, key := range []news.Key{d.Key, d.GUID} {
			if showing, ok := p.Shown[key]; ok && key != 0 {
				return "already shown on " + p.date(showing.At)
			}
		}
	}
	return ""
}

func (p *pool) date(t time.Time) string { return t.In(p.zone).Format("2 Jan 2006") }

// age is the least that a doc can have. A bare date lasts until that day has
// ended in the last time zone.
func (p *pool) age(d *doc) time.Duration {
	since := d.since
	if since.IsZero() {
		return 0
	}
	precision := d.Precision
	if d.Published == nil {
		precision = d.UpdatedPrecision
	}
	if precision == news.DayOnly && !since.Equal(d.FirstSeen) {
		since = since.Add(day + 12*time.Hour)
	}
	return max(p.Now.Sub(since), 0)
}
