package config

import (
	"os"
	"strings"
)

// OnlyInEnvironment names the secrets, of those looked up so far, that came
// from the environment and are not in secrets.env. A scheduled run lacks them.
func (s Secrets) OnlyInEnvironment() (names []string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if _, used := s.used.Load(strings.TrimSpace(value)); used && s.file[name] == "" {
			names = append(names, name)
		}
	}
	return names
}
