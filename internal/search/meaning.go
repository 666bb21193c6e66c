package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"

	"report/internal/news"
	"report/internal/text"
)

// An embedder gives unit vectors, and runs on this machine.
type embedder interface {
	Name() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

const (
	// closeInMeaning is the similarity from which a story is shown although it
	// has none of the words.
	closeInMeaning = 0.4
	// embeddingTime bounds what one search spends on digests that have no
	// vectors yet. The newest go first, and the next search carries on.
	embeddingTime = 5 * time.Second
	// vectorScale fits a unit vector's numbers into a signed byte each.
	vectorScale = 127
)

// vectors holds the vectors of each digest's stories, end to end.
type vectors struct {
	Model   string
	Digests map[news.Key][]byte // by stamp
}

// withMeaning adds each story's similarity to its score. Unless the query is
// exact, it also adds the stories that are close in meaning alone.
func (ix *index) withMeaning(ctx context.Context, model embedder, q *Query, found []scored, exact bool) ([]scored, error) {
	asked, err := model.Embed(ctx, []string{q.Words})
	if err != nil {
		return found, err
	}
	stored, err := ix.vectors(ctx, model)
	if err != nil {
		return found, err
	}
	byWords := map[place]int{}
	for i := range found {
		byWords[found[i].place] = i
		if found[i].match == SomeWords { // weaker evidence than being close in meaning
			found[i].score *= closeInMeaning
		}
	}
	var near []scored
	size := len(asked[0])
	for id, d := range ix.Digests {
		if !q.covers(d) {
			continue
		}
		for i, rest := 0, stored[d.Stamp]; len(rest) >= size; i, rest = i+1, rest[size:] {
			similarity := dot(asked[0], rest) / vectorScale
			if at, ok := byWords[place{id, i}]; ok {
				found[at].score += similarity
			} else if similarity >= closeInMeaning && !exact {
				near = append(near, scored{place{id, i}, similarity, Meaning})
			}
		}
	}
	slices.SortFunc(near, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.digest, a.digest), a.story-b.story)
	})
	return append(found, near[:min(len(near), q.Limit*spare)]...), nil
}

func dot(a []float32, b []byte) float64 {
	var sum float32
	for i, x := range b[:len(a)] {
		sum += a[i] * float32(int8(x))
	}
	return float64(sum)
}

// vectors returns the saved vectors, with those of new digests added.
func (ix *index) vectors(ctx context.Context, model embedder) (map[news.Key][]byte, error) {
	path := filepath.Join(ix.dir, "vectors")
	var saved vectors
	if !load(path, &saved) || saved.Model != model.Name() {
		saved = vectors{}
	}
	current := vectors{model.Name(), make(map[news.Key][]byte, len(ix.Digests))}
	added, waiting := 0, 0
	deadline := time.Now().Add(embeddingTime)
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(ix.Digests))) {
		d := ix.Digests[id]
		packed, ok := saved.Digests[d.Stamp]
		switch {
		case ok || d.Stories == 0:
		case time.Now().After(deadline):
			waiting++
			continue
		default:
			var err error
			if packed, err = ix.embed(ctx, model, id); err != nil {
				return nil, err
			}
			added++
		}
		current.Digests[d.Stamp] = packed
	}
	if waiting > 0 {
		ix.notes = append(ix.notes, fmt.Sprintf("The oldest %d digests were searched by words alone. Each search prepares more of them for meaning.", waiting))
	}
	if added == 0 && len(current.Digests) == len(saved.Digests) {
		return current.Digests, nil
	}
	return current.Digests, save(path, current)
}

func (ix *index) embed(ctx context.Context, model embedder, id string) (packed []byte, err error) {
	_, stories, err := ix.read(id)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(stories))
	for i, s := range stories {
		texts[i] = s.Title + "."
		for _, sentence := range s.Sentences {
			texts[i] += " " + sentence.Text
		}
		texts[i] = text.Shorten(texts[i], 400)
	}
	embedded, err := model.Embed(ctx, texts)
	for _, x := range slices.Concat(embedded...) {
		packed = append(packed, byte(int8(math.Round(float64(x)*vectorScale))))
	}
	return packed, err
}
