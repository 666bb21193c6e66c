package store

import (
	"slices"
	"time"

	"report/internal/news"
)

// A Source is what a profile remembers of one of its sources.
type Source struct {
	ID           string    `json:"id"`
	Name         string    `json:"name"`
	Error        string    `json:"error,omitempty"`
	Failures     int       `json:"failures,omitempty"` // runs in a row
	FailingSince time.Time `json:"failing_since,omitzero"`
	LastItem     time.Time `json:"last_item,omitzero"` // when it last had something new

	raised  bool
	seen    seenList
	changed bool
	current bool // the profile still has it
}

// Sources is a profile's memory of its sources, by id. Changes to it are kept
// only by Save, so that an item counts as seen only once its digest is stored.
type Sources map[string]*Source

// Sources reads what a profile remembers of its sources.
func (s *Store) Sources(profile string) (Sources, error) {
	rows, err := selectAll(s, func(r *Source) []any {
		return []any{&r.ID, &r.Name, &r.Error, &r.Failures, unixTime{&r.FailingSince}, &r.raised, unixTime{&r.LastItem}, (*[]byte)(&r.seen)}
	}, "SELECT id, name, error, failures, failing_since, raised, last_item, seen FROM sources WHERE profile = ?", profile)
	sources := make(Sources, len(rows))
	for i := range rows {
		sources[rows[i].ID] = &rows[i]
	}
	return sources, err
}

func (ss Sources) get(id string) *Source {
	if ss[id] == nil {
		ss[id] = &Source{ID: id, changed: true}
	}
	ss[id].current = true
	return ss[id]
}

// Recognize returns all items of the listings, with FirstSeen and New set, and
// remembers them. What a source last listed before cutoff is forgotten.
func (ss Sources) Recognize(listings []news.Listing, now, cutoff time.Time) []news.Item {
	total := 0
	for _, listing := range listings {
		total += len(listing.Items)
	}
	items := make([]news.Item, 0, total)
	for _, listing := range listings {
		source, start, changed := ss.get(listing.Outcome.ID), len(items), false
		for _, it := range listing.Items {
			first, known := source.seen.find(it.Key)
			changed = changed || !known && !it.Unlisted
			if !known {
				first, known = source.seen.find(it.GUID)
			}
			if !known && it.Unlisted {
				continue // another profile read it before it left the source
			}
			if it.FirstSeen, it.New = first, !known; it.New {
				it.FirstSeen = now
				if since := it.Since(); since.After(source.LastItem) {
					source.LastItem = since
				}
			}
			items = append(items, it)
		}
		if changed {
			source.seen, source.changed = source.seen.with(items[start:], now, cutoff), true
		}
	}
	return items
}

// A source keeps failing once it has failed in three runs over about two days.
const (
	failuresToRaise = 3
	failingToRaise  = 46 * time.Hour
)

// Record notes how reading each source went. It returns those that keep
// failing, each only once until it has recovered. When all fail, the fault is
// hardly theirs, and none is singled out.
func (ss Sources) Record(outcomes []news.Outcome, now time.Time) (keepFailing []Source) {
	someAnswered := slices.ContainsFunc(outcomes, func(o news.Outcome) bool { return o.OK })
	for _, outcome := range outcomes {
		source := ss.get(outcome.ID)
		source.changed = source.changed || !outcome.OK || source.Failures > 0 || source.Name != outcome.Name
		source.Name, source.Error = outcome.Name, outcome.Error
		if outcome.OK {
			source.Failures, source.FailingSince, source.raised = 0, time.Time{}, false
			continue
		}
		if source.Failures++; source.Failures == 1 {
			source.FailingSince = now
		}
		if someAnswered && !source.raised && source.Failures >= failuresToRaise && now.Sub(source.FailingSince) >= failingToRaise {
			source.raised = true
			keepFailing = append(keepFailing, *source)
		}
	}
	return keepFailing
}

func (ss Sources) save(tx *transaction, profile string) {
	listed := false // a build that never looked at the sources cannot tell which are gone
	for _, s := range ss {
		listed = listed || s.current
	}
	for id, s := range ss {
		switch {
		case !s.current && listed:
			tx.exec("DELETE FROM sources WHERE profile = ? AND id = ?", profile, id)
		case s.changed:
			tx.exec("REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
				profile, id, s.Name, s.Error, s.Failures, unix(s.FailingSince), s.raised, unix(s.LastItem), []byte(s.seen))
		}
	}
}
