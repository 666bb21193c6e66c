// Package profiles holds the starter profiles, and loads and validates
// profiles, settings and secrets. Loading is strict: whatever is not understood
// is a mistake, and all mistakes are returned at once, as Problems.
package profiles

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"report/internal/config"
)

// Defaults returns a profile with no sources and every default.
func Defaults() *config.Profile {
	return withDefaults(reflect.TypeFor[config.Profile]()).Addr().Interface().(*config.Profile)
}

// Settings returns a profile that holds only config.yaml and the secrets.
// Beside an error it returns what could be understood, so that an alert can
// still be sent.
func Settings(dirs config.Dirs) (*config.Profile, error) {
	p, problems := loadSettings(dirs)
	defaultToEmail(p)
	return p, problems.orNil()
}

// Load returns a profile, by name or by path, laid over the settings. Like
// Settings, it returns a profile even beside an error.
func Load(dirs config.Dirs, nameOrFile string) (*config.Profile, error) {
	return load(dirs, nameOrFile, nil)
}

// Parse is Load for a profile that is about to be saved at path.
func Parse(dirs config.Dirs, path string, content []byte) (*config.Profile, error) {
	return parse(dirs, path, string(content), nil)
}

func load(dirs config.Dirs, nameOrFile string, rolledUpBy []string) (*config.Profile, error) {
	path, content, problems := find(dirs, nameOrFile)
	if problems != nil {
		p, _ := Settings(dirs)
		p.Name = NameOf(nameOrFile)
		p.Title = p.Name
		return p, problems
	}
	return parse(dirs, path, content, rolledUpBy)
}

func loadSettings(dirs config.Dirs) (*config.Profile, Problems) {
	p, file := Defaults(), dirs.SettingsFile()
	content, unreadable := readIfPresent(file)
	root, syntax := parseYAML(file, content)
	decoded := decode(file, dirs.Config, root, &p.Settings)
	var secrets Problems
	p.Secrets, secrets = loadSecrets(dirs.SecretsFile())
	problems := slices.Concat(unreadable, syntax, decoded.problems, secrets)
	if other := filepath.Join(dirs.Config, "config.yml"); exists(other) {
		problems = append(problems, fmt.Sprintf("%s is not read; put its settings in %s", other, file))
	}
	return p, problems
}

func parse(dirs config.Dirs, path, content string, rolledUpBy []string) (*config.Profile, error) {
	p, problems := loadSettings(dirs)
	p.Name = NameOf(path)
	if filepath.IsAbs(path) {
		p.File = path
	}
	root, syntax := parseYAML(path, content)

	// What the profile inherits depends on what it says, so read it alone first.
	own := Defaults()
	lines := decode(path, filepath.Dir(path), root, own).lines
	p.Private = own.Vault != ""
	var rolledUp []string
	for _, name := range own.Digests {
		other, err := loadRolledUp(dirs, name, append(rolledUpBy, p.Name))
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s:%d: digests: %v", path, lines["digests"], err))
			continue
		}
		rolledUp = append(rolledUp, other.Name)
		p.Private = p.Private || other.Private
	}
	limitInheritance(p, own, lines["llm.base_url"] > 0)

	d := decode(path, filepath.Dir(path), root, p)
	if syntax == nil {
		checkSources(d, p)
	}
	p.Digests = rolledUp
	p.Title = cmp.Or(p.Title, p.Name)
	defaultToEmail(p)
	return p, slices.Concat(problems, syntax, d.problems).orNil()
}

// limitInheritance keeps text, and keys, from going where the profile did not send them.
func limitInheritance(p, own *config.Profile, namesEndpoint bool) {
	model := p.Model
	movesEndpoint := namesEndpoint && strings.TrimRight(own.LLM.BaseURL, "/") != strings.TrimRight(p.LLM.BaseURL, "/")
	if p.Private || movesEndpoint {
		p.ForgetEndpoints()
	}
	if namesEndpoint {
		p.Model = model
	}
	if movesEndpoint && own.LLM.BaseURL != Defaults().LLM.BaseURL {
		p.LLM.APIKey = ""
	} else if movesEndpoint {
		p.LLM.APIKey = Defaults().LLM.APIKey
	}
}

func loadRolledUp(dirs config.Dirs, name string, rolledUpBy []string) (*config.Profile, error) {
	if slices.ContainsFunc(rolledUpBy, func(by string) bool { return strings.EqualFold(by, NameOf(name)) }) {
		return nil, fmt.Errorf("%q would roll itself up; remove it", name)
	}
	// A profile that runs from a file elsewhere is known only by its digests.
	if _, _, problems := find(dirs, name); problems != nil && exists(filepath.Join(dirs.Digests(), NameOf(name))) {
		return &config.Profile{Name: NameOf(name)}, nil
	}
	return load(dirs, name, rolledUpBy)
}

func checkSources(d *decoder, p *config.Profile) {
	web, vault, rollUp := p.Any(), p.Vault != "", len(p.Digests) > 0
	switch {
	case vault && (web || rollUp):
		d.problem(d.lines["vault"], "a vault must be its profile's only source; move the other sources to another profile")
	case rollUp && web:
		d.problem(d.lines["digests"], "digests must be its profile's only source; move the other sources to another profile")
	case !web && !vault && !rollUp && len(d.problems) == 0:
		d.problem(1, "the profile has no source; add feeds, subreddits, hackernews, lobsters, digests or vault")
	}
}

func defaultToEmail(p *config.Profile) {
	if p.Deliver == nil && !reflect.DeepEqual(p.Email, Defaults().Email) {
		p.Deliver = []string{"email"}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
