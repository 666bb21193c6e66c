package run

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"report/internal/news"
)

// fromDigests fills a roll-up with the most important stories of other
// profiles' digests. They pass through the rank stage like any items, and come
// out with the links, sentences and evidence that they were delivered with.
func (r *run) fromDigests(ctx context.Context, d *news.Digest) error {
	since := r.started.Add(-cmp.Or(time.Duration(r.Profile.MaxAge), forever))
	originals := map[news.Key]news.Story{}
	var listings []news.Listing
	var models []string
	for _, profile := range r.Profile.Digests {
		listing := news.Listing{Outcome: news.Outcome{ID: "digests:" + profile, Name: profile, OK: true}}
		digests, err := r.store.Archive.Since(since, profile)
		if err != nil {
			listing.Outcome.OK, listing.Outcome.Error = false, err.Error()
		}
		for _, past := range digests {
			if past.Private && !d.Private {
				note(d, "The private digest %s was left out.", past.ID)
				continue
			}
			d.Language, models = cmp.Or(d.Language, past.Language), append(models, past.Receipt.Model)
			for place, story := range past.Stories {
				it := itemOf(story, place)
				story.Key, story.Part, story.Theme = it.Key, "", ""
				story.Why = "from the " + past.Title + " digest of " + r.day(past.Created)
				if _, known := originals[it.Key]; !known {
					originals[it.Key] = story
				}
				listing.Items = append(listing.Items, it)
			}
		}
		listing.Outcome.Items = len(listing.Items)
		listings = append(listings, listing)
	}
	ranked, err := r.rank(ctx, listings, d)
	if ranked.New {
		for i, group := range ranked.Stories {
			story := originals[group.Key]
			story.Keys, story.Score = slices.Concat(group.Keys, story.Keys), group.Score
			for _, other := range group.Also {
				if !slices.ContainsFunc(story.Also, func(also news.Report) bool { return also.URL == other.URL }) {
					story.Also = append(story.Also, originals[other.Key].Report)
				}
			}
			ranked.Stories[i] = story
		}
		r.fill(d, ranked.Stories)
		creditWriters(d, models)
	}
	r.keepCandidates(ranked, d)
	return err
}

// itemOf turns a delivered story back into an item. Its weight is its
// importance: how high it stood in its digest, and how widely it was covered.
func itemOf(story news.Story, place int) news.Item {
	var summary []string
	for _, sentence := range story.Sentences {
		summary = append(summary, sentence.Text)
	}
	key := news.KeyOf(story.URL, story.Title, story.Why)
	if len(story.Keys) > 0 {
		key = story.Keys[0]
	}
	coverage := math.Log1p(float64(len(story.Also) + len(story.Discussions)))
	return news.Item{
		Key: key, Title: story.Title, URL: story.URL, Text: strings.Join(summary, " "), Source: story.Source, Origin: story.Origin,
		Weight: (1 + coverage/2) / (1 + float64(place)/4),
	}
}

// creditWriters names the models that wrote the roll-up's sentences at the time.
func creditWriters(d *news.Digest, models []string) {
	for i := range d.More {
		d.More[i].Sentences, d.More[i].Comments = nil, nil
	}
	for _, story := range d.Stories {
		for _, sentence := range story.Sentences {
			if sentence.Kind == news.Written {
				d.Receipt.SentencesWritten++
			}
		}
	}
	if d.Receipt.SentencesWritten > 0 {
		slices.Sort(models)
		d.Receipt.Model = strings.TrimPrefix(strings.Join(slices.Compact(models), ", "), ", ")
	}
	note(d, "Summaries and link checks are those of the original digests.")
}
