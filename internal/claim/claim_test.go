package claim_test

import (
	"os"
	"strings"
	"testing"

	"report/internal/claim"
)

func TestEdits(t *testing.T) {
	data, err := os.ReadFile("testdata/edits.txt")
	if err != nil {
		t.Fatal(err)
	}
	var evidence []string
	for line := range strings.Lines(string(data)) {
		mark, sentence, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch mark {
		case "":
			evidence = nil
		case "=":
			evidence = append(evidence, sentence)
		case "+":
			if err := claim.Check(sentence, evidence); err != nil {
				t.Errorf("refused %q: %v", sentence, err)
			}
		case "-":
			if claim.Check(sentence, evidence) == nil {
				t.Errorf("passed %q", sentence)
			}
		}
	}
}
