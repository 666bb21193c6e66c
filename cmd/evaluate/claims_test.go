package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"report/internal/standin"
)

func TestClaimsOnRAGTruth(t *testing.T) {
	var out strings.Builder
	if err := evaluateClaims(standin.Shared(t, "eval/claims/ragtruth.jsonl"), false, &out); err != nil {
		t.Fatal(err)
	}
	var caught, replaced float64
	var counts string
	if _, err := fmt.Sscanf(out.String(), "caught %f%% %s of unsupported sentences, replaced %f%%", &caught, &counts, &replaced); err != nil {
		t.Fatal(err, out.String())
	}
	if caught < 60 || replaced > 23 {
		t.Errorf("want at least 60%% caught and at most 23%% replaced: %s", out.String())
	}
}

func TestRawClaimsIgnoreLabels(t *testing.T) {
	file := filepath.Join(t.TempDir(), "claims.jsonl")
	const lines = `{"source": "It rained. Norvia raised $4 million.", "sentences": [{"text": "Norvia raised $4M."}, {"text": "Norvia raised $5M.", "supported": true}]}
{"source": "", "sentences": []}`
	if err := os.WriteFile(file, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := evaluateClaims(file, true, &out); err != nil || out.String() != "[true,false]\n[]\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
