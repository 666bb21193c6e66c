package fetch

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"report/internal/config"
	"report/internal/text"
)

const acceptFeeds = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"

// A feed is a configured feed, with its secrets filled in.
type feed struct {
	*Fetcher
	id          string
	url         *url.URL // nil for a file
	credentials http.Header
	hasSecrets  bool
}

func (f *Fetcher) feedSource(given config.Feed) source {
	s := source{name: text.Clean(given.Name), weight: cmp.Or(given.Weight, 1)}
	if given.URL.IsFile() {
		s.id, s.key, s.local = string(given.URL), "file "+string(given.URL), true
		s.read = feed{Fetcher: f, id: s.id}.readFile
		return s
	}
	fd, err := f.newFeed(given)
	if s.id = fd.id; err != nil {
		s.key, s.local = "unusable "+string(given.URL), true // says why, even offline
		s.read = func(context.Context, *record) (*record, error) { return nil, err }
		return s
	}
	s.key, s.host, s.read = fd.key(), strings.ToLower(fd.url.Hostname()), fd.read
	return s
}

var (
	loginPart  = regexp.MustCompile(`://[^/?#]*@`)
	secretName = regexp.MustCompile(`(?i)token|key|secret|auth|pass|sig|session`)
)

// publicID is the address as the user wrote it, with no login, and with a
// checksum in place of the query, which may hold a token.
func publicID(address string) string {
	address, _, _ = strings.Cut(loginPart.ReplaceAllString(address, "://"), "#")
	address, query, _ := strings.Cut(address, "?")
	if query != "" {
		address += fmt.Sprintf("#%08x", uint32(xxhash.Sum64String(query)))
	}
	return text.Clean(address)
}

func (f *Fetcher) newFeed(given config.Feed) (feed, error) {
	secrets := f.Profile.Secrets
	var problem error
	expand := func(setting string) string {
		value, err := secrets.Expand(setting)
		problem = cmp.Or(problem, err)
		return value
	}
	fd := feed{Fetcher: f, id: publicID(string(given.URL)), credentials: http.Header{}}
	address, user, password := expand(string(given.URL)), expand(given.Username), expand(string(given.Password))
	for name, value := range given.Headers {
		fd.credentials.Set(name, expand(string(value)))
	}
	u, err := url.Parse(address)
	if problem != nil || err != nil || !isWeb(u) {
		return fd, cmp.Or(problem, errors.New("its address is not a valid http or https URL; correct it"))
	}
	if inURL, _ := u.User.Password(); user+password == "" {
		user, password = u.User.Username(), inURL
	}
	if user+password != "" {
		login := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
		fd.credentials.Set("Authorization", "Basic "+login)
		secrets.Hide(password)
		secrets.Hide(login)
	}
	fd.hasSecrets = len(fd.credentials) > 0 || address != string(given.URL)
	for name, values := range u.Query() {
		// A plain word, as in ?keyword=climate, must not be blanked out of the digest.
		if token := values[0]; secretName.MatchString(name) && (len(token) >= 16 || len(token) >= 8 && strings.ContainsAny(token, "0123456789")) {
			secrets.Hide(token)
			fd.hasSecrets = true
		}
	}
	u.User, u.Fragment, u.Host, u.Path = nil, "", strings.ToLower(u.Host), cmp.Or(u.Path, "/")
	fd.url = u
	return fd, nil
}

// key differs with the credentials, so no profile reads what only another may.
func (fd feed) key() string { return fmt.Sprint("feed ", fd.url, fd.credentials) }

func (fd feed) request(address string) request {
	return request{url: address, header: http.Header{"Accept": {acceptFeeds}}, own: fd.url, credentials: fd.credentials, pauseKey: fd.key()}
}

func (fd feed) read(ctx context.Context, last *record) (*record, error) {
	if last.MovedTo != "" {
		// The user's address is still the one to go by if the new one is gone.
		r, err := fd.readAt(ctx, last.MovedTo, last)
		if _, slow := errors.AsType[timeoutError](err); err == nil || slow {
			return r, err
		}
	}
	return fd.readAt(ctx, fd.url.String(), last)
}

