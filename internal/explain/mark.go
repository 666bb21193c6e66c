package explain

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"report/internal/news"
	"report/internal/preferences"
	"report/internal/text"
)

// Mark works out whether a reader means a story, a source or just words. It
// also returns the profiles that have read that story or source.
func Mark(histories []*History, more bool, typed string) (mark news.Mark, readBy []string, err error) {
	s := subjectOf(typed)
	for _, h := range histories {
		if known, ok := h.recognize(s, more); ok {
			mark, readBy = known, append(readBy, h.Profile)
		}
	}
	switch name := strings.Trim(s.typed, "/"); {
	case len(readBy) > 0:
	case s.site() != "":
		mark = news.Mark{More: more, Source: s.site()}
	case strings.HasPrefix(name, "r/") && !strings.Contains(name, " "):
		mark = news.Mark{More: more, Source: name}
	case s.link != nil:
		if mark = (news.Mark{More: more, Text: slug(s.link.Path), URL: s.link.String()}); len(text.Terms(mark.Text)) < 2 {
			err = errors.New("no run has read that link, so its subject is unknown: give words from its headline instead")
		}
	case len(s.terms) == 0:
		err = fmt.Errorf("%q has no word to rank by: give a link, a source or some words", s.typed)
	default:
		mark = news.Mark{More: more, Text: s.typed}
	}
	return mark, readBy, err
}

// site returns the host, if the subject is a site and not one of its pages.
func (s subject) site() string {
	switch {
	case s.link != nil && s.link.RequestURI() == "/" && s.link.Fragment == "":
		return s.link.Hostname()
	case isDomain(s.typed):
		return strings.TrimPrefix(s.typed, "www.")
	}
	return ""
}

// recognize looks for the story with that link, or the source with that name.
func (h *History) recognize(s subject, more bool) (news.Mark, bool) {
	if s.link != nil {
		if items := h.find(s, 1); len(items) > 0 {
			return preferences.OfStory(more, items[0].title, items[0].url, items[0].source), true
		}
	}
	for _, r := range h.rankings {
		if i := slices.IndexFunc(r.Candidates, func(c news.Candidate) bool { return strings.EqualFold(c.Source, s.typed) }); i >= 0 {
			return news.Mark{More: more, Source: r.Candidates[i].Source}, true
		}
		if site := s.site(); site != "" && slices.ContainsFunc(r.Candidates, func(c news.Candidate) bool { return onSite(c.URL, site) }) {
			return news.Mark{More: more, Source: site}, true
		}
	}
	return news.Mark{}, false
}

// slug returns the words at the end of a link's path, which are often its headline.
func slug(linkPath string) string {
	last := strings.TrimSuffix(path.Base(linkPath), path.Ext(linkPath))
	words := strings.FieldsFunc(last, func(r rune) bool { return strings.ContainsRune("-_+ /", r) })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }), " ")
}

// OnlyProfile returns the profile that a mark is for when none was named: the
// only one that read its subject, that has run, or that the user has written.
func OnlyProfile(readBy []string, histories []*History, own []string) (string, error) {
	var ran []string
	for _, h := range histories {
		ran = append(ran, h.Profile)
	}
	for _, names := range [][]string{readBy, ran, own} {
		if len(names) == 1 {
			return names[0], nil
		} else if len(names) > 1 {
			return "", fmt.Errorf("say which profile this is for: --profile %s", strings.Join(names, " or --profile "))
		}
	}
	return "", errors.New("say which profile this is for, such as --profile golang")
}
