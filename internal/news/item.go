// Package news holds the plain values that flow between the stages of a run:
// sources give items, items are grouped into stories, and stories make a
// digest that ends with a receipt. It imports no stage.
package news

import (
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A Key identifies an item across runs. Keys are stored for good, so the
// hash, and what is hashed, can change only with a migration. Zero is no key.
type Key uint64

// KeyOf returns the key of the given parts.
func KeyOf(parts ...string) Key { return Key(xxhash.Sum64String(strings.Join(parts, "\x00"))) }

// MarshalText writes hex, because JSON readers round large numbers.
func (k Key) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(k), 16), nil }

// UnmarshalText reads what MarshalText wrote.
func (k *Key) UnmarshalText(hex []byte) error {
	n, err := strconv.ParseUint(string(hex), 16, 64)
	*k = Key(n)
	return err
}

// Origin is the kind of source that an item came from.
type Origin string

// The kinds of source.
const (
	FromFeed       Origin = "feed"
	FromReddit     Origin = "reddit"
	FromHackerNews Origin = "hackernews"
	FromLobsters   Origin = "lobsters"
	FromVault      Origin = "vault"
)

// An Item is one entry of one source. Its text fields are plain text, free of
// markup and control characters.
type Item struct {
	// Key is KeyOf the canonical URL when that URL names this item alone, and
	// so is equal across sources. Otherwise it is private to the source.
	Key Key
	// GUID is the key of the source's own id for the item, or zero. An item is
	// known when either of its keys is.
	GUID Key

	Title string
	URL   string // absolute http(s), as the source gave it; empty when there is none
	Text  string // one paragraph a line
	Dates

	Source     string // the name shown to the reader
	SourceHost string // the one host on which this item's links may be private addresses
	Origin     Origin
	Weight     float64     // the source's weight in the profile; 1 is ordinary
	Discussion *Discussion // set for a post on a community site

	New      bool // this profile sees it for the first time in this run
	Unlisted bool // the source has stopped listing it; it is remembered from an earlier read
}

// A Discussion is a community's thread about a story.
type Discussion struct {
	Site     string `json:"site"` // "Hacker News", "r/golang", "Lobsters"
	URL      string `json:"url"`
	Points   *int   `json:"points"` // nil while the site's figures have not settled
	Comments *int   `json:"comments"`
}

// A Listing is what one source gave in one run.
type Listing struct {
	Outcome Outcome
	Items   []Item
}

// An Outcome says how reading one source went.
type Outcome struct {
	ID    string    `json:"id"` // stable across runs, and free of secrets
	Name  string    `json:"name"`
	OK    bool      `json:"ok"`
	Items int       `json:"items"`           // all that the source returned, before any filter
	Error string    `json:"error"`           // the cause and the remedy
	Route string    `json:"route,omitempty"` // how it was reached, where there is more than one way
	Last  time.Time `json:"last_item,omitzero"`
}

// A Candidate tells what became of one item.
type Candidate struct {
	Key       Key        `json:"key"`
	Title     string     `json:"title"`
	URL       string     `json:"url"`
	Source    string     `json:"source"`
	Published *time.Time `json:"published"`
	Score     float64    `json:"score"`
	Parts     ScoreParts `json:"parts,omitzero"`
	Verdict   string     `json:"verdict"` // VerdictShown, or why not
}

// VerdictShown is the verdict of an item that leads a story in the digest.
const VerdictShown = "shown"

// ScoreParts are what a score is made of. Words and Meaning make the
// relevance; the others are factors on it.
type ScoreParts struct {
	Words      float64 `json:"words,omitempty"`
	Meaning    float64 `json:"meaning,omitempty"`
	Preference float64 `json:"preference,omitempty"`
	Freshness  float64 `json:"freshness,omitempty"`
	Source     float64 `json:"source,omitempty"`
	Coverage   float64 `json:"coverage,omitempty"`
	Points     float64 `json:"points,omitempty"`
}

// A Showing says in which digest a story was shown.
type Showing struct {
	Digest string    `json:"digest"`
	At     time.Time `json:"at"`
}

// A Mark is one line of a profile's preferences: more or less of a story, of
// some words, or of a source. Exactly one of Text and Source is set.
type Mark struct {
	More   bool
	Text   string // the words, or the headline of the story that was marked
	URL    string // of that story, when known
	Source string // a source's name or host
}
