package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"report/profiles"
)

type aboutCommands struct {
	Version    versionCommand    `cmd:"" help:"Print the version." example:"report version"`
	Completion completionCommand `cmd:"" help:"Print the script that completes commands, flags and profiles in a shell." example:"report completion bash"`
	Complete   completeCommand   `cmd:"" hidden:"" passthrough:"" help:"List what may follow the words typed so far." example:"report complete cron in"`
	Man        manCommand        `cmd:"" hidden:"" help:"Print the manual page." example:"report man"`
}

// release is set by scripts/dist.
var release string

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && release == "" {
		return build.Main.Version
	}
	return release
}

type versionCommand struct{}

func (versionCommand) Run(a *app) error {
	_, err := fmt.Fprintf(a.out, "report %s (%s, %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}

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
	for _, choice := range choices(a, node, previous, strings.HasPrefix(word, "-")) {
		if choice != "" && strings.HasPrefix(choice, word) {
			fmt.Fprintln(a.out, choice)
		}
	}
	return nil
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

const manPage = `.TH REPORT 1 "%s" "report %s"
.SH NAME
report \- build, check and deliver a digest of the day's news
.SH SYNOPSIS
.B report
.RI [ command ]
.RI [ flags ]
.SH DESCRIPTION
%s
.SH COMMANDS
%s.SH FILES
.TP
.I ~/.config/report/
config.yaml, secrets.env, profiles, preferences and prompts. XDG_CONFIG_HOME moves it.
.TP
.I ~/.local/state/report/
The digests, the database and the logs. XDG_STATE_HOME moves it.
.TP
.I ~/.cache/report/
What can be rebuilt. XDG_CACHE_HOME moves it.
.SH SEE ALSO
.BR crontab (5),
and the manual in /usr/share/doc/report.
`

type manCommand struct{}

func (manCommand) Run(a *app, parsed *kong.Context) error {
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n\n", "\n.PP\n", "\n.", "\n\\&.", "'", `\(aq`, "`", `\(ga`).Replace
	var body strings.Builder
	for _, node := range parsed.Model.Leaves(true) {
		fmt.Fprintf(&body, ".SS report %s\n\\&%s\n", escape(node.Summary()), escape(node.Help))
		for _, argument := range node.Positional {
			fmt.Fprintf(&body, ".TP\n.I %s\n\\&%s\n", escape(argument.Name), escape(argument.Help))
		}
		for _, flag := range slices.Concat(node.AllFlags(true)[1:]...) { // the first group is --help
			fmt.Fprintf(&body, ".TP\n.B %s\n\\&%s\n", escape(flag.String()), escape(flag.Help))
		}
		fmt.Fprintf(&body, ".PP\n.EX\n%s\n.EE\n", escape(strings.TrimSpace(node.Detail)))
	}
	_, err := fmt.Fprintf(a.out, manPage, a.now().Format("2006-01-02"), version(), escape(parsed.Model.Help), body.String())
	return err
}
