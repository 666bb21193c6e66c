package verify

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"report/fetch"
	"report/internal/config"
	"report/internal/news"
)

const linksAtOnce = 8

// A Link is an article link of a digest, and what it leads to now.
type Link struct {
	Place string
	news.Report
}

// Links checks every article link of a digest again, in reading order. A digest
// file is content like any other: its links may be private addresses only on
// the hosts of the profile's feeds.
func Links(ctx context.Context, d *news.Digest, profile *config.Profile) []Link {
	fetcher := fetch.New(fetch.Options{Profile: profile})
	defer fetcher.Close()
	links := slices.Concat(linksOf("story", d.Stories), linksOf("further story", d.More))
	own := feedHosts(profile)
	var group errgroup.Group
	group.SetLimit(linksAtOnce)
	for i := range links {
		report := &links[i].Report
		if host := hostOf(report.URL); own[host] {
			report.SourceHost = host
		}
		group.Go(func() error {
			report.Link = fetcher.Visit(ctx, report, false).Link
			return nil
		})
	}
	_ = group.Wait()                                                                           // a visit has no error
	return slices.DeleteFunc(links, func(l Link) bool { return l.Link == news.LinkUnchecked }) // not on the web
}

func linksOf(kind string, stories []news.Story) []Link {
	var links []Link
	for i := range stories {
		place := fmt.Sprintf("%s %d", kind, i+1)
		links = append(links, Link{place, stories[i].Report})
		for j, other := range stories[i].Also {
			links = append(links, Link{fmt.Sprintf("%s: other report %d", place, j+1), other})
		}
	}
	return links
}

func feedHosts(profile *config.Profile) map[string]bool {
	hosts := map[string]bool{}
	for _, feed := range profile.Feeds {
		if address, err := profile.Secrets.Expand(string(feed.URL)); err == nil {
			hosts[hostOf(address)] = true
		}
	}
	return hosts
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Hostname())
}
