package meaning

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"report/internal/config"
	"report/internal/standin"
	"report/profiles"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func inFolder(folder, cache string) Options {
	p := profiles.Defaults()
	p.ModelFolder = config.Path(folder)
	return Options{Profile: p, CacheDir: cache}
}

func opened(t testing.TB, o Options) *Model {
	t.Helper()
	m := must(Open(t.Context(), o))
	t.Cleanup(func() { m.Close() })
	return m
}

func TestAgreesWithTheReferenceImplementation(t *testing.T) {
	m := opened(t, inFolder(standin.RealModel(t), t.TempDir()))
	var worst float64
	for line := range strings.Lines(string(must(os.ReadFile("testdata/reference.jsonl")))) {
		var want struct {
			Text   string
			Tokens []int
			Vector []float64
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		if got := m.local.vocabulary.tokens(want.Text); !slices.Equal(got, want.Tokens) {
			t.Errorf("%q has the tokens %v, want %v", want.Text, got, want.Tokens)
		}
		got := must(m.Embed(t.Context(), []string{"a neighbour in the batch: " + want.Text[:len(want.Text)/9], want.Text}))[1]
		for i, x := range want.Vector {
			worst = max(worst, math.Abs(x-float64(got[i])))
		}
	}
	if t.Logf("largest difference: %.1g", worst); !(worst > 0 && worst < 2e-5) {
		t.Fail()
	}
}

func TestMultiplyAgreesWithPlainArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.SampledFrom([]int{3, 8, 32, 40}).Draw(t, "columns")
		draw := func() matrix {
			m := newMatrix(rapid.IntRange(1, 9).Draw(t, "rows"), columns+2)
			for i := range m.values {
				m.values[i] = float32(rapid.IntRange(-9, 9).Draw(t, "value"))
			}
			return m.part(0, 1, m.rows, columns)
		}
		a, b := draw(), draw()
		out := newMatrix(a.rows, b.rows+1)
		multiply(out, a, b)
		for i := range a.rows {
			var want []float32
			for j := range b.rows {
				want = append(want, float32(Similarity(a.row(i), b.row(j))))
			}
			if !slices.Equal(out.row(i), append(want, 0)) {
				t.Fatalf("row %d is %v, want %v", i, out.row(i), want)
			}
		}
	})
}

func TestVectorsAreCachedAndSurviveDamage(t *testing.T) {
	o := inFolder(standin.TinyModel(t, "cat kitten", "tax levy"), t.TempDir())
	texts := []string{"a cat", "the kitten", "a levy", "a cat"}
	first := must(opened(t, o).Embed(t.Context(), texts))
	if near, far := Similarity(first[0], first[1]), Similarity(first[0], first[2]); near < 0.9 || far > 0.4 {
		t.Errorf("a cat is %.2f from a kitten and %.2f from a levy", near, far)
	}

	m := opened(t, o)
	var asked []string
	m.embed = func(ctx context.Context, texts []string) ([][]float32, error) {
		asked = texts
		return m.local.embed(ctx, texts)
	}
	if err := os.Truncate(m.cache.path("a levy"), 100); err != nil {
		t.Fatal(err)
	}
	if again := must(m.Embed(t.Context(), texts)); !slices.EqualFunc(first, again, slices.Equal) || !slices.Equal(asked, []string{"a levy"}) {
		t.Errorf("embedded %q anew, or got other vectors", asked)
	}

	old := time.Now().AddDate(-1, 0, 0)
	if err := os.Chtimes(m.cache.path("a cat"), old, old); err != nil {
		t.Fatal(err)
	}
	if m.cache.prune(); m.cache.read("a cat") != nil || m.cache.read("a levy") == nil {
		t.Error("pruning should drop the old vector, and no other")
	}
}

func TestEmbedStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := opened(t, inFolder(standin.TinyModel(t), t.TempDir())).Embed(ctx, []string{"late"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnEnglishModelDeclinesOtherScripts(t *testing.T) {
	m := opened(t, inFolder(standin.TinyModel(t), t.TempDir()))
	for text, want := range map[string]bool{"Café opens in 東京": true, "Go 语言的垃圾回收": false, "Новости дня": false, "": false} {
		if _, readable := m.Cost(text); readable != want {
			t.Errorf("%q: readable is %v", text, readable)
		}
	}
}

func TestADamagedFolderIsExplained(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{configFile, `"bert"`, `"mpnet"`, "not a BERT model"},
		{configFile, `{`, `[`, configFile},
		{configFile, `"hidden_size": 64`, `"hidden_size": 32`, "it lacks"},
		{configFile, `"num_hidden_layers": 1`, `"num_hidden_layers": 2`, "encoder.layer.1"},
		{vocabularyFile, "[CLS]", "[CLS]\nextra", vocabularyFile},
		{weightsFile, "embeddings", "", weightsFile},
	} {
		folder := standin.TinyModel(t)
		path := filepath.Join(folder, c.file)
		if err := os.WriteFile(path, []byte(strings.Replace(string(must(os.ReadFile(path))), c.old, c.new, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(t.Context(), inFolder(folder, t.TempDir())); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func BenchmarkOpenAndEmbedAQuery(b *testing.B) {
	folder := standin.RealModel(b)
	for b.Loop() {
		model := must(loadBERT(folder))
		must(model.embed(b.Context(), []string{"garbage collector pauses"}))
		_ = model.file.Unmap()
	}
}

func BenchmarkEmbed(b *testing.B) {
	model := opened(b, inFolder(standin.RealModel(b), b.TempDir())).local
	for name, repeats := range map[string]int{"headlines": 1, "leads": 4} {
		texts := slices.Repeat([]string{strings.Repeat("The new garbage collector cuts pauses by a third on large heaps. ", repeats)}, 32)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(model.embed(b.Context(), texts))
			}
			b.ReportMetric(float64(32*model.cost(texts[0])), "estimated-ns/op")
		})
	}
}
