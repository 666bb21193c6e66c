// Package health tells whether report is doing its job. Status reads what has
// happened, with no network; Doctor tries what a run will need.
package health

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"report/internal/config"
	"report/internal/run"
	"report/internal/schedule"
	"report/internal/store"
	"report/profiles"
)

const (
	// grace is how late a run may start before it is overdue.
	grace = 10 * time.Minute
	// quietAfter is how long a source may have nothing new before it is pointed out.
	quietAfter = 30 * 24 * time.Hour
	// retiredAfter is how long a profile that is neither the user's own nor
	// scheduled, such as a starter tried once, can still need attention.
	retiredAfter = 7 * 24 * time.Hour
)

// A Status is the state of all profiles.
type Status struct {
	OK       bool      `json:"ok"`
	Problems []string  `json:"problems"` // those that belong to no one profile
	Spend    Spend     `json:"spend"`
	Profiles []Profile `json:"profiles"`

	monthlyCap float64
}

// Spend is in US dollars. Days and months follow the machine's zone, as the cap does.
type Spend struct {
	Today float64 `json:"today"`
	Month float64 `json:"month"`
}

// A Profile is the state of one profile.
type Profile struct {
	Name     string         `json:"name"`
	Problems []string       `json:"problems"` // what needs attention, with the remedy
	LastRun  *store.Run     `json:"last_run"`
	Outcome  string         `json:"outcome,omitempty"` // of the last run: ok, failed, running or killed
	NextRun  *time.Time     `json:"next_run"`
	Overdue  bool           `json:"overdue"`
	Retired  bool           `json:"retired"`
	Unsent   []store.Unsent `json:"unsent"`
	Failing  []store.Source `json:"failing_sources"`
	Quiet    []store.Source `json:"quiet_sources"`
	Spend    Spend          `json:"spend"`

	settings *config.Profile
}

// Look returns the status of the named profiles, or else of the user's own,
// those that are scheduled and those that have run.
func Look(dirs config.Dirs, names []string, now time.Time) (*Status, error) {
	settings, settingsErr := profiles.Settings(dirs)
	s := &Status{Problems: []string{}, Profiles: []Profile{}, monthlyCap: settings.LLM.MaxCostPerMonth}
	var ran []string
	state, err := store.Inspect(dirs)
	if err == nil {
		defer state.Close()
		if ran, err = state.Profiles(); err == nil {
			s.Spend, err = spent(state, "", now)
		}
	}
	stateIsKnown := err == nil || errors.Is(err, fs.ErrNotExist)
	if !stateIsKnown {
		s.Problems = append(s.Problems, err.Error())
	}
	if settingsErr != nil {
		s.Problems = append(s.Problems, strings.Split(settingsErr.Error(), "\n")...)
	}
	if s.Spend.Month > 0 && s.Spend.Month >= 0.95*s.monthlyCap {
		s.Problems = append(s.Problems, fmt.Sprintf("This month's spend is at or near the cap of $%.2f, past which digests are made of quotes. Raise llm.max_cost_per_month.", s.monthlyCap))
	}

	active := inUse(dirs)
	chosen := names
	if len(names) == 0 {
		chosen = slices.Concat(active, ran)
	}
	for _, name := range distinct(dirs, chosen) {
		p := Profile{Name: profiles.StoredName(dirs, name), Problems: []string{}, Unsent: []store.Unsent{}, Failing: []store.Source{}, Quiet: []store.Source{}}
		var mistakes error
		if p.settings, mistakes = load(dirs, name); !exists(p.settings) {
			if !slices.Contains(ran, p.Name) && len(names) > 0 {
				return nil, mistakes
			} else if !slices.Contains(active, name) {
				mistakes = nil // it ran from a file elsewhere, or has been deleted
			}
		}
		if mistakes != nil {
			p.Problems = slices.DeleteFunc(strings.Split(mistakes.Error(), "\n"), func(line string) bool { return slices.Contains(s.Problems, line) })
		}
		if state != nil {
			if err := p.read(dirs, state, now); err != nil {
				p.Problems = append(p.Problems, err.Error())
			}
		}
		if next := schedule.Of(p.settings).Next(now); !next.IsZero() {
			p.NextRun = &next
		}
		p.Retired = !slices.Contains(active, name) && len(names) == 0 && p.isLongStopped(now) && !schedule.HasOwnLine(p.Name)
		if p.Retired {
			p.NextRun = nil
		} else if stateIsKnown {
			p.judge(name, now)
		}
		s.Profiles = append(s.Profiles, p)
	}
	s.OK = s.count() == 0
	return s, nil
}

func (s *Status) count() int {
	n := len(s.Problems)
	for _, p := range s.Profiles {
		n += len(p.Problems)
	}
	return n
}

// inUse lists the scheduled profiles and the user's own, as --profile takes them.
func inUse(dirs config.Dirs) (names []string) {
	for _, entry := range schedule.Installed() {
		names = append(names, entry.Profile)
	}
	return append(names, profiles.OwnNames(dirs)...)
}

