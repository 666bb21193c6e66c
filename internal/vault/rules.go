package vault

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"report/internal/files"
)

// rules say which paths are left out. Letter case never matters.
type rules struct {
	names   []string // patterns for a name at any depth
	paths   []string // patterns for a path from the root
	prefix  string   // see vault.prefix
	places  []string // Obsidian's templates and excluded files, from its own root
	filters []*regexp.Regexp
}

// rulesOf joins the user's patterns with the settings of the Obsidian vault at
// home. A pattern may start with any of roots, the spellings of the vault's path.
func rulesOf(home, prefix string, ignore []string, roots ...string) rules {
	r := rules{prefix: prefix, names: []string{"templates", "_templates"}}
	userHome, _ := os.UserHomeDir()
	for _, given := range ignore {
		pattern := strings.ReplaceAll(strings.TrimSpace(given), `\`, "/")
		if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
			pattern = userHome + "/" + rest
		}
		for _, root := range roots {
			if rest, ok := strings.CutPrefix(pattern, filepath.Clean(root)+"/"); ok && filepath.IsAbs(root) {
				pattern = "/" + rest
			}
		}
		if pattern = strings.TrimRight(fold(pattern), "/"); strings.Contains(pattern, "/") {
			r.paths = append(r.paths, strings.TrimPrefix(path.Clean(pattern), "/"))
		} else {
			r.names = append(r.names, pattern)
		}
	}

	for _, file := range []string{"app.json", "templates.json", "daily-notes.json", "plugins/templater-obsidian/data.json"} {
		var settings struct {
			Excluded  []string `json:"userIgnoreFilters"`
			Folder    string   `json:"folder"`
			Template  string   `json:"template"`
			Templater string   `json:"templates_folder"`
		}
		// Obsidian too goes on with its defaults when a file is missing or damaged.
		content, _ := files.ReadText(filepath.Join(home, ".obsidian", file))
		_ = json.Unmarshal([]byte(content), &settings)
		if file != "templates.json" {
			settings.Folder = "" // where the daily notes are
		}
		for _, place := range append(settings.Excluded, settings.Folder, settings.Template, settings.Templater) {
			if len(place) > 2 && place[0] == '/' && place[len(place)-1] == '/' {
				if filter, err := regexp.Compile("(?i)" + place[1:len(place)-1]); err == nil {
					r.filters = append(r.filters, filter)
				}
			}
			if place = strings.Trim(fold(place), "/"); place != "" {
				r.places = append(r.places, place)
			}
		}
	}
	return r
}

// exclude reports whether a file or folder is left out, by its own name.
func (r rules) exclude(name string) bool {
	name = fold(name)
	base, inObsidian := path.Base(name), fold(r.prefix)+name
	return strings.HasPrefix(base, ".") || matches(r.names, base) || matches(r.paths, name) ||
		slices.Contains(r.places, inObsidian) || slices.Contains(r.places, strings.TrimSuffix(inObsidian, ".md")) ||
		slices.ContainsFunc(r.filters, func(filter *regexp.Regexp) bool { return filter.MatchString(inObsidian) })
}

// hide reports whether a path is left out, by its name or a folder's.
func (r rules) hide(name string) bool { return anyLevel(name, r.exclude) }

// matches also tries each pattern as plain text, for names such as "[old]",
// and lets it leave out the extension.
func matches(patterns []string, name string) bool {
	bare := strings.TrimSuffix(name, ".md")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		plain := strings.TrimRight(pattern, "/*")
		return plain == name || plain == bare || doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern, bare)
	})
}

// fold returns the form in which names and tags are compared.
func fold(s string) string { return strings.ToLower(norm.NFC.String(s)) }

// listIgnored lists what the rules leave out, the trash included.
func (v *vault) listIgnored() []*note {
	all, _ := v.walk(func(name string) bool {
		return slices.Contains([]string{".git", ".obsidian", ".stversions"}, path.Base(name))
	})
	return slices.DeleteFunc(all, func(n *note) bool { return !v.rules.hide(n.path) })
}

func (v *vault) listHiddenNames() map[string]bool {
	names := map[string]bool{}
	for _, n := range slices.Concat(v.private, v.ignored()) {
		if isNote(n.path) && !inTrash(n) {
			names[linkTarget(path.Base(n.path))] = true
		}
	}
	for _, n := range v.private {
		for _, alias := range n.Aliases {
			names[alias] = true
		}
	}
	for _, n := range v.notes {
		delete(names, linkTarget(path.Base(n.path)))
	}
	return names
}

func inTrash(n *note) bool { return strings.HasPrefix(n.path, ".trash/") }
