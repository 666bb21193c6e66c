package vault

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"report/internal/news"
	"report/internal/text"
)

// An Embedder turns texts into unit vectors.
type Embedder interface {
	Name() string // tells one model's vectors from another's
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

const (
	gistLength = 600 // characters of a note that stand for it
	embedBatch = 64
	// embedTime is what one run spends on new vectors. The next goes on from there.
	embedTime = 5 * time.Minute
	// related is the cosine from which two notes count as close in meaning.
	related = 0.5
)

// A vector is a unit vector in one signed byte a dimension, scaled to fill it.
type vector struct {
	Values []byte
	Scale  float32
}

func shrink(unit []float32) vector {
	var largest float32 = 1e-9
	for _, x := range unit {
		largest = max(largest, x, -x)
	}
	v := vector{make([]byte, len(unit)), largest / 127}
	for i, x := range unit {
		v.Values[i] = byte(int8(math.Round(float64(x / v.Scale))))
	}
	return v
}

// similarity is the cosine of two notes, or 0 if one has no vector.
func (r *reporter) similarity(a, b *note) float64 { return r.vectors[a.hash].dot(r.vectors[b.hash]) }

func (v vector) dot(w vector) float64 {
	if len(v.Values) != len(w.Values) {
		return 0
	}
	var sum int32
	for i, x := range v.Values {
		sum += int32(int8(x)) * int32(int8(w.Values[i]))
	}
	return float64(sum) * float64(v.Scale*w.Scale)
}

// embed gives the notes their vectors, this week's first. It never fails: a
// note without one is still related by its links and tags.
func (r *reporter) embed(ctx context.Context, changes []change) {
	if r.Meaning == nil {
		return
	}
	cache := openCache[vector](r.CacheDir, r.root, fmt.Sprintf("%x.vectors", news.KeyOf(r.Meaning.Name())))
	defer cache.save()
	r.vectors = cache.kept
	var missing []*note
	for _, n := range r.notes {
		if known, ok := cache.old[n.hash]; ok {
			cache.kept[n.hash] = known
		} else if len(n.Passages) > 0 {
			missing = append(missing, n)
		}
	}
	if !slices.ContainsFunc(changes, change.isWork) {
		return
	}
	slices.SortStableFunc(missing, func(a, b *note) int { return b.touched.Compare(a.touched) })

	allowed := embedTime
	if deadline, ok := ctx.Deadline(); ok {
		allowed = min(allowed, time.Until(deadline)/3)
	}
	ctx, stop := context.WithTimeout(ctx, allowed)
	defer stop()
	left := len(missing)
	for batch := range slices.Chunk(missing, embedBatch) {
		gists := make([]string, len(batch))
		var vectors [][]float32
		err := inParallel(ctx, len(batch), func(i int) {
			gists[i] = text.Shorten(batch[i].title()+"\n"+r.prose(batch[i]), gistLength)
		})
		if err == nil {
			vectors, err = r.Meaning.Embed(ctx, gists)
		}
		if err != nil || len(vectors) != len(batch) {
			why := "the time for it ran out"
			if ctx.Err() == nil {
				why = fmt.Sprint(err)
			}
			r.say("%s could not yet be compared by meaning (%s); the next report goes on with them.", count(left, "note", "notes"), why)
			return
		}
		for i, n := range batch {
			cache.kept[n.hash] = shrink(vectors[i])
		}
		left -= len(batch)
	}
}
