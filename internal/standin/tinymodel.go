package standin

import (
	byteorder "encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"report/internal/config"
	"report/internal/files"
)

// RealModel returns the folder of the default embedding model: the one that
// EMBEDDING_FOLDER names, or the user's own download. It skips the test when
// there is neither.
func RealModel(t testing.TB) string {
	t.Helper()
	if folder := os.Getenv("EMBEDDING_FOLDER"); folder != "" {
		return folder
	}
	dirs, _ := config.UserDirs()
	folder := filepath.Join(dirs.Cache, "models", "all-MiniLM-L6-v2")
	if _, err := os.Stat(filepath.Join(folder, "model.safetensors")); err != nil {
		t.Skip("the embedding model is absent: run `go run ./cmd/evaluate rank /dev/null` once, or set EMBEDDING_FOLDER")
	}
	return folder
}

// TinyModel writes a small BERT model, and returns its folder. Each topic is a
// list of words, separated by spaces, that all mean the same to it. Other
// words are spelled out in letters that mean next to nothing.
func TinyModel(t testing.TB, topics ...string) string {
	t.Helper()
	const width, inner, positions = 64, 32, 128
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(n int, size float64) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = float32(random.NormFloat64() * size)
		}
		return values
	}
	pieces := []string{"[UNK]", "[CLS]", "[SEP]"}
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		pieces = append(pieces, string(c), "##"+string(c))
	}
	rows := noise(len(pieces)*width, 0.01)
	for _, topic := range topics {
		row := noise(width, 1)
		for _, word := range strings.Fields(topic) {
			pieces, rows = append(pieces, word), append(rows, row...)
		}
	}

	tensors := map[string]safetensors.TensorView{}
	put := func(name string, values []float32, shape ...uint64) {
		data, _ := byteorder.Append(nil, byteorder.LittleEndian, values)
		tensors[name], _ = safetensors.NewTensorView(safetensors.F32, shape, data)
	}
	put("embeddings.word_embeddings.weight", rows, uint64(len(pieces)), width)
	put("embeddings.position_embeddings.weight", noise(positions*width, 0.001), positions, width)
	put("embeddings.token_type_embeddings.weight", noise(width, 0), 1, width)
	ones := noise(width, 0.01)
	for i := range ones {
		ones[i]++
	}
	for _, name := range []string{"embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"} {
		put(name+".LayerNorm.weight", ones, width)
		put(name+".LayerNorm.bias", noise(width, 0), width)
	}
	dense := func(name string, out, in int) {
		put("encoder.layer.0."+name+".weight", noise(out*in, 0.01), uint64(out), uint64(in))
		put("encoder.layer.0."+name+".bias", noise(out, 0), uint64(out))
	}
	for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
		dense("attention."+name, width, width)
	}
	dense("intermediate.dense", inner, width)
	dense("output.dense", width, inner)
	weights, err := safetensors.Serialize(tensors, nil)
	if err != nil {
		t.Fatal(err)
	}

	// An epsilon this large keeps the layer norms from inflating the letters.
	settings := fmt.Sprintf(`{"model_type": "bert", "hidden_act": "gelu", "hidden_size": %d, "intermediate_size": %d,
		"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": %d, "vocab_size": %d,
		"type_vocab_size": 1, "layer_norm_eps": 1}`, width, inner, positions, len(pieces))
	folder := filepath.Join(t.TempDir(), "tiny")
	for name, content := range map[string]string{"config.json": settings, "vocab.txt": strings.Join(pieces, "\n"), "model.safetensors": string(weights)} {
		if err := files.Write(filepath.Join(folder, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}