// distinct keeps the first mention of each profile, in the order of their names.
func distinct(dirs config.Dirs, names []string) (kept []string) {
	first := map[string]string{}
	for _, name := range slices.Backward(names) {
		first[profiles.StoredName(dirs, name)] = name
	}
	for _, stored := range slices.Sorted(maps.Keys(first)) {
		kept = append(kept, first[stored])
	}
	return kept
}

func load(dirs config.Dirs, name string) (*config.Profile, error) {
	p, err := profiles.Load(dirs, name)
	if err == nil {
		err = run.Check(dirs, p)
	}
	return p, err
}

func exists(p *config.Profile) bool {
	_, isStarter := profiles.Starter(p.Name)
	return p.File != "" || isStarter
}

func spent(state *store.Store, profile string, now time.Time) (Spend, error) {
	year, month, day := now.Local().Date()
	today, _ := state.Spent(profile, time.Date(year, month, day, 0, 0, 0, 0, time.Local))
	thisMonth, err := state.Spent(profile, time.Date(year, month, 1, 0, 0, 0, 0, time.Local))
	return Spend{today, thisMonth}, err
}

func (p *Profile) read(dirs config.Dirs, state *store.Store, now time.Time) error {
	if err := p.readLastRun(state); err != nil {
		return err
	}
	if p.Outcome == "killed" {
		// With the lock in hand, a run that has not finished never will.
		if unlock, err := store.Lock(dirs, p.Name); errors.Is(err, store.ErrRunning) {
			p.Outcome = "running"
		} else if err != nil {
			return err
		} else if err := errors.Join(p.readLastRun(state), unlock()); err != nil {
			return err
		}
	}
	unsent, unsentErr := state.Unsent(p.Name)
	p.Unsent = append(p.Unsent, unsent...)
	sources, sourcesErr := state.Sources(p.Name)
	for _, id := range slices.Sorted(maps.Keys(sources)) {
		switch source := sources[id]; {
		case source.Failures > 0:
			p.Failing = append(p.Failing, *source)
		case !source.LastItem.IsZero() && now.Sub(source.LastItem) > quietAfter:
			p.Quiet = append(p.Quiet, *source)
		}
	}
	var err error
	p.Spend, err = spent(state, p.Name, now)
	return cmp.Or(unsentErr, sourcesErr, err)
}

func (p *Profile) readLastRun(state *store.Store) error {
	runs, err := state.Runs(p.Name)
	i := slices.IndexFunc(runs, func(r store.Run) bool { return r.Command != "write" })
	if i < 0 {
		return err
	}
	switch p.LastRun = &runs[i]; {
	case p.LastRun.Finished.IsZero():
		p.Outcome = "killed"
	case p.LastRun.Error != "":
		p.Outcome = "failed"
	default:
		p.Outcome = "ok"
	}
	return err
}

// judge says what needs attention. argument is what --profile takes.
func (p *Profile) judge(argument string, now time.Time) {
	problem := func(format string, args ...any) { p.Problems = append(p.Problems, fmt.Sprintf(format, args...)) }
	switch p.Outcome {
	case "failed":
		problem("The last run failed: %s", p.LastRun.Error)
	case "killed":
		problem("The last run was killed before it finished, as by a shutdown or a lack of memory. `report --profile %s` finishes its work.", argument)
	}
	if missed := p.missed(now); !missed.IsZero() {
		p.Overdue = true
		problem("Overdue: it has not run since it was due on %s. `report doctor --profile %s` checks its schedule.", p.time(missed), argument)
	}
	for _, u := range p.Unsent {
		if p.Outcome != "running" {
			problem("Unsent: %s. `report send --profile %s` sends it.", u.ID, argument)
		}
	}
	for _, source := range p.Failing {
		problem("%s has been failing since %s: %s", source.Name, p.time(source.FailingSince), source.Error)
	}
}

func (p *Profile) isLongStopped(now time.Time) bool {
	if p.LastRun == nil {
		return true
	}
	due := cmp.Or(schedule.Of(p.settings).Next(p.LastRun.Started), p.LastRun.Started)
	return now.Sub(due) > retiredAfter
}

// missed returns the first scheduled time that has had no run, if there is one.
func (p *Profile) missed(now time.Time) time.Time {
	since := now
	if p.LastRun != nil {
		since = p.LastRun.Started
	} else if info, err := os.Stat(p.settings.File); err == nil {
		since = info.ModTime()
	}
	table := schedule.Of(p.settings)
	due := table.Next(since)
	if due.IsZero() || p.Outcome == "running" || now.Sub(due) < grace && table.Next(due).After(now) {
		return time.Time{}
	}
	return due
}

func (p *Profile) time(t time.Time) string {
	return t.In(p.settings.Timezone.Location()).Format(schedule.TimeFormat)
}
