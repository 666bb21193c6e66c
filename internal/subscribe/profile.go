// Package subscribe gets sources into and out of profiles: `report add`,
// `import` and `export`. A profile that it edits keeps its comments and layout,
// and is replaced only by a text that loads and differs in nothing else.
package subscribe

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"report/internal/config"
	"report/internal/files"
	"report/internal/text"
	"report/profiles"
)

// A source is a feed or a subreddit.
type source struct {
	url, name string
	subreddit config.Subreddit
}

// identity is equal for two spellings of one source. The query stays whole,
// since what is tracking in a link, such as feed=rss2, chooses a feed.
func (s source) identity() string {
	if s.subreddit != "" {
		return "r/" + strings.ToLower(string(s.subreddit))
	}
	page, query, _ := strings.Cut(s.url, "?")
	return text.CanonicalURL(page) + "?" + query
}

func sourcesOf(p *config.Profile) []source {
	var all []source
	for _, feed := range p.Feeds {
		all = append(all, source{url: string(feed.URL), name: feed.Name})
	}
	for _, name := range p.Subreddits {
		all = append(all, source{subreddit: name})
	}
	return all
}

// A Change says what was done to a profile.
type Change struct {
	Profile, Path  string
	Added, Present int
	Created        bool // the file is new
	FromStarter    bool // and began as a copy of a starter
}

// A target is the profile to edit.
type target struct {
	profile *config.Profile // as far as it loads
	path    string
	seed    string // the text to start from, if there is no file
	starter bool
}

const newProfile = `# Say what you want to read about, and the ranking follows:
# interests: Databases, and how they are made fast.
# keywords: [postgres, sqlite]
`

func locate(dirs config.Dirs, nameOrFile string) (t target, err error) {
	p, problems := profiles.Load(dirs, nameOrFile)
	t = target{profile: p, path: p.File, seed: newProfile}
	starter, isStarter := profiles.Starter(nameOrFile)
	switch {
	case p.Vault != "" || len(p.Digests) > 0:
		err = fmt.Errorf("%s reads a vault or other digests, and so takes no other source: name another profile", p.Name)
	case p.File != "":
	case strings.ContainsRune(nameOrFile, filepath.Separator) && p.Name != "":
		t.path, err = filepath.Abs(nameOrFile)
	case p.Name == "" || slices.ContainsFunc(profiles.OwnNames(dirs), func(own string) bool { return strings.EqualFold(own, p.Name) }):
		err = problems
	default:
		t.path = filepath.Join(dirs.Profiles(), p.Name+".yaml")
		if t.starter = isStarter; isStarter {
			t.seed = string(starter)
		}
	}
	return t, err
}

// add writes the sources that the profile lacks into its file.
func (t target) add(dirs config.Dirs, sources []source) (Change, error) {
	change := Change{Profile: profiles.NameOf(t.path), Path: t.path}
	err := files.Edit(t.path, func(saved string) (string, error) {
		content := saved
		if saved == "" {
			content = t.seed
		}
		// Having no source is a mistake until the edit. Others remain after it.
		before, mistakes := profiles.Parse(dirs, t.path, []byte(content))
		known := map[string]bool{}
		for _, s := range sourcesOf(before) {
			known[s.identity()] = true
		}
		var feeds, subreddits []string
		for _, s := range sources {
			switch {
			case known[s.identity()]:
				change.Present++
			case s.subreddit != "":
				subreddits = append(subreddits, scalar(string(s.subreddit)))
			case s.name != "":
				feeds = append(feeds, fmt.Sprintf("{url: %q, name: %s}", s.url, scalar(s.name)))
			default:
				feeds = append(feeds, scalar(s.url))
			}
			known[s.identity()] = true
		}
		if change.Added = len(feeds) + len(subreddits); change.Added == 0 {
			return saved, nil
		}
		change.Created, change.FromStarter = saved == "", saved == "" && t.starter

		content, err := appendTo(content, "feeds", feeds)
		if err == nil {
			content, err = appendTo(content, "subreddits", subreddits)
		}
		after, problems := profiles.Parse(dirs, t.path, []byte(content))
		switch {
		case err == nil && problems == nil && grewBy(*before, *after, len(feeds), len(subreddits)):
			return content, nil
		case mistakes != nil:
			return "", fmt.Errorf("%w\nNothing was added: correct this first", mistakes)
		}
		return "", fmt.Errorf("%s was left as it was: %w", t.path, errLayout)
	})
	return change, err
}

// grewBy reports whether after is before with just so many more sources.
func grewBy(before, after config.Profile, feeds, subreddits int) bool {
	if len(after.Feeds) != len(before.Feeds)+feeds || len(after.Subreddits) != len(before.Subreddits)+subreddits {
		return false
	}
	for _, p := range []*config.Profile{&after, &before} {
		p.Feeds = append([]config.Feed{}, p.Feeds[:len(before.Feeds)]...)
		p.Subreddits = append([]config.Subreddit{}, p.Subreddits[:len(before.Subreddits)]...)
		p.Secrets = config.Secrets{}
	}
	return reflect.DeepEqual(before, after)
}
