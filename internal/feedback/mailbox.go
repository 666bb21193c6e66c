package feedback

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"golang.org/x/net/publicsuffix"

	"report/internal/config"
	"report/internal/text"
)

const (
	// A server that is down costs loginLimit, and one that stalls later sessionLimit.
	loginLimit   = 8 * time.Second
	sessionLimit = 30 * time.Second
	// maxMessages are read in one run. The rest wait for the next.
	maxMessages = 2000
)

// A position says how far a mailbox has been read.
type position struct {
	Mailbox string   `json:"mailbox"` // with its account and UIDVALIDITY, without which a UID means nothing
	LastUID imap.UID `json:"last_uid"`
}

// TryLogin checks the settings and opens the mailbox, reading nothing.
func TryLogin(ctx context.Context, p *config.Profile) error {
	if _, err := address(p); err != nil {
		return err
	}
	return withMailbox(ctx, p, func(*imapclient.Client, string) error { return nil })
}

// newSubjects returns the subjects after a position that may hold a token, oldest first.
func newSubjects(ctx context.Context, p *config.Profile, from position) (subjects []string, reached position, err error) {
	err = withMailbox(ctx, p, func(c *imapclient.Client, mailbox string) error {
		if reached = from; from.Mailbox != mailbox {
			reached = position{Mailbox: mailbox}
		}
		found, err := c.UIDSearch(&imap.SearchCriteria{
			UID:    []imap.UIDSet{{{Start: reached.LastUID + 1}}},
			Header: []imap.SearchCriteriaHeaderField{{Key: "Subject", Value: subjectPhrase}},
		}, nil).Wait()
		if err != nil {
			return err
		}
		// A range that ends in * holds the newest message, even one below its start.
		uids := slices.DeleteFunc(found.AllUIDs(), func(uid imap.UID) bool { return uid <= reached.LastUID })
		if len(uids) == 0 {
			return nil
		}
		uids = uids[:min(len(uids), maxMessages)]
		messages, err := c.Fetch(imap.UIDSetNum(uids...), &imap.FetchOptions{UID: true, Envelope: true}).Collect()
		slices.SortFunc(messages, func(a, b *imapclient.FetchMessageBuffer) int { return cmp.Compare(a.UID, b.UID) })
		for _, m := range messages {
			if m.Envelope != nil {
				subjects = append(subjects, m.Envelope.Subject)
			}
		}
		reached.LastUID = slices.Max(uids)
		return err
	})
	return subjects, reached, err
}

// withMailbox logs in, opens the mailbox read-only and calls read with its identity.
func withMailbox(ctx context.Context, p *config.Profile, read func(c *imapclient.Client, mailbox string) error) (err error) {
	ctx, stop := context.WithTimeout(ctx, sessionLimit)
	defer stop()
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = errors.New("the server did not answer in time: check imap.host, imap.port and imap.tls")
		}
		if err != nil {
			err = fmt.Errorf("IMAP server %s: %s", p.IMAP.Host, text.Clean(p.Secrets.Redact(err.Error())))
		}
	}()
	slowLogin := time.AfterFunc(loginLimit, stop)
	c, err := login(ctx, p)
	slowLogin.Stop()
	if err != nil {
		return err
	}
	defer c.Close()

	name := p.IMAP.Mailbox
	if name == "" {
		if name, err = allMail(c); err != nil {
			return err
		}
	}
	opened, err := c.Select(name, &imap.SelectOptions{ReadOnly: true}).Wait()
	if err != nil {
		return fmt.Errorf("cannot open %q (%w): check imap.mailbox", name, err)
	}
	return read(c, fmt.Sprint(username(p), " ", p.IMAP.Host, " ", name, " ", opened.UIDValidity))
}

// allMail names the folder that also holds what the reader has archived, if there is one.
func allMail(c *imapclient.Client) (string, error) {
	folders, err := c.List("", "*", nil).Collect()
	for _, folder := range folders {
		if slices.Contains(folder.Attrs, imap.MailboxAttrAll) {
			return folder.Mailbox, nil
		}
	}
	return "INBOX", err
}

// login returns a client whose connection closes when ctx ends.
func login(ctx context.Context, p *config.Profile) (*imapclient.Client, error) {
	user := username(p)
	if user == "" {
		return nil, errors.New("there is no login name: set imap.username")
	}
	secret, err := password(p)
	if err != nil {
		return nil, err
	}
	security, port := p.IMAP.TLS, p.IMAP.Port
	switch {
	case security == "" && port == 143:
		security = "starttls"
	case security == "" || security == "implicit":
		security, port = "implicit", cmp.Or(port, 993)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(p.IMAP.Host, strconv.Itoa(cmp.Or(port, 143))))
	if err != nil {
		return nil, fmt.Errorf("%w: check imap.host and imap.port", err)
	}
	context.AfterFunc(ctx, func() { conn.Close() })

	var c *imapclient.Client
	trust := &tls.Config{ServerName: p.IMAP.Host}
	switch security {
	case "implicit":
		secure := tls.Client(conn, trust)
		if err = secure.HandshakeContext(ctx); err == nil {
			c = imapclient.New(secure, nil)
		}
	case "starttls":
		c, err = imapclient.NewStartTLS(conn, &imapclient.Options{TLSConfig: trust})
	default:
		if peer, ok := conn.RemoteAddr().(*net.TCPAddr); !ok || !peer.IP.IsLoopback() {
			return nil, errors.New("without TLS the password is sent only to loopback: set imap.tls to implicit or starttls")
		}
		c = imapclient.New(conn, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("no secure connection (%w): check imap.port and imap.tls", err)
	}
	if err := c.Login(user, secret).Wait(); err != nil {
		return nil, fmt.Errorf("the login as %s failed (%w): check imap.username and IMAP_PASSWORD", user, err)
	}
	return c, nil
}

func username(p *config.Profile) string { return cmp.Or(p.IMAP.Username, p.Email.Username) }

// password lends the SMTP password only to the same account at the same provider.
func password(p *config.Profile) (string, error) {
	account := config.Email{Password: "${IMAP_PASSWORD}"}
	if p.Secrets.Get("IMAP_PASSWORD") == "" && username(p) == p.Email.Username && provider(p.IMAP.Host) == provider(p.Email.Host) {
		account = p.Email
	}
	return account.RevealPassword(p.Secrets)
}

func provider(host string) string {
	host = strings.ToLower(host)
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return domain
	}
	return host
}
