package config

// Sources are the places on the web that a profile reads.
type Sources struct {
	Feeds      []Feed      `yaml:"feeds" doc:"RSS, Atom and JSON feeds: URLs, or file paths relative to the profile."`
	Subreddits []Subreddit `yaml:"subreddits" doc:"Subreddits, by name or URL."`
	HackerNews *HackerNews `yaml:"hackernews" doc:"Hacker News searches, or its front page."`
	Lobsters   []string    `yaml:"lobsters" doc:"Lobsters tags."`
}

// Any reports whether there is a source.
func (s *Sources) Any() bool {
	return len(s.Feeds)+len(s.Subreddits)+len(s.Lobsters) > 0 || s.HackerNews != nil
}

// A Location is an http(s) URL, or a file, which the loader treats as a Path.
type Location string

// A Feed is one RSS, Atom or JSON feed.
type Feed struct {
	URL    Location `yaml:"url" shorthand:"true" doc:"The feed's URL, or a file path relative to the profile."`
	Name   string   `yaml:"name" doc:"The name shown in the digest. The default is the feed's own title."`
	Weight float64  `yaml:"weight" default:"1" min:"0.01" max:"100" doc:"A factor on the score of this feed's items."`
}

// A Subreddit is a subreddit's name, without r/.
type Subreddit string

// HackerNews chooses stories from Hacker News.
type HackerNews struct {
	Queries   []string `yaml:"queries" shorthand:"true" doc:"Searches. With none, the front page is read."`
	MinPoints int      `yaml:"min_points" min:"0" doc:"Stories with fewer points are left out."`
}

// Network holds the settings for reading sources.
type Network struct{}
