package fetch

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"report/internal/news"
	"report/internal/text"
)

const hackerNewsThread = "https://news.ycombinator.com/item?id="

// hackerNewsSources returns one source for each search, or the front page.
func (f *Fetcher) hackerNewsSources() (all []source) {
	settings, base := f.Profile.HackerNews, f.Profile.APIs.HackerNews
	if settings == nil {
		return nil
	}
	queries := settings.Queries
	if len(queries) == 0 {
		queries = []string{""}
	}
	for _, query := range queries {
		s := source{id: "hackernews:" + strings.ToLower(query), name: "Hacker News", server: addressOf(base)}
		if query != "" {
			s.name += ": " + text.Clean(query)
		}
		s.key = fmt.Sprintln(s.id, base, settings.MinPoints, f.Profile.MaxAge)
		s.read = func(ctx context.Context, _ *record) (*record, error) { return f.readHackerNews(ctx, query) }
		all = append(all, s)
	}
	return all
}

func (f *Fetcher) readHackerNews(ctx context.Context, query string) (*record, error) {
	path, parameters := "/api/v1/search", url.Values{"tags": {"front_page"}, "hitsPerPage": {"100"}}
	if query != "" {
		parameters.Set("tags", "story")
		parameters.Set("query", query)
		if since, limited := f.since(); limited {
			parameters.Set("numericFilters", fmt.Sprint("created_at_i>", since))
		} else {
			path += "_by_date" // or the same all-time favourites would come each day
		}
	}
	var found struct {
		Hits []struct {
			ObjectID, Title, URL string
			Text                 string `json:"story_text"`
			Points               int
			Comments             int   `json:"num_comments"`
			Created              int64 `json:"created_at_i"`
		}
	}
	if err := f.getJSON(ctx, apiRequest(f.Profile.APIs.HackerNews, path, parameters), &found); err != nil {
		return nil, err
	}
	if found.Hits == nil {
		return nil, errOddReply
	}
	r := &record{}
	for _, hit := range found.Hits {
		r.addPost(post{
			title: hit.Title, link: hit.URL, text: prose{raw: hit.Text}.words(), created: time.Unix(hit.Created, 0),
			Discussion: news.Discussion{Site: "Hacker News", URL: hackerNewsThread + url.QueryEscape(hit.ObjectID), Points: &hit.Points, Comments: &hit.Comments},
		}, hit.Points >= f.Profile.HackerNews.MinPoints) // the API refuses a filter on points
	}
	return r, nil
}

// hackerNewsComments asks the item API, the only one that keeps the site's order.
func (f *Fetcher) hackerNewsComments(ctx context.Context, thread string) (comments []news.Comment) {
	type item struct {
		By, Text      string
		Kids          []int
		Dead, Deleted bool
	}
	get := func(id int) (found item, err error) {
		err = f.getJSON(ctx, apiRequest(f.Profile.APIs.HackerNewsItems, fmt.Sprintf("/v0/item/%d.json", id), nil), &found)
		return found, err
	}
	_, id, _ := strings.Cut(thread, "id=")
	story, _ := get(number(id))
	for _, kid := range story.Kids[:min(len(story.Kids), 2*topComments)] {
		comment, err := get(kid)
		if err != nil {
			break
		}
		if !comment.Dead && !comment.Deleted && comment.Text != "" && !strings.HasPrefix(comment.Text, "[") { // [flagged], [delayed]
			comments = append(comments, news.Comment{Author: comment.By, Text: text.FromHTML(comment.Text)})
		}
		if len(comments) == topComments {
			break
		}
	}
	return comments
}
