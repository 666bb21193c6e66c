package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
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
