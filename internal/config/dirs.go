package config

import (
	"errors"
	"os"
	"path/filepath"
)

// Dirs are the three folders in which report keeps its files.
type Dirs struct {
	Config string // settings, secrets, profiles, preferences and prompts
	State  string // digests, the database and logs
	Cache  string // what can be rebuilt
}

// UserDirs returns the user's folders, by the XDG rules on every system.
func UserDirs() (Dirs, error) {
	var problem error
	dir := func(variable, underHome string) string {
		base := os.Getenv(variable)
		if !filepath.IsAbs(base) {
			home, err := os.UserHomeDir()
			if err != nil {
				problem = errors.New("HOME is not set: set it, or the three XDG_*_HOME variables")
			}
			base = filepath.Join(home, underHome)
		}
		return filepath.Join(base, "report")
	}
	dirs := Dirs{dir("XDG_CONFIG_HOME", ".config"), dir("XDG_STATE_HOME", ".local/state"), dir("XDG_CACHE_HOME", ".cache")}
	return dirs, problem
}

// SettingsFile is the path of config.yaml.
func (d Dirs) SettingsFile() string { return filepath.Join(d.Config, "config.yaml") }

// SecretsFile is the path of secrets.env.
func (d Dirs) SecretsFile() string { return filepath.Join(d.Config, "secrets.env") }

// Profiles is the folder of the user's profiles.
func (d Dirs) Profiles() string { return filepath.Join(d.Config, "profiles") }

// Digests is the folder that holds each profile's folder of stored digests.
func (d Dirs) Digests() string { return filepath.Join(d.State, "digests") }
