package subscribe

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"

	"report/internal/config"
	"report/internal/opml"
)

// Folder returns a profile's sources for OPML, and says which it left out: a
// list of feeds is made to be shared, so it holds no secret and no file path.
func Folder(p *config.Profile) (folder opml.Folder, leftOut []string) {
	folder.Title = p.Title
	credential := regexp.MustCompile(`(?i)[?&;][\w-]*(token|key|secret|passw(or)?d|pass|auth|signature|sig)=|reddit\.com/.*[?&]feed=`)
	for i, feed := range p.Feeds {
		name := cmp.Or(feed.Name, fmt.Sprintf("feed %d", i+1))
		address, ok := webAddress(string(feed.URL))
		if ok {
			u, _ := url.Parse(address)
			if name = cmp.Or(feed.Name, u.Hostname()); u.User != nil || feed.Username != "" || len(feed.Headers) > 0 {
				u.User = nil
				address = u.String()
				leftOut = append(leftOut, "the login of "+name)
			}
		}
		switch {
		case !ok:
			leftOut = append(leftOut, name+", which is a file or has a secret in its address")
		case credential.MatchString(address) || p.Secrets.Redact(address) != address:
			leftOut = append(leftOut, name+", which has a secret in its address")
		default:
			folder.Feeds = append(folder.Feeds, opml.Feed{Title: name, URL: address})
		}
	}
	for _, name := range p.Subreddits {
		folder.Feeds = append(folder.Feeds, opml.Feed{Title: "r/" + string(name), URL: "https://www.reddit.com/r/" + string(name) + "/.rss"})
	}
	for _, tag := range p.Lobsters {
		folder.Feeds = append(folder.Feeds, opml.Feed{Title: "Lobsters: " + string(tag), URL: "https://lobste.rs/t/" + url.PathEscape(string(tag)) + ".rss"})
	}
	if p.HackerNews != nil {
		leftOut = append(leftOut, "Hacker News, which is not read as a feed")
	}
	return folder, leftOut
}
