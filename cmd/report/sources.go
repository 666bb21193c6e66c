package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"

	"report/internal/opml"
	"report/internal/subscribe"
	"report/internal/text"
	"report/profiles"
)

type sourceCommands struct {
	Add    addCommand    `cmd:"" help:"Try a source, and add it to a profile." example:"report add --profile golang go.dev/blog\nreport add --profile golang r/golang"`
	Import importCommand `cmd:"" help:"Add the feeds in an OPML file to a profile." example:"report import feedly.opml --profile reading"`
	Export exportCommand `cmd:"" help:"Print the sources as OPML, without secrets." example:"report export > feeds.opml"`
}

type addCommand struct {
	Address string `arg:"" name:"url" help:"A feed, a site, a subreddit, a GitHub repository or a YouTube channel."`
	Profile string `short:"p" required:"" placeholder:"NAME" help:"The profile to add it to, which is made if it does not exist."`
}

func (c *addCommand) Run(ctx context.Context, a *app) error {
	trial, change, err := subscribe.Add(ctx, a.dirs, c.Profile, c.Address)
	switch {
	case errors.Is(err, subscribe.ErrUnreadable):
		return err
	case err != nil:
		return usage("%v", err)
	case change.Added == 0:
		fmt.Fprintf(a.out, "%s already has that source.\n", change.Profile)
		return nil
	}
	a.tellOfNewProfile(change)
	if link, err := url.Parse(trial.URL); err == nil && trial.URL != "" {
		trial.Title = strings.TrimSpace(trial.Title + " <" + link.Redacted() + ">")
	}
	if trial.Problem != "" {
		fmt.Fprintf(a.out, "Added %s to %s\n", trial.Title, change.Path)
		warn("It could not be read just now: " + trial.Problem)
	} else {
		fmt.Fprintf(a.out, "Added %s, with %s, to %s\n", trial.Title, english.Plural(trial.Items, "item", ""), change.Path)
	}
	return nil
}

func (a *app) tellOfNewProfile(change subscribe.Change) {
	if change.FromStarter {
		fmt.Fprintf(a.out, "Copied the starter %s to your profiles.\n", change.Profile)
	} else if change.Created {
		fmt.Fprintf(a.out, "Made the profile %s. To try it: report --profile %[1]s --dry-run\n", change.Profile)
	}
}

type importCommand struct {
	File    string `arg:"" help:"An OPML file, as feed readers export it."`
	Profile string `short:"p" placeholder:"NAME" help:"The profile to add them to. The default is named after the file."`
}

func (c *importCommand) Run(a *app) error {
	if c.Profile == "" {
		c.Profile = strings.ToLower(strings.TrimRight(profiles.NameOf(strings.TrimSuffix(c.File, filepath.Ext(c.File))), "-"))
	}
	change, refused, err := subscribe.Import(a.dirs, c.Profile, c.File)
	for _, feed := range refused {
		warn(fmt.Sprintf("Left out %q: its address is not a plain http(s) URL.", text.Shorten(feed.Title, 80)))
	}
	if err != nil {
		return usage("%v", err)
	}
	a.tellOfNewProfile(change)
	fmt.Fprintf(a.out, "Added %s to %s\n", english.Plural(change.Added, "source", ""), change.Path)
	if change.Present > 0 {
		fmt.Fprintf(a.out, "Skipped %s that it already had.\n", english.Plural(change.Present, "source", ""))
	}
	return nil
}

type exportCommand struct {
	Profile string `short:"p" placeholder:"NAME" help:"The default is all of your profiles or, if you have none, the starters."`
}

func (c *exportCommand) Run(a *app) error {
	names := []string{c.Profile}
	if c.Profile == "" {
		if names = profiles.OwnNames(a.dirs); len(names) == 0 {
			names = profiles.Names(a.dirs)
		}
	}
	var folders []opml.Folder
	for _, name := range names {
		p, err := profiles.Load(a.dirs, name)
		if err != nil {
			return err
		}
		folder, leftOut := subscribe.Folder(p)
		for _, what := range leftOut {
			warn("Left out of " + p.Name + ": " + what + ".")
		}
		if len(folder.Feeds) > 0 {
			folders = append(folders, folder)
		}
	}
	return opml.Write(a.out, folders)
}

// warn tells of what did not stop a command.
func warn(notes ...string) {
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, text.Clean(note))
	}
}
