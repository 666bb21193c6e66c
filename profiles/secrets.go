package profiles

import (
	"fmt"
	"regexp"
	"strings"

	"report/internal/config"
)

var (
	secretLine = regexp.MustCompile(`^(?:export\s+)?(\w+)\s*=(.*)$`)
	// A value is quoted, or runs up to a comment.
	secretValue = regexp.MustCompile(`^\s*(?:"(.*?)"|'(.*?)'|“(.*?)”|(.*?))(?:\s+#.*)?$`)
)

// loadSecrets reads secrets.env. Dotenv libraries expand $ inside a password
// and quote the line in their errors, so it is read here: values stay exactly
// as typed, and a mistake is named by its line number alone.
func loadSecrets(path string) (config.Secrets, Problems) {
	content, problems := readIfPresent(path)
	values, number := map[string]string{}, 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		m := secretLine.FindStringSubmatch(line)
		if m == nil {
			problems = append(problems, fmt.Sprintf("%s:%d: write each secret as NAME=value, on one line", path, number))
			continue
		}
		name := strings.ToUpper(m[1])
		value := strings.TrimSpace(strings.Join(secretValue.FindStringSubmatch(m[2])[1:], ""))
		switch {
		case value == "":
		case values[name] != "" && values[name] != value:
			problems = append(problems, fmt.Sprintf("%s:%d: %s is set a second time, to another value; keep one", path, number, name))
		default:
			values[name], values[m[1]] = value, value
		}
	}
	return config.NewSecrets(values), problems
}
