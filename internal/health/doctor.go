package health

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"report/deliver"
	"report/fetch"
	"report/internal/config"
	"report/internal/feedback"
	"report/internal/llm"
	"report/internal/schedule"
	"report/internal/store"
	"report/profiles"
)

// A Result is how one check went.
type Result string

// A note is for what may be meant, such as having no key.
const (
	Passed Result = "ok"
	Noted  Result = "note"
	Failed Result = "FAIL"
)

// A Finding is one check. Unless it passed, its detail holds the remedy.
type Finding struct {
	Profile string `json:"profile,omitempty"`
	Subject string `json:"subject"`
	Result  Result `json:"result"`
	Detail  string `json:"detail"`
}

// A Doctor tries all that a run needs. It changes no state and spends nothing.
type Doctor struct {
	Dirs  config.Dirs
	Now   time.Time
	Send  bool          // send a test mail
	Found func(Finding) // called as each check ends

	profile *config.Profile
	tried   map[string]bool
}

// Examine checks the machine and the named profiles, or else the user's own
// and the scheduled ones. It returns the mistakes in their settings, if any.
func (d *Doctor) Examine(ctx context.Context, names []string) error {
	settings, mistakes := profiles.Settings(d.Dirs)
	d.profile, d.tried = settings, map[string]bool{}
	d.check("settings", mistakes, "no mistakes")
	d.checkFiles()
	if len(names) == 0 {
		names = inUse(d.Dirs)
	}
	if mistakes != nil {
		return mistakes
	} else if len(names) == 0 {
		d.say("profiles", Noted, "you have none of your own, and none is scheduled; to try a starter, run `report doctor --profile golang`")
		d.checkServices(ctx)
	}
	for _, name := range distinct(d.Dirs, names) {
		var err error
		d.profile, err = load(d.Dirs, name)
		if d.check("profile", err, "no mistakes"); err != nil {
			mistakes = err
			continue
		}
		d.checkSources(ctx)
		d.checkServices(ctx)
		d.checkSchedule(name)
	}
	return mistakes
}

func (d *Doctor) say(subject string, result Result, format string, args ...any) {
	redact := d.profile.Secrets.Redact
	d.Found(Finding{d.profile.Name, redact(subject), result, redact(fmt.Sprintf(format, args...))})
}

func (d *Doctor) check(subject string, err error, format string, args ...any) {
	if err != nil {
		d.say(subject, Failed, "%v", err)
	} else {
		d.say(subject, Passed, format, args...)
	}
}

// first reports whether some settings are met for the first time. Profiles
// share them, and a server may lock an account whose login keeps failing.
func (d *Doctor) first(settings ...any) bool {
	key := fmt.Sprintf("%#v", settings)
	defer func() { d.tried[key] = true }()
	return !d.tried[key]
}

// lowSpace leaves room for the embedding model and for years of digests.
const lowSpace = 200 << 20

func (d *Doctor) checkFiles() {
	for _, private := range [][3]string{{"secrets", d.Dirs.SecretsFile(), "600"}, {"state", d.Dirs.State, "700"}} {
		if info, err := os.Stat(private[1]); err == nil {
			if info.Mode().Perm()&0o077 != 0 {
				err = fmt.Errorf("other users have permission to open it. Run: chmod %s %s", private[2], private[1])
			}
			d.check(private[0], err, "only you can read %s", private[1])
		}
	}
	d.checkFolder("state folder", d.Dirs.State)
	d.checkFolder("cache folder", d.Dirs.Cache)
	state, err := store.Inspect(d.Dirs)
	if err == nil {
		state.Close()
	}
	if !errors.Is(err, fs.ErrNotExist) {
		d.check("database", err, "sound")
	}
}

// checkFolder looks at a folder, or at the one in which it would be made.
func (d *Doctor) checkFolder(subject, path string) {
	const writeAndEnter = 0o3
	var disk syscall.Statfs_t
	for errors.Is(syscall.Statfs(path, &disk), fs.ErrNotExist) {
		path = filepath.Dir(path)
	}
	free := disk.Bavail * uint64(disk.Bsize)
	err := syscall.Access(path+"/", writeAndEnter)
	if err != nil {
		err = fmt.Errorf("cannot write to %s (%w). Make it a folder that this user may write to", path, err)
	} else if free < lowSpace {
		err = fmt.Errorf("the disk of %s has only %d MB free. Make room on it", path, free>>20)
	}
	d.check(subject, err, "writable, on a disk with %.1f GB free", float64(free)/(1<<30))
}

