package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"report/profiles"
)

// Each script asks `report complete`, and offers files when that has nothing.
var completionScripts = map[string]string{
	"bash": `_report() {
  local IFS=$'\n'
  COMPREPLY=($("$1" complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _report report
`,
	"zsh": `#compdef report
_report() {
  local -a found=(${(f)"$(report complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
if [[ $funcstack[1] == _report ]]; then _report; else compdef _report report; fi
`,
	"fish": `function __report_complete
    set -l word (commandline -ct)
    report complete (commandline -opc)[2..] "$word" 2>/dev/null | string match -r '.+'; or __fish_complete_path "$word"
end
complete -c report -f -a '(__report_complete)'
`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Run(a *app) error {
	_, err := fmt.Fprint(a.out, completionScripts[c.Shell])
	return err
}

type completeCommand struct {
	Words []string `arg:"" optional:"" help:"The words after report. The last is the one to complete."`
}

func (c *completeCommand) Run(a *app, parsed *kong.Context) error {
	node, previous, word := parsed.Model.Node, "", ""
	for _, next := range c.Words {
		if i := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word }); i >= 0 {
			node = node.Children[i]
		}
		previous, word = word, next
	}
	var fitting strings.Builder
	for _, choice := range choices(a, node, previous, strings.HasPrefix(word, "-")) {
		if choice != "" && strings.HasPrefix(choice, word) {
			fmt.Fprintln(&fitting, choice)
		}
	}
	_, err := fmt.Fprint(a.out, fitting.String())
	return err
}

// choices lists what may follow the previous word in a command.
func choices(a *app, node *kong.Node, previous string, wantFlags bool) (list []string) {
	for _, flag := range slices.Concat(cmp.Or(node.DefaultCmd, node).AllFlags(true)...) {
		switch takesValue := !flag.IsBool() && (previous == "--"+flag.Name || previous == "-"+string(flag.Short)); {
		case takesValue && flag.Name == "profile":
			return profiles.Names(a.dirs)
		case takesValue:
			return flag.EnumSlice()
		case wantFlags:
			list = append(list, "--"+flag.Name)
		}
	}
	for _, child := range node.Children {
		if !child.Hidden {
			list = append(list, child.Name)
		}
	}
	for _, argument := range node.Positional {
		list = append(list, argument.EnumSlice()...)
	}
	return list
}
