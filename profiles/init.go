package profiles

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"text/template"

	"report/internal/config"
)

// Answers are what `report init` was told. Any may be empty.
type Answers struct {
	Email, To, Host string
	Port            int
	Model, Timezone string
	Password, Key   string
}

//go:embed init.tmpl
var initTemplates string

var smtpHosts = map[string]string{
	"gmail.com": "smtp.gmail.com", "googlemail.com": "smtp.gmail.com",
	"icloud.com": "smtp.mail.me.com", "me.com": "smtp.mail.me.com",
	"fastmail.com": "smtp.fastmail.com", "yahoo.com": "smtp.mail.yahoo.com",
}

// KnownSMTPHost returns the SMTP server of a well-known provider's address, or "".
func KnownSMTPHost(address string) string {
	_, domain, _ := strings.Cut(strings.ToLower(address), "@")
	return smtpHosts[domain]
}

// Init writes commented settings and a secrets file, unless they exist. It
// returns what it did, in sentences.
func Init(dirs config.Dirs, a Answers) ([]string, error) {
	a.Host, a.To, a.Port = cmp.Or(a.Host, KnownSMTPHost(a.Email)), cmp.Or(a.To, a.Email), cmp.Or(a.Port, 587)
	if (a.Email == "") != (a.Host == "") || a.Email == "" && a.To != "" {
		return nil, Problems{"to set up mail, give both --email and --smtp-host, such as --email me@example.org --smtp-host smtp.example.org"}
	}
	if strings.ContainsAny(a.Password+a.Key, "\r\n") {
		return nil, Problems{"a secret must fit on one line; check SMTP_PASSWORD and OPENROUTER_API_KEY"}
	}
	templates := template.Must(template.New("").Funcs(template.FuncMap{"quote": strconv.Quote}).Parse(initTemplates))
	var settings, secrets strings.Builder
	if err := errors.Join(templates.ExecuteTemplate(&settings, "settings", a), templates.ExecuteTemplate(&secrets, "secrets", a)); err != nil {
		return nil, err
	}
	root, problems := parseYAML("config.yaml", settings.String())
	if problems = append(problems, decode("config.yaml", dirs.Config, root, &Defaults().Settings).problems...); problems != nil {
		return nil, append(problems, "Nothing was written.")
	}
	if err := os.MkdirAll(dirs.Profiles(), 0o700); err != nil {
		return nil, err
	}
	var report []string
	for _, file := range [][2]string{{dirs.SettingsFile(), settings.String()}, {dirs.SecretsFile(), secrets.String()}} {
		switch err := create(file[0], file[1]); {
		case errors.Is(err, fs.ErrExist):
			report = append(report, fmt.Sprintf("Kept %s as it is. To change it, edit it.", file[0]))
		case err != nil:
			return report, err
		default:
			report = append(report, "Wrote "+file[0])
		}
	}
	return report, nil
}

func create(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(path) // half a file would be kept by the next init
	}
	return err
}