func (d *Doctor) checkSources(ctx context.Context) {
	if vault := string(d.profile.Vault); vault != "" {
		_, err := os.ReadDir(vault)
		if err != nil {
			err = fmt.Errorf("%w. Set `vault` to the folder of your notes", err)
		}
		d.check("vault", err, "%s can be read", vault)
	}
	fetcher := fetch.New(fetch.Options{Profile: d.profile}) // with no cache, which would be state
	defer fetcher.Close()
	for _, listing := range fetcher.Sources(ctx) {
		if o := listing.Outcome; o.OK {
			d.say("source "+o.Name, Passed, "%d listed", o.Items)
		} else {
			d.say("source "+o.Name, Failed, "%s", o.Error)
		}
	}
}

func (d *Doctor) checkServices(ctx context.Context) {
	p := d.profile
	if len(p.Digests) == 0 && d.first(p.LLM, p.Model, p.FallbackModels, p.CheckModel) {
		d.checkModels(ctx)
	}
	if len(p.Deliver) == 0 {
		d.say("delivery", Noted, "there is no destination, so digests are only stored and printed. Set up email in %s", d.Dirs.SettingsFile())
	}
	if (slices.Contains(p.Deliver, "email") || d.Send) && d.first(p.Email) {
		if d.Send {
			test := deliver.Message{Subject: "report: a test mail", Markdown: "`report doctor --send` sent this. Your digests will come the same way."}
			d.check("email", deliver.Mail(ctx, p, test), "sent a test mail through %s", p.Email.Host)
		} else {
			d.check("email", deliver.TryLogin(ctx, p), "the SMTP server %s accepted the login; --send sends a test mail", p.Email.Host)
		}
	}
	if p.IMAP.Host != "" && d.first(p.IMAP, p.Email.Username) {
		d.check("imap", feedback.TryLogin(ctx, p), "%s accepted the login", p.IMAP.Host)
	}
	// These cannot be tried without posting, but a missing secret can be seen.
	secrets := map[string]config.Secret{"telegram": p.Telegram.Token, "notion": p.Notion.Token, "feishu": p.Feishu.AppSecret, "webhook": p.Webhook.URL, "ping_url": p.PingURL}
	folders := map[string]config.Path{"folder": p.Folder.Path, "atom": p.Atom.Folder}
	for _, name := range append(deliver.Destinations(p), "ping_url") {
		if secrets[name] != "" {
			_, err := p.Secrets.Reveal(secrets[name])
			d.check(name, err, "its secret is set; nothing was sent")
		} else if folders[name] != "" {
			d.checkFolder(name, string(folders[name]))
		}
	}
	if names := p.Secrets.OnlyInEnvironment(); len(names) > 0 && d.first(names) {
		d.say("secrets", Noted, "a scheduled run has no shell environment. Add %s to %s", strings.Join(names, ", "), d.Dirs.SecretsFile())
	}
}

func (d *Doctor) checkModels(ctx context.Context) {
	key, _ := d.profile.Secrets.Reveal(d.profile.LLM.APIKey)
	for _, f := range llm.New(llm.Options{Profile: d.profile, HTTP: fetch.ServiceClient()}).Diagnose(ctx) {
		switch {
		case f.OK:
			d.say(f.Subject, Passed, "%s", f.Detail)
		case f.Subject == "key" && key == "":
			d.say(f.Subject, Noted, "%s. Until then, summaries are quotes", f.Detail)
		default:
			d.say(f.Subject, Failed, "%s", f.Detail)
		}
	}
}

func (d *Doctor) checkSchedule(argument string) {
	host, err := schedule.ThisHost(d.Dirs, d.Now)
	if err != nil {
		d.say("schedule", Noted, "%v", err)
		return
	}
	switch scheduler, err := host.Find(d.profile); {
	case scheduler != "":
		d.check("schedule", err, "started by %s", scheduler)
	case d.profile.Schedule == "":
		d.say("schedule", Noted, "it has none, so cron will not start it. Add one, such as schedule: \"0 7 * * *\"")
	case err != nil:
		d.say("schedule", Noted, "the crontab could not be read: %v", err)
	default:
		d.say("schedule", Noted, "it is not in the crontab. Run `report cron install --profile %s`", argument)
	}
}
