package profiles

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// Limits on one file. A profile with 5,000 named feeds is under 1 MB.
const (
	maxFileSize = 8 << 20
	maxValues   = 500_000 // after YAML aliases are followed
)

var yamlLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// parseYAML returns a file's one document, or nil if it has none.
func parseYAML(file, content string) (*yaml.Node, Problems) {
	if len(content) > maxFileSize {
		return nil, Problems{fmt.Sprintf("%s: the file is over the limit of %d MB; split it into several profiles", file, maxFileSize>>20)}
	}
	if !utf8.ValidString(content) {
		return nil, Problems{file + ": the file is not UTF-8 text; save it as UTF-8"}
	}
	var root *yaml.Node
	for documents := yaml.NewDecoder(strings.NewReader(content)); ; {
		var document yaml.Node
		err := documents.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, Problems{syntaxProblem(file, err)}
		case isEmpty(document.Content[0]):
		case root != nil:
			return nil, Problems{fmt.Sprintf("%s:%d: a second YAML document starts here; remove the --- line", file, document.Line)}
		default:
			root = document.Content[0]
		}
	}
}

func syntaxProblem(file string, err error) string {
	if m := yamlLine.FindStringSubmatch(err.Error()); m != nil && m[1] != "" {
		file += ":" + m[1]
	}
	return fmt.Sprintf(`%s: not valid YAML at or just after this line (%s). Indent with spaces, not tabs; close each [ and {; `+
		`and put quotes around a value that holds ": " or starts with * @ or &.`, file, yamlLine.ReplaceAllString(err.Error(), ""))
}

func isEmpty(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }
