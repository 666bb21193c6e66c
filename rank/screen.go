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
	needsMatch := p.query.has(required)
	for _, copies := range findCopies(p.docs) {
		shown, banned := p.showingOf(copies), map[news.Key]string{}
		for _, d := range copies {
			if found, _ := p.matches(d, excluded); len(found) > 0 {
				banned[d.Key] = fmt.Sprintf("filtered by exclude: %q", found[0])
			}
		}
		copies = slices.DeleteFunc(copies, func(d *doc) bool {
			d.verdict = cmp.Or(shown, banned[d.Key])
			if found, _ := p.matches(d, required); d.verdict == "" && needsMatch && len(found) == 0 {
				d.verdict = "filtered by require: it matches none"
			} else if d.verdict == "" && p.Profile.MaxAge > 0 && p.age(d) > time.Duration(p.Profile.MaxAge) {
				d.verdict = "too old: max_age is " + p.Profile.MaxAge.String()
			}
			return d.verdict != ""
		})
		if len(copies) > 0 {
			competing, p.open = append(competing, copies), append(p.open, copies...)
		}
	}
	return competing
}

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
	if !since.Equal(d.FirstSeen) && (d.Precision == news.DayOnly || d.Published == nil && d.UpdatedPrecision == news.DayOnly) {
		since = since.Add(day + 12*time.Hour)
	}
	return max(p.Now.Sub(since), 0)
}

// findCopies puts together the docs that have one key, or one headline.
func findCopies(docs []*doc) (sets [][]*doc) {
	docs = slices.Clone(docs)
	slices.SortFunc(docs, func(a, b *doc) int { return cmp.Or(a.since.Compare(b.since), a.index-b.index) })
	byKey, byHeadline := make(map[news.Key]int, 2*len(docs)), make(map[news.Key]int, len(docs))
	for _, d := range docs {
		set, found := byKey[d.Key]
		if !found {
			set, found = byKey[d.GUID]
		}
		if !found {
			set, found = byHeadline[d.headline]
			found = found && d.headline != 0 && isCopy(d, sets[set])
		}
		if !found {
			set, sets = len(sets), append(sets, nil)
		}
		sets[set] = append(sets[set], d)
		byKey[d.Key], byKey[d.GUID], byHeadline[d.headline] = set, set, set
		delete(byKey, 0)
	}
	return sets
}

// isCopy judges a doc that has the headline of earlier ones. A short headline
// such as "Release notes" proves nothing, and one that a source repeats is
// usually that of a series.
func isCopy(d *doc, earlier []*doc) bool {
	const fewestTerms, mostCompared = 3, 50
	apart := d.since.Sub(earlier[0].since)
	for _, other := range earlier[max(len(earlier)-mostCompared, 0):] {
		if sameOutlet(d, other) {
			return d.since.Sub(other.since) < day/2 && d.Text == other.Text && d.titleTerms >= fewestTerms
		}
	}
	return apart < 3*day && (d.titleTerms >= fewestTerms || d.Text != "" && d.Text == earlier[0].Text)
}

// sameOutlet reports whether two docs are posts of one source. A community's
// links to two sites are not.
func sameOutlet(a, b *doc) bool {
	isCommunity := a.Origin != news.FromFeed && a.Origin != ""
	return a.Source != "" && a.Source == b.Source && (!isCommunity || hostOf(a.URL) == hostOf(b.URL))
}
