package profiles

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"report/internal/config"
)

var update = flag.Bool("update", false, "rewrite the files that are made from the settings' definitions")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	schema, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"../docs/profile.schema.json": string(schema), "../docs/settings.md": reference()} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is out of date; run: go test ./profiles -update", path)
		}
	}
}

func reference() string {
	const header = "| Key | Default | Meaning |\n|---|---|---|\n"
	var own, shared strings.Builder
	isShared := map[string]bool{}
	for _, s := range settingsOf(reflect.TypeFor[config.Settings]()) {
		isShared[s.key] = true
	}
	for _, s := range settingsOf(reflect.TypeFor[config.Profile]()) {
		if isShared[s.key] {
			referenceRows(&shared, "", s)
		} else {
			referenceRows(&own, "", s)
		}
	}
	return "# Every setting\n\n[Profiles](profiles.md) explains the files. This page is made from `internal/config` by `go test ./profiles -update`.\n\n" +
		"## In a profile\n\n" + header + own.String() + "\n## In config.yaml or a profile\n\n" + header + shared.String()
}

func referenceRows(out *strings.Builder, prefix string, s setting) {
	byDefault, meaning := s.tag.Get("default"), s.tag.Get("doc")
	if byDefault != "" {
		byDefault = "`" + byDefault + "`"
	}
	if allowed := s.allowed(); allowed != nil {
		meaning += " Values: `" + strings.Join(allowed, "`, `") + "`."
	}
	fmt.Fprintf(out, "| `%s%s` | %s | %s |\n", prefix, s.key, byDefault, meaning)
	t := s.typ
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if isSection(t) {
		for _, inner := range settingsOf(t) {
			referenceRows(out, prefix+s.key+".", inner)
		}
	}
}
