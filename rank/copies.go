package rank

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"report/internal/news"
)

const (
	// A headline of fewer terms, such as "Release notes", proves nothing.
	fewestHeadlineTerms = 3
	// copyWindow is how long after a post its copies appear. Later, the same
	// headline may be that of the next edition.
	copyWindow = 3 * day
	// repostWindow is the same for an outlet that lists its own post twice.
	repostWindow = day / 2
	// mostCopiesCompared keeps the work linear when thousands share a headline.
	mostCopiesCompared = 50
)

// findCopies puts together the docs that have one key, or one headline. The
// sets, and the docs in each, come oldest first.
func findCopies(docs []*doc) [][]*doc {
	docs = slices.Clone(docs)
	slices.SortFunc(docs, func(a, b *doc) int { return cmp.Or(a.since.Compare(b.since), a.index-b.index) })
	sets := make([][]*doc, 0, len(docs))
	byKey, byHeadline := make(map[news.Key]int, 2*len(docs)), make(map[news.Key]int, len(docs))
	for _, d := range docs {
		set, found := byKey[d.Key]
		if !found {
			set, found = byKey[d.GUID]
		}
		if !found {
			set, found = byHeadline[d.headline]
			found = found && isCopy(d, sets[set])
		}
		if !found {
			set = len(sets)
			sets = append(sets, nil)
		}
		sets[set] = append(sets[set], d)
		remember(byKey, d.Key, set)
		remember(byKey, d.GUID, set)
		remember(byHeadline, d.headline, set)
	}
	return sets
}

func remember(sets map[news.Key]int, key news.Key, set int) {
	if key != 0 {
		sets[key] = set
	}
}

// isCopy judges a doc that has the headline of earlier ones. A headline that an
// outlet repeats is usually that of a series.
func isCopy(d *doc, earlier []*doc) bool {
	telling := d.titleTerms >= fewestHeadlineTerms
	for _, other := range earlier[max(len(earlier)-mostCopiesCompared, 0):] {
		if sameOutlet(d, other) {
			return d.Text == other.Text && (telling || d.Text != "") && d.since.Sub(other.since) < repostWindow
		}
	}
	first := earlier[0]
	sameText := d.Text != "" && d.Text == first.Text
	return (telling || sameText) && d.since.Sub(first.since) < copyWindow
}

// An outlet is who published a doc. A community or an aggregator's feed points
// to what others published, so each site that a source links to is an outlet.
type outlet struct{ source, site string }

func outletOf(d *doc) outlet { return outlet{d.Source, siteName(d.URL)} }

func sameOutlet(a, b *doc) bool {
	return a.Source != "" && a.Source == b.Source && outletOf(a) == outletOf(b)
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(parsed.Hostname()), "www.")
}
