package vault

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"report/internal/news"
	"report/internal/text"
)

// clipTag is the tag that Obsidian's Web Clipper gives every clip.
const clipTag = "clippings"

// splitClips takes the new clips out of the changes.
func (r *reporter) splitClips(changes []change) (others []change, clips []*note) {
	for _, c := range changes {
		// A recent file time does not outweigh the date of clipping.
		if n := c.note; c.was == nil && n.Clip && (r.guessed[n] == "" || r.guessed[n] == "New" || n.Clipped.IsZero() || n.Clipped.Add(2*day).After(r.since)) {
			clips = append(clips, n)
		} else {
			others = append(others, c)
		}
	}
	return others, clips
}

// newClips makes the second part, theme by theme.
func (r *reporter) newClips(clips []*note) []news.Story {
	slices.SortStableFunc(clips, func(a, b *note) int { return b.touched.Compare(a.touched) })
	clips = keep(r, PartClips, clips, listedPerSummary*r.Profile.Stories)
	summaries := setOf(clips[:min(len(clips), r.Profile.Stories)])
	var stories []news.Story
	for _, theme := range r.themesOf(clips) {
		for _, n := range theme.clips {
			s := r.story(PartClips, n, "New clip")
			if s.Theme = theme.name; summaries[n] {
				setText(&s, proseOf(n.content()), true)
			}
			if source, err := url.Parse(n.Source); err == nil && n.Source != "" {
				original := news.Report{
					Title: n.title(), URL: n.Source, Source: strings.TrimPrefix(source.Hostname(), "www."),
					Link: news.LinkUnchecked, Origin: news.FromVault, Dates: news.Dates{FirstSeen: r.Now},
				}
				if !n.Published.IsZero() {
					original.Published, original.Precision = &n.Published, news.DayOnly
				}
				s.Also = []news.Report{original}
			}
			stories = append(stories, s)
		}
	}
	return stories
}

type theme struct {
	name  string
	clips []*note
}

// themesOf groups clips by the tags they share, then by meaning, then by the
// words of their titles. Every name is a tag or a word of the clips' own.
func (r *reporter) themesOf(clips []*note) []theme {
	var themes []theme
	// gather makes a theme of each label that enough of the clips have, the commonest first.
	gather := func(enough int, labelsOf func(*note) map[string]string) {
		holders, names := map[string][]*note{}, map[string]string{}
		for _, n := range clips {
			for label, name := range labelsOf(n) {
				holders[label], names[label] = append(holders[label], n), cmp.Or(names[label], name)
			}
		}
		for labels := slices.Sorted(maps.Keys(holders)); len(labels) > 0; {
			best := slices.MaxFunc(labels, func(a, b string) int { return cmp.Or(len(holders[a])-len(holders[b]), len(a)-len(b)) })
			if len(holders[best]) < enough {
				return
			}
			themes = append(themes, theme{capital(names[best]), slices.Clone(holders[best])})
			taken := setOf(holders[best])
			isTaken := func(n *note) bool { return taken[n] }
			clips = slices.DeleteFunc(clips, isTaken)
			for label := range holders {
				holders[label] = slices.DeleteFunc(holders[label], isTaken)
			}
		}
	}
	// join adds each remaining clip to the theme whose first clip is closest in meaning.
	join := func() {
		clips = slices.DeleteFunc(clips, func(n *note) bool {
			best, closest := -1, related
			for i, t := range themes {
				if cosine := r.similarity(n, t.clips[0]); cosine >= closest {
					best, closest = i, cosine
				}
			}
			if best >= 0 {
				themes[best].clips = append(themes[best].clips, n)
			}
			return best >= 0
		})
	}
	gather(1, tagLabels)
	join()
	// Clips that are close in meaning are named by a word that their texts share.
	for i := 0; i < len(clips); i++ {
		lead := clips[i]
		near := func(n *note) bool { return n == lead || r.similarity(n, lead) >= related }
		if group := slices.DeleteFunc(slices.Clone(clips), func(n *note) bool { return !near(n) }); len(group) > 1 {
			themes = append(themes, theme{capital(commonWord(group)), group})
			clips, i = slices.DeleteFunc(clips, near), -1
		}
	}
	gather(2, func(n *note) map[string]string { return wordLabels(n.title()) })
	if len(clips) > 0 {
		themes = append(themes, theme{"Other clips", clips})
	}

	var merged []theme // two groups may have come by one name
	for _, t := range themes {
		if i := slices.IndexFunc(merged, func(m theme) bool { return strings.EqualFold(m.name, t.name) }); i >= 0 {
			merged[i].clips = append(merged[i].clips, t.clips...)
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

// shelfTags say where a clip stands, not what it is about.
var shelfTags = []string{clipTag, "clipping", "clip", "clips", "inbox", "article", "articles", "web", "unread", "toread", "to-read", "read-later", "todo"}

func tagLabels(n *note) map[string]string {
	labels := map[string]string{}
	for _, tag := range n.Tags {
		anyLevel(tag, func(level string) bool {
			if !slices.Contains(shelfTags, level) {
				labels[level] = level
			}
			return false
		})
	}
	return labels
}

// plainWords are common in titles on any subject.
const plainWords = " new guide use using make made best way ways thing things one two part introduction need know get just can will also like "

// wordLabels returns the words that could name a theme, by their terms.
func wordLabels(s string) map[string]string {
	labels := map[string]string{}
	for at, word := range text.Words(s) {
		term := text.Term(word)
		if len(term) > 1 && strings.ContainsFunc(term, unicode.IsLetter) && !text.IsVerbGo(s, at, word) &&
			!strings.Contains(plainWords, " "+strings.ToLower(word)+" ") {
			labels[term] = cmp.Or(labels[term], word)
		}
	}
	return labels
}

// commonWord returns the word that best spans the clips, counting titles most.
func commonWord(clips []*note) string {
	weight, names := map[string]float64{"": 0}, map[string]string{"": clips[0].title()}
	for _, n := range clips {
		for term, word := range wordLabels(n.title()) {
			weight[term], names[term] = weight[term]+0.6, cmp.Or(names[term], word)
		}
		for term, word := range wordLabels(text.Shorten(proseOf(n.content()), gistLength)) {
			weight[term], names[term] = weight[term]+1, cmp.Or(names[term], word)
		}
	}
	return names[slices.MaxFunc(slices.Sorted(maps.Keys(weight)), func(a, b string) int {
		return cmp.Or(cmp.Compare(weight[a], weight[b]), len(a)-len(b))
	})]
}

// capital starts a name with a capital, unless it has its own, like iOS.
func capital(name string) string {
	if first, size := utf8.DecodeRuneInString(name); size > 0 && name == strings.ToLower(name) {
		return string(unicode.ToTitle(first)) + name[size:]
	}
	return name
}
