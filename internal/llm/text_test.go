package llm

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestStripLinks(t *testing.T) {
	for given, want := range map[string]string{
		"See https://example.org/a?b=c, then stop.":   "See (link), then stop.",
		"At (WWW.Example.museum) or ftp://host/file.": "At ((link)) or (link).",
		"Get github.com/a/b or EVIL.COM today":        "Get (link) or (link) today",
		"Open evil.museum/x or evil.museum/.":         "Open (link) or (link).",
		"Write to me@mail.museum or mailto:you":       "Write to (link) or (link)",
		"Try 10.0.0.1:8080/x and obsidian://open?a":   "Try (link) and (link)",
	} {
		if got := StripLinks(given); got != want || IndexLink(given) != strings.Index(want, "(link)") {
			t.Errorf("%q gave %q, with the first at %d", given, got, IndexLink(given))
		}
	}
	const plain = "Node.js/Deno, ASP.NET, Go 1.26.2, main.go, net/http, the U.S. and 3.5/4, e.g. at 10:30."
	if got := StripLinks(plain); got != plain || IndexLink(plain) >= 0 {
		t.Errorf("got %q", got)
	}
}

func TestDecode(t *testing.T) {
	const good = `{"list":[{"n":1},{"n":2}]}`
	for reply, want := range map[string]string{
		good: "[{1} {2}]",
		"Sure!\n```json\n" + good + "\n```\nDone.":        "[{1} {2}]",
		`<think>{"list":[{"n":9} hm</think>` + good:       "[{1} {2}]",
		`Form: {"list":[]}, so {x}: ` + good + ` {"a":1}`: "[{1} {2}]",
		`{"list":[{"n":1},{"n":2},]}`:                     "[{1} {2}]",
		`{"list":[{"n":1},{"n":"two"},{"n":3}]}`:          "[{1} {0} {3}]",
		`{"list":[{"n":1,"s":"}"},{"n":2`:                 "[{1}]",
		`{"name":"fetch","arguments":{"list":1}}`:         "none",
		"I fetched the feeds and found...":                "none",
		strings.Repeat(`{"list":[`, 20_000):               "none",
	} {
		var v struct{ List []struct{ N int } }
		got := "none"
		if Decode(reply, "list", &v) {
			got = fmt.Sprint(v.List)
		}
		if got != want {
			t.Errorf("%.60q gave %s, want %s", reply, got, want)
		}
	}
}

func TestDecodeOfEveryCutKeepsOnlyWholeEntries(t *testing.T) {
	type entry struct{ Text string }
	whole := []entry{{`a "}" b`}, {"ü ]"}, {`\`}}
	reply, _ := json.Marshal(map[string]any{"list": whole})
	kept := 0
	for end := range reply {
		var v struct{ List []entry }
		Decode(string(reply[:end]), "list", &v)
		if len(v.List) < kept || fmt.Sprint(v.List) != fmt.Sprint(whole[:len(v.List)]) {
			t.Fatalf("%s gave %q", reply[:end], v.List)
		}
		kept = len(v.List)
	}
	if kept != len(whole) {
		t.Errorf("kept %d", kept)
	}
}
