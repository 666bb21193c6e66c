// Evaluate scores report's ranking, grouping, claim check and article
// extraction on labelled data, through the product's own code.
package main

import (
	"io"
	"os"

	"github.com/alecthomas/kong"
)

var evaluations = map[string]func(path string, raw bool, out io.Writer) error{
	"rank":   evaluateRank,
	"story":  evaluateStory,
	"claims": evaluateClaims,
	"text":   evaluateText,
}

func main() {
	var args struct {
		What string `arg:"" enum:"rank,story,claims,text" help:"What to score: rank, story, claims or text."`
		Path string `arg:"" help:"A JSON Lines file, or for text a folder of pages."`
		Raw  bool   `help:"Ignore the labels, and print one line of JSON for each input."`
	}
	command := kong.Parse(&args, kong.Description("Example: evaluate rank lobsters.jsonl"))
	command.FatalIfErrorf(evaluations[args.What](args.Path, args.Raw, os.Stdout))
}