func (fd feed) readAt(ctx context.Context, address string, last *record) (now *record, err error) {
	req := fd.request(address)
	if last.ETag != "" {
		req.header.Set("If-None-Match", last.ETag)
	}
	if last.LastModified != "" {
		req.header.Set("If-Modified-Since", last.LastModified)
	}
	err = fd.client.get(ctx, req, func(r *reply) (err error) {
		now = last
		etag, modified, movedTo := last.ETag, last.LastModified, address
		if r.status != http.StatusNotModified {
			etag, modified = r.header.Get("ETag"), r.header.Get("Last-Modified")
			now, err = fd.parse(r, last)
		} else if etag+modified == "" {
			err = errors.New("HTTP 304 Not Modified, though nothing is cached; it is tried again next run")
		}
		if err != nil {
			return err
		}
		if r.permanent {
			movedTo = r.url.String()
		}
		if movedTo == fd.url.String() || fd.redact(movedTo) != movedTo {
			movedTo = ""
		}
		if now == last && (etag != last.ETag || modified != last.LastModified || movedTo != last.MovedTo) {
			now = last.listedAgain()
		}
		now.ETag, now.LastModified, now.MovedTo = etag, modified, movedTo
		return nil
	})
	return now, err
}

func (fd feed) readFile(_ context.Context, last *record) (now *record, err error) {
	file, err := os.Open(fd.id)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	body, err := io.ReadAll(io.LimitReader(file, maxBody+1))
	if err != nil {
		return nil, err
	}
	err = fd.client.deliver(&reply{body: body, cut: len(body) > maxBody}, request{}, func(r *reply) error {
		now, err = fd.parse(r, last)
		return err
	})
	return now, err
}

// parse makes a record of a reply, or returns last if the body is the same.
func (fd feed) parse(r *reply, last *record) (*record, error) {
	sum := xxhash.Sum64(r.body)
	if sum == last.Sum {
		return last, nil
	}
	doc, err := parseDocument(toUTF8(r.body, r.header.Get("Content-Type")))
	if err != nil {
		return nil, err
	}
	now := &record{Title: fd.redact(headline(doc.title, false)), Count: len(doc.entries), Sum: sum, ReusesIDs: last.ReusesIDs}
	now.Items = fd.items(doc, r.url)
	now.assignKeys(fd.id, doc.home, last)
	return now, nil
}

// redact hides the secrets that a private feed repeats in its content.
func (fd feed) redact(s string) string {
	if !fd.hasSecrets {
		return s
	}
	return fd.Profile.Secrets.Redact(s)
}

// link returns raw as an absolute web address with no secret in it, or "".
func (fd feed) link(base *url.URL, raw string) string {
	if raw = text.Clean(raw); raw == "" || len(raw) > maxURL {
		return ""
	}
	u, err := url.Parse(raw)
	if err != nil { // browsers take a bare percent sign
		raw = strings.ReplaceAll(raw, "%", "%25")
		if u, err = url.Parse(raw); err != nil {
			return ""
		}
	}
	if !u.IsAbs() && base != nil {
		u, raw = (&url.URL{Scheme: base.Scheme, Host: base.Host, Path: base.Path}).ResolveReference(u), ""
	}
	if !isWeb(u) {
		return ""
	}
	holdsSecret := func(s string) bool { return fd.redact(s) != s }
	if raw == "" || u.User != nil || !strings.HasPrefix(raw, u.Scheme) || strings.ContainsAny(raw, ` "<>`) || holdsSecret(raw) {
		query := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), holdsSecret)
		u.User, u.RawQuery = nil, unsafeInQuery.Replace(strings.Join(query, "&"))
		raw = u.String()
	}
	if holdsSecret(raw) {
		return ""
	}
	return raw
}

const maxURL = 4096

var unsafeInQuery = strings.NewReplacer(" ", "%20", `"`, "%22", "<", "%3C", ">", "%3E")
