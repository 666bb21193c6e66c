package store

import (
	"time"

	"report/internal/news"
)

// An Unsent message has not yet reached all of its destinations.
type Unsent struct {
	ID      string    `json:"id"`
	Kind    news.Kind `json:"kind"`
	Created time.Time `json:"created"`
	Reached bool      `json:"reached"` // at least one destination has it
	Error   string    `json:"error,omitempty"`
}

// Unsent lists a profile's messages that wait for delivery, oldest first.
func (s *Store) Unsent(profile string) ([]Unsent, error) {
	return selectAll(s, func(u *Unsent) []any {
		return []any{&u.ID, &u.Kind, unixTime{&u.Created}, &u.Reached, &u.Error}
	},
		`SELECT id, kind, created, coalesce(max(reached), 0), coalesce(group_concat(nullif(error, ''), '; '), '')
		 FROM digests LEFT JOIN deliveries ON digest = id WHERE profile = ? AND state = 'open' GROUP BY seq ORDER BY seq`, profile)
}

// A Delivery is the progress of one digest to one destination.
type Delivery struct {
	Digest      string
	Destination string
	Sent        bool
	Reached     bool // some recipient has it
	Uncertain   bool // an attempt may have landed
	Resend      int
	Checkpoint  string
	Error       string
}

// Delivery returns how far a digest has come to a destination.
func (s *Store) Delivery(digest, destination string) (Delivery, error) {
	rows, err := selectAll(s, func(d *Delivery) []any {
		return []any{&d.Digest, &d.Destination, &d.Sent, &d.Reached, &d.Uncertain, &d.Resend, &d.Checkpoint, &d.Error}
	}, "SELECT * FROM deliveries WHERE digest = ? AND destination = ?", digest, destination)
	if len(rows) == 0 {
		return Delivery{Digest: digest, Destination: destination}, err
	}
	return rows[0], err
}

// SaveDelivery records a delivery's progress. Once the digest has arrived, the
// notices that it carries are done.
func (s *Store) SaveDelivery(d Delivery) error {
	return s.change(func(tx *transaction) error {
		tx.exec("REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
			d.Digest, d.Destination, d.Sent, d.Reached || d.Sent, d.Uncertain, d.Resend, d.Checkpoint, d.Error)
		if d.Sent {
			tx.exec(dropCarriedNotices, d.Digest)
		}
		return nil
	})
}

// Finish ends a message's delivery.
func (s *Store) Finish(digest string) error {
	return s.exec("UPDATE digests SET state = 'closed' WHERE id = ? AND state = 'open'", digest)
}

// GiveUp ends a delivery that keeps failing, with a notice for the reader. If
// the digest reached no destination, its stories compete again.
func (s *Store) GiveUp(profile string, u Unsent, notice Notice) error {
	return s.change(func(tx *transaction) error {
		tx.exec(setNotice, profile, notice.Cause, notice.Text)
		tx.exec("UPDATE digests SET state = iif(?, 'closed', 'released') WHERE id = ?", u.Reached, u.ID)
		if !u.Reached && u.Kind == news.KindDigest {
			tx.exec("DELETE FROM shown WHERE profile = ? AND digest = (SELECT seq FROM digests WHERE id = ?)", profile, u.ID)
			tx.exec(setMemory, profile, Released, []byte(u.ID))
		}
		return nil
	})
}

// Released is the memory key that holds the id of a digest whose stories
// compete again, until the next build has had them.
const Released = "released"

// Resend makes a digest wait for delivery once more, as a deliberate repeat.
func (s *Store) Resend(digest string, destinations []string) error {
	return s.change(func(tx *transaction) error {
		for _, destination := range destinations {
			tx.exec(`INSERT INTO deliveries (digest, destination, resend, reached) SELECT id, ?, 1, state = 'closed' FROM digests WHERE id = ?
				ON CONFLICT DO UPDATE SET sent = 0, uncertain = 0, resend = resend + 1, checkpoint = '', error = ''`, destination, digest)
		}
		tx.exec("UPDATE digests SET state = 'open' WHERE id = ?", digest)
		return nil
	})
}
