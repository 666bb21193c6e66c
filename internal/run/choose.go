package run

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"report/fetch"
	"report/internal/config"
	"report/internal/news"
	"report/internal/text"
)

// choose goes down the ranked stories, checking every link that would be
// shown, until the digest is full. A dead link gives its place to the next.
func (r *run) choose(ctx context.Context, fetcher *fetch.Fetcher, ranked ranking, d *news.Digest) {
	defer r.step("links")()
	ctx, cancel := r.within(ctx, 0.3)
	defer cancel()

	var chosen []news.Story
	verdicts, copies := map[news.Key]string{}, newCopyFinder(ranked.recent)
	places, waiting, lostNews := r.Profile.Stories+r.Profile.MoreLinks, ranked.Stories, false
	for len(chosen) < places && len(waiting) > 0 {
		batch := waiting[:min(places-len(chosen), len(waiting))]
		waiting = waiting[len(batch):]
		for _, v := range visitAll(ctx, fetcher, batch) {
			for _, key := range v.dead {
				verdicts[key] = "dead link"
			}
			d.Receipt.DeadLinks += len(v.dead)
			if v.story.Link == news.LinkDead {
				lostNews = lostNews || v.story.New
			} else if verdict := copies.absorb(v, chosen); verdict != "" {
				verdicts[v.story.Key], lostNews = verdict, lostNews || v.story.New
			} else {
				chosen = append(chosen, v.story)
			}
		}
	}
	ranked.overrule(verdicts)
	isNew := func(s news.Story) bool { return s.New }
	if lostNews && !slices.ContainsFunc(chosen, isNew) && !slices.ContainsFunc(waiting, isNew) {
		return // all that was new has gone, and leftovers alone make no digest
	}
	r.fill(d, chosen)
	if r.Profile.Depth == config.Deep {
		addComments(ctx, fetcher, d.Stories)
	}
}

// fill gives the digest its stories, and lists the next ones as links.
func (r *run) fill(d *news.Digest, stories []news.Story) {
	n := min(len(stories), r.Profile.Stories)
	d.Stories, d.More = stories[:n:n], stories[n:min(len(stories), n+r.Profile.MoreLinks)]
}

// A visit is a story whose links have been checked.
type visit struct {
	story     news.Story // its Link is dead only if all of its links are
	dead      []news.Key
	canonical news.Key // the address that the leading page gives for itself
}

func visitAll(ctx context.Context, fetcher *fetch.Fetcher, stories []news.Story) []visit {
	visits := make([]visit, len(stories))
	var group sync.WaitGroup
	for i, story := range stories {
		group.Go(func() { visits[i] = visitStory(ctx, fetcher, story) })
	}
	group.Wait()
	return visits
}

func visitStory(ctx context.Context, fetcher *fetch.Fetcher, story news.Story) visit {
	reports := append([]news.Report{story.Report}, story.Also...)
	pages := make([]fetch.Page, len(reports))
	var group sync.WaitGroup
	for i := range reports {
		if reports[i].URL != "" {
			group.Go(func() {
				pages[i] = fetcher.Visit(ctx, &reports[i], i == 0 && hasOwnPage(&story, &reports[i]))
				reports[i].Link = pages[i].Link
			})
		}
	}
	group.Wait()

	v, page := visit{story: story}, pages[0]
	var alive []news.Report
	for _, report := range reports {
		if report.Link == news.LinkDead {
			v.dead = append(v.dead, report.Key)
		} else {
			alive = append(alive, report)
		}
	}
	if len(alive) == 0 {
		v.story.Link = news.LinkDead
		return v
	}
	v.story.Report, v.story.Also = alive[0], alive[1:]
	if hasOwnPage(&story, &alive[0]) {
		if page.Link == news.LinkDead { // another outlet leads instead
			page = fetcher.Visit(ctx, &alive[0], true)
		}
		if v.canonical = page.Canonical; v.canonical != 0 && !slices.Contains(story.Keys, v.canonical) {
			v.story.Keys = append(slices.Clip(story.Keys), v.canonical)
		}
	}
	switch excerpt := strings.TrimSpace(v.story.Text); {
	case page.Text != "":
		v.story.Basis, v.story.Text, v.story.Minutes = news.OnArticle, page.Text, readingMinutes(page.Text)
	case excerpt != "" && excerpt != v.story.Title:
		v.story.Basis = news.OnExcerpt
	default:
		v.story.Basis, v.story.Text = news.OnTitle, ""
	}
	return v
}

// hasOwnPage reports whether the page at a report's link is that report, and
// not a thread or a page that several items share.
func hasOwnPage(story *news.Story, report *news.Report) bool {
	isThread := slices.ContainsFunc(story.Discussions, func(d news.Discussion) bool { return d.URL == report.URL })
	return report.URL != "" && !isThread && report.Key == news.KeyOf(text.CanonicalURL(report.URL))
}

// readingMinutes assumes 230 words a minute, and two Han or kana characters a word.
func readingMinutes(article string) int {
	characters := 0
	for _, c := range article {
		if c > unicode.MaxLatin1 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			characters++
		}
	}
	return max(1, (len(strings.Fields(article))+characters/2+115)/230)
}

// A copyFinder knows, by key, which source each delivered or chosen story came
// from. Some sites give all their pages one canonical address, so a page is a
// copy only of another source's story.
type copyFinder map[news.Key]string

func newCopyFinder(recent []*news.Digest) copyFinder {
	delivered := copyFinder{}
	for _, d := range recent {
		for _, story := range slices.Concat(d.Stories, d.More) {
			for _, key := range story.Keys {
				delivered[key] = story.Source
			}
		}
	}
	return delivered
}

// absorb returns a verdict if the visited page turned out to be a copy. A copy
// of a chosen story joins that story.
func (delivered copyFinder) absorb(v visit, chosen []news.Story) (verdict string) {
	if source, shown := delivered[v.canonical]; shown && source != v.story.Source {
		return "already shown, from " + source
	}
	for i := range chosen {
		first := &chosen[i]
		if first.Source != v.story.Source && slices.ContainsFunc(v.story.Keys, func(k news.Key) bool { return slices.Contains(first.Keys, k) }) {
			first.Also = slices.Concat(first.Also, []news.Report{v.story.Report}, v.story.Also)
			first.Discussions = slices.Concat(first.Discussions, v.story.Discussions)
			first.Keys, first.New = slices.Concat(first.Keys, v.story.Keys), first.New || v.story.New
			return "merged into " + first.Title
		}
	}
	return ""
}

func addComments(ctx context.Context, fetcher *fetch.Fetcher, stories []news.Story) {
	var group sync.WaitGroup
	for i := range stories {
		group.Go(func() {
			for _, discussion := range stories[i].Discussions {
				if stories[i].Comments = fetcher.Comments(ctx, discussion); len(stories[i].Comments) > 0 {
					return
				}
			}
		})
	}
	group.Wait()
}
