package main

import (
	"encoding/json"
	"fmt"
	"io"

	"report/internal/claim"
	"report/internal/text"
)

// A summary is a model's sentences about one article.
type summary struct {
	Source    string
	Sentences []struct {
		Text      string
		Supported bool
	}
}

// evaluateClaims counts the sentences that the check would replace.
func evaluateClaims(file string, raw bool, out io.Writer) error {
	summaries, err := readLines[summary](file)
	if err != nil {
		return err
	}
	var unsupported, supported tally
	for _, s := range summaries {
		shown := s.shown()
		if raw {
			if err := json.NewEncoder(out).Encode(shown); err != nil {
				return err
			}
			continue
		}
		for i, sentence := range s.Sentences {
			if sentence.Supported {
				supported.add(shown[i])
			} else {
				unsupported.add(shown[i])
			}
		}
	}
	if !raw {
		_, err = fmt.Fprintf(out, "caught %v of unsupported sentences, replaced %v of supported ones, over %d summaries\n",
			unsupported, supported, len(summaries))
	}
	return err
}

// shown says of each sentence whether it would be shown as written. The data
// has no citations, so the checker finds the evidence.
func (s summary) shown() []bool {
	source := text.Sentences(s.Source)
	shown := make([]bool, len(s.Sentences))
	for i, sentence := range s.Sentences {
		var evidence []string
		for _, j := range claim.Support(sentence.Text, source) {
			evidence = append(evidence, source[j])
		}
		shown[i] = claim.Check(sentence.Text, evidence) == nil
	}
	return shown
}

type tally struct{ refused, all int }

func (t *tally) add(shown bool) {
	t.all++
	if !shown {
		t.refused++
	}
}

func (t tally) String() string {
	return fmt.Sprintf("%.1f%% (%d/%d)", 100*float64(t.refused)/float64(max(t.all, 1)), t.refused, t.all)
}
