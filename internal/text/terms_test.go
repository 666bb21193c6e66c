package text_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"report/internal/text"
)

func TestTerms(t *testing.T) {
	for s, want := range map[string]string{
		"The compiler's optimisations aren't free":   "compil optimis free",
		"C++20, C#, C and ASP.NET on example.net":    "c++ 20 c# c asp .net exampl net",
		"Go 1.26.2 is going to cost $1,000.":         "go 1.26.2 cost 1000",
		"A.I. in the U.S.: who told us? The WHO did": "ai us told who",
		"Café, CAFE\u0301 and l’économie; Straße":    "cafe cafe l economi strass",
		"generics, generally":                        "generic general",
		"Goの垃圾回收 ＡＩ 猫":                               "go の垃 垃圾 圾回 回收 ai 猫",
	} {
		if got := strings.Join(text.Terms(s), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", s, got, want)
		}
	}
}

func TestPhrasesMatchAsPeopleMeanThem(t *testing.T) {
	for keyword, c := range map[string]struct{ matches, misses string }{
		"Go": {
			"Go|go|Go 1.26 is out|Written in go|From Go to Rust|Why we chose Go to build it|Introduction to Go|Moving to Go|Go's runtime|" +
				"Go is fast|go-redis v9|A Go-based proxy|Run go vet first|go1.26.2|Rust vs. Go|Rust & Go for fun|Go: a tour|Go on ARM|Go with SQLite|" +
				"Edit go.mod|From Go To Rust|They say that Go wins",
			"Where to go next|Go to settings|Let's Go|How to Go Viral|Things Go Wrong|It is going well|Google|Two years ago|A go-to recipe|" +
				"News on the go|Prices go up|Students Go to School|Pokémon Go|A no-go area|Ready, set, go!|Give it a go|Go ahead and try|" +
				"Ten places to go in spring|Go big or go home|Go for a walk|Why you should go for it|It's time to let go|" +
				"See https://go.example.org/x|Things That Go Bump|Use Go To Definition|Go write it|Go with the flow|Before You Go-Go|ChatGPT Go",
		},
		"AI":                  {"AI's limits|A.I. chips|an AI-powered toy|ai agents|生成AIの未来", "He said so|Air travel|Thai food|aid"},
		"C++":                 {"C++ modules|c++20|C/C++|(C++)", "C is old|C# 14|A grade of C+"},
		"C#":                  {"C# 14|in c#.", "C 23|C++"},
		"C":                   {"Written in C.|C/C++", "C++|C#|C3"},
		".NET":                {".NET 10|ASP.NET Core|the .net runtime", "net income|example.net|Internet|The end. Net gains"},
		"Node.js":             {"Node.js 24|NodeJS|node.js,", "A node of the graph|One node. JS next"},
		`"garbage collector"`: {"Garbage Collectors|garbage-collector", "A collector of garbage|Take out the garbage. Collector next"},
		"state of the art":    {"State-of-the-art models", "state art|the state of an art"},
		"IT":                  {"IT budgets", "It works, doesn't it"},
		"Go 1.26":             {"Go 1.26 is out|Go 1.26.2", "Go 1.25|Go 1.260"},
		"café":                {"CAFE society|cafés", "caffeine"},
		"人工知能":                {"最新の人工知能が", "人工の知能"},
		"猫":                   {"黑猫警长|猫", "小狗"},
		"인공지능":                {"인공지능이 온다", "지능"},
		"!!":                  {"", "!!"},
	} {
		phrase := text.NewPhrase(keyword)
		for want, list := range map[bool]string{true: c.matches, false: c.misses} {
			for s := range strings.SplitSeq(list, "|") {
				if s != "" && phrase.In(s) != want {
					t.Errorf("%s in %q should be %v", keyword, s, want)
				}
			}
		}
	}
}

func TestALiteralPhraseOnlyGainsEndings(t *testing.T) {
	hiring, jobs := text.NewPhrase("hiring"), text.NewPhrase("jobs")
	hiring.Literal, jobs.Literal = true, true
	if !hiring.In("We're Hiring!") || hiring.In("Acme hires a chief") || !jobs.In("A job offer") {
		t.Fail()
	}
}

func TestAnyTextGivesWordsThatAreItsOwn(t *testing.T) {
	piece := rapid.SampledFrom([]string{"go", "Go", " ", ".", "net", "C", "+", "#", "'", "1", ",", "-", "猫", "\u0301", "\xff", "l", "ﬁ", "ſ", "\n"})
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		for at, word := range text.Words(s) {
			if word == "" || !strings.HasPrefix(s[at:], word) {
				t.Fatalf("%q is not at %d", word, at)
			}
		}
		text.NewPhrase(s).In(s + s)
	})
}
