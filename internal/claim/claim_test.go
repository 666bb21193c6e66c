package claim_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"report/internal/claim"
)

// An example is one line of a file in testdata, with the evidence above it.
type example struct {
	sentence string
	evidence []string
	faithful bool
}

func examplesIn(t *testing.T, name string) []example {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var examples []example
	var evidence []string
	for line := range strings.Lines(string(data)) {
		switch mark, sentence, _ := strings.Cut(strings.TrimSpace(line), " "); mark {
		case "", "#":
			evidence = nil
		case "=":
			evidence = append(evidence, sentence)
		case "+", "-":
			examples = append(examples, example{sentence, evidence, mark == "+"})
		default:
			t.Fatalf("%s: unknown mark in %q", name, line)
		}
	}
	return examples
}

func TestEdits(t *testing.T) {
	for _, e := range append(examplesIn(t, "edits.txt"), examplesIn(t, "releases.txt")...) {
		switch err := claim.Check(e.sentence, e.evidence); {
		case e.faithful && err != nil:
			t.Errorf("refused %q: %v", e.sentence, err)
		case !e.faithful && err == nil:
			t.Errorf("passed %q", e.sentence)
		}
	}
}

// The check gets some of these wrong; -v lists them.
func TestMixedEdits(t *testing.T) {
	all, refused := map[bool]int{}, map[bool]int{}
	for _, e := range examplesIn(t, "mixed.txt") {
		err := claim.Check(e.sentence, e.evidence)
		if all[e.faithful]++; err != nil {
			refused[e.faithful]++
		}
		if e.faithful != (err == nil) {
			t.Logf("wrong on %q: %v", e.sentence, err)
		}
	}
	t.Logf("caught %d of %d edits, replaced %d of %d paraphrases", refused[false], all[false], refused[true], all[true])
	if refused[false]*100 < all[false]*80 || refused[true]*100 > all[true]*25 {
		t.Error("want at least 80% caught and at most 25% replaced")
	}
}

func TestOtherChecks(t *testing.T) {
	evidence := []string{"Norvia raised $2.5 million for OpenTern in London.", "The compiler does not support Windows."}
	for name, c := range map[string]struct {
		check      func(string, []string) error
		pass, fail []string
	}{
		"heading": {
			claim.CheckHeading,
			[]string{"Funding and Tools", "Norvia and OpenTern", "Compiler news"},
			[]string{"Belcor funding", "Norvia collapses", "Compiler supports Windows", "Top 10 tools", "See example.org"},
		},
		"translation": {
			claim.CheckTranslated,
			[]string{"Norvia recaudó 2,5 millones de dólares para OpenTern en Londres.", "Norvia 为 OpenTern 筹集了250万美元。"},
			[]string{"Norvia recaudó 3,5 millones de dólares.", "Norvia recaudó 2,5 millones de euros.", "Dinero para OpenGull.", "Belcor 筹集了资金。"},
		},
		"idea": {
			claim.CheckIdea,
			[]string{"Compare two ways to fund a compiler like OpenTern."},
			[]string{"Ask why Belcor stayed away.", "Explain the $9 million round.", "Link to https://example.org."},
		},
	} {
		for _, s := range c.pass {
			if err := c.check(s, evidence); err != nil {
				t.Errorf("%s: refused %q: %v", name, s, err)
			}
		}
		for _, s := range c.fail {
			if c.check(s, evidence) == nil {
				t.Errorf("%s: passed %q", name, s)
			}
		}
	}
}

func TestSupport(t *testing.T) {
	source := []string{"Norvia makes routers.", "The weather was mild.", "It raised $40 million.", "Belcor raised prices."}
	if got := claim.Support("Router maker Norvia raised $40M.", source); !slices.Equal(got, []int{0, 2}) {
		t.Errorf("got %v, want the first and third sentence", got)
	}
	if got := claim.Support("Penguins migrate.", source); len(got) != 0 {
		t.Errorf("got %v for an unrelated sentence", got)
	}
}

// longEvidence repeats the words of its claims, which is the most work for the rules.
func longEvidence() []string {
	return slices.Repeat([]string{"Tern 2 may not cut build times by 35%, and Norvia raised 9 prices from 5 to 7 in March."}, 500)
}

func TestLongEvidence(t *testing.T) {
	evidence := append(longEvidence(), "Belcor bought Ostara.")
	if err := claim.Check("Belcor acquired Ostara.", evidence); err != nil {
		t.Error(err)
	}
	if claim.Check("Tern 2 cuts build times by 35%.", evidence) == nil {
		t.Error("a dropped negation passed")
	}
}

func BenchmarkCheck(b *testing.B) {
	const sentence = "Norvia raised 9 prices from 5 to 7 in March, and Tern 2 may not cut build times by 35%."
	long := longEvidence()
	for name, evidence := range map[string][]string{
		"4 sentences": long[:4], "500 sentences": long, "no full stops": {strings.ReplaceAll(strings.Join(long, " "), ".", "")},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_ = claim.Check(sentence, evidence)
			}
		})
	}
}

// FuzzCheck looks for text that makes a check panic.
func FuzzCheck(f *testing.F) {
	f.Add("Tern v1.2 costs -5 $ per", "no one, 5k a day: 一 'US' 9:30pm")
	f.Add("A beat B from 5 to 9%.", "")
	f.Add("not", "B was beaten by A")
	f.Fuzz(func(_ *testing.T, sentence, source string) {
		evidence := []string{source}
		claim.Support(sentence, evidence)
		for _, check := range []func(string, []string) error{claim.Check, claim.CheckHeading, claim.CheckTranslated, claim.CheckIdea} {
			_ = check(sentence, evidence)
		}
	})
}
