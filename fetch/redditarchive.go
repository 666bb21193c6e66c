package fetch

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	// settlesAfter is when the archive reads a post again. Until then its
	// score and comment count are 0 or 1, whatever they really are.
	settlesAfter = 36 * time.Hour
	// A busy subreddit gets these pages of its newest posts, and as many again
	// of its newest settled ones.
	archivePages = 3
	archivePage  = 100
)

// readArchive reads a subreddit from Arctic Shift. Link posts compete at once.
// Text posts are mostly questions, so they wait until a score speaks for them.
func (f *Fetcher) readArchive(ctx context.Context, name string) (*record, error) {
	query := url.Values{"subreddit": {name}, "sort": {"desc"}}
	if since, limited := f.since(); limited {
		query.Set("after", strconv.FormatInt(since, 10))
	}
	r := &record{Route: "Arctic Shift archive"}
	settledBy := f.Now().Add(-settlesAfter).Unix()
	seen := map[string]bool{}
	for page := 1; page <= 2*archivePages; page++ {
		things, err := f.askArchive(ctx, "/api/posts/search", query)
		if err != nil && page == 1 {
			return nil, err
		} else if err != nil {
			r.Route += ", newest posts only: " + f.explain(err)
		}
		before, oldest := r.Count, f.Now().Unix()
		for _, t := range things {
			if oldest = min(oldest, int64(t.Created)); seen[t.ID] {
				continue
			}
			seen[t.ID] = true
			p := t.post(name)
			settled := t.Archive.ReadAgain > 0 || (int64(t.Created) <= settledBy && max(t.Score, t.Comments) > 1)
			if !settled {
				p.Points, p.Comments = nil, nil
			}
			isLink := articleOr(p.link, "") != ""
			r.addPost(p, t.shown() && (isLink || (settled && t.Score >= f.Profile.Reddit.MinPoints)))
		}
		if len(things) < number(query.Get("limit")) || r.Count == before {
			break
		}
		if page == archivePages {
			oldest = min(oldest, settledBy)
		}
		query.Set("before", strconv.FormatInt(oldest+1, 10)) // others may share that second
	}
	return r, nil
}

// askArchive sets the query's limit, and lowers it if the archive finds it too much.
func (f *Fetcher) askArchive(ctx context.Context, path string, query url.Values) (things []redditThing, err error) {
	for _, limit := range []int{archivePage, archivePage / 4} {
		if f.archivePace.Wait(ctx) != nil {
			return nil, context.DeadlineExceeded
		}
		query.Set("limit", strconv.Itoa(limit))
		var found struct{ Data []redditThing }
		err = f.getJSON(ctx, apiRequest(f.Profile.APIs.RedditArchive, path, query), &found)
		if things = found.Data; err == nil && things == nil {
			err = errOddReply
		}
		if statusOf(err) != http.StatusUnprocessableEntity {
			break
		}
	}
	return things, err
}
