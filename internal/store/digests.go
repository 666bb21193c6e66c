package store

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"report/internal/files"
	"report/internal/news"
)

// A Build is all that one build changes. Save keeps all of it or none.
type Build struct {
	Profile string
	Sources Sources
	Memory  map[string][]byte
	Notices []Notice // new ones; Digest, if there is one, carries all that wait

	Digest   *news.Digest // nil when there is nothing to say
	Markdown string
	Deliver  bool // the digest waits for delivery
}

// Save stores a build. The digest reserves its stories, and takes the place of
// any note or notice that is still unsent.
//
// The digest's files go into the database first and onto the disk after, so
// the archive never holds a digest whose stories are not reserved.
func (s *Store) Save(b Build) error {
	var content []byte
	if b.Digest != nil {
		var err error
		if content, err = json.MarshalIndent(b.Digest, "", " "); err != nil {
			return err
		}
		content = append(content, '\n')
	}
	err := s.change(func(tx *transaction) error {
		b.Sources.save(tx, b.Profile)
		for key, value := range b.Memory {
			tx.exec(setMemory, b.Profile, key, value)
		}
		for _, n := range b.Notices {
			tx.exec(setNotice, b.Profile, n.Cause, n.Text)
		}
		if b.Digest == nil {
			return nil
		}
		if b.Digest.Kind != news.KindWriting {
			tx.exec("UPDATE digests SET state = 'closed' WHERE profile = ? AND state = 'open' AND kind IN (?, ?)", b.Profile, news.KindQuiet, news.KindFailure)
			tx.exec("UPDATE notices SET carried_by = ? WHERE profile = ?", b.Digest.ID, b.Profile)
		}
		seq := insertDigest(tx, b.Digest, content, []byte(b.Markdown))
		tx.exec("UPDATE digests SET json = ?, markdown = ?, state = iif(?, 'open', state) WHERE seq = ?", content, []byte(b.Markdown), b.Deliver, seq)
		if !b.Deliver {
			tx.exec(dropCarriedNotices, b.Digest.ID)
		}
		return nil
	})
	if err != nil || b.Digest == nil {
		return err
	}
	return s.WriteFiles(b.Profile)
}

// insertDigest records a digest as delivered, and its stories as shown.
func insertDigest(tx *transaction, d *news.Digest, content, markdown []byte) (seq int64) {
	seq = tx.exec("INSERT INTO digests (id, profile, kind, created, day, state, json_sum, markdown_sum) VALUES (?, ?, ?, ?, ?, 'closed', ?, ?)",
		d.ID, d.Profile, d.Kind, d.Created.Unix(), d.Created.In(d.Zone()).Format(time.DateOnly), checksum(content), checksum(markdown))
	var keys []news.Key
	for _, story := range slices.Concat(d.Stories, d.More) {
		keys = append(keys, story.Keys...)
	}
	tx.exec("INSERT OR IGNORE INTO shown SELECT ?, value, ? FROM json_each(?)", d.Profile, seq, keyList(keys))
	return seq
}

// WriteFiles puts the profile's stored digests into the archive, if a crash or
// a full disk has kept any from it.
func (s *Store) WriteFiles(profile string) error {
	type unwritten struct {
		id             string
		json, markdown []byte
	}
	all, err := selectAll(s, func(u *unwritten) []any { return []any{&u.id, &u.json, &u.markdown} },
		"SELECT id, json, markdown FROM digests WHERE profile = ? AND json IS NOT NULL", profile)
	for _, u := range all {
		path := s.Archive.Path(profile, u.id)
		if err := files.Write(markdownBeside(path), u.markdown); err != nil {
			return s.explain(err)
		}
		if err := files.Write(path, u.json); err != nil {
			return s.explain(err)
		}
		if err := s.exec("UPDATE digests SET json = NULL, markdown = NULL WHERE id = ?", u.id); err != nil {
			return err
		}
	}
	return err
}

// Altered names those of a digest's files that are not as they were stored.
// It has nothing to say of a digest that was stored on another machine.
func (s *Store) Altered(id string) ([]string, error) {
	rows, err := selectAll(s, func(r *[3]string) []any { return []any{&r[0], &r[1], &r[2]} },
		"SELECT profile, json_sum, markdown_sum FROM digests WHERE id = ? AND json IS NULL", id)
	var altered []string
	for _, row := range rows {
		path := s.Archive.Path(row[0], id)
		for i, file := range []string{path, markdownBeside(path)} {
			if content, err := os.ReadFile(file); err != nil {
				altered = append(altered, err.Error())
			} else if checksum(content) != row[1+i] {
				altered = append(altered, file+" was changed after it was stored")
			}
		}
	}
	return altered, err
}

// Shown returns the earlier showings of the given keys.
func (s *Store) Shown(profile string, keys []news.Key) (map[news.Key]news.Showing, error) {
	type row struct {
		key int64
		news.Showing
	}
	rows, err := selectAll(s, func(r *row) []any { return []any{&r.key, &r.Digest, unixTime{&r.At}} },
		`SELECT s.key, d.id, d.created FROM json_each(?) k CROSS JOIN shown s ON s.profile = ? AND s.key = k.value
		 CROSS JOIN digests d ON d.seq = s.digest`, keyList(keys), profile)
	shown := make(map[news.Key]news.Showing, len(rows))
	for _, r := range rows {
		shown[news.Key(r.key)] = r.Showing
	}
	return shown, err
}

// Recent returns a profile's digests since t, oldest first, except those
// that were given up before they reached the reader. Beside an error it
// returns all that it could read.
func (s *Store) Recent(t time.Time, profile string) ([]*news.Digest, error) {
	released, err := selectAll(s, oneColumn[string], "SELECT id FROM digests WHERE profile = ? AND state = 'released'", profile)
	if err != nil {
		return nil, err
	}
	digests, err := s.Archive.Since(t, profile)
	return slices.DeleteFunc(digests, func(d *news.Digest) bool { return slices.Contains(released, d.ID) }), err
}

// KindsOn lists the kinds of message that a profile has stored on the day of t, in t's zone.
func (s *Store) KindsOn(profile string, t time.Time) ([]news.Kind, error) {
	return selectAll(s, oneColumn[news.Kind], "SELECT kind FROM digests WHERE profile = ? AND day = ?", profile, t.Format(time.DateOnly))
}

// Latest returns the id of a profile's last digest of stories, or "". One whose
// stories compete again does not count.
func (s *Store) Latest(profile string) (string, error) {
	return selectOne[string](s, "SELECT id FROM digests WHERE profile = ? AND kind IN (?, ?) AND state != 'released' ORDER BY seq DESC LIMIT 1",
		profile, news.KindDigest, news.KindWriting)
}

// keyList gives keys as a JSON array, in the order of the index.
func keyList(keys []news.Key) string {
	numbers := make([]int64, len(keys))
	for i, key := range keys {
		numbers[i] = int64(key)
	}
	slices.Sort(numbers)
	list := []byte{'['}
	for _, n := range slices.Compact(numbers) {
		if n != 0 {
			list = append(strconv.AppendInt(list, n, 10), ',')
		}
	}
	return strings.TrimSuffix(string(list), ",") + "]"
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func markdownBeside(jsonPath string) string { return strings.TrimSuffix(jsonPath, ".json") + ".md" }
