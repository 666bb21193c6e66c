package fetch

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"report/internal/news"
	"report/internal/text"
)

const (
	maxPageElements = 50_000  // readability's time grows faster than a page does
	maxArticle      = 200_000 // bytes

	// In bytes. Less than the first is a caption or a notice. More than the
	// second is an article, even if it mentions subscribing or cookies.
	shortestArticle = 140
	longestTeaser   = 3000
)

type wallPatterns struct{ notFound, botWall, paywall, notice, notFree *regexp.Regexp }

var walls = sync.OnceValue(func() wallPatterns {
	return wallPatterns{
		// These two match one whole part of a page's title.
		notFound: regexp.MustCompile(`^(oops|sorry)?\W*(error )?(404( error)?|410 gone|(404\W*)?(error\W*)?((this|that|the) )?((page|file|article|post|content|story) )?(not found|(can.?t|cannot|could not) be found|does(n.t| not) exist|no longer (exists|available))|seite nicht gefunden|page (introuvable|non trouvée)|página no encontrada|página não encontrada|pagina non trovata|страница не найдена|页面不存在|ページが見つかりません)\W*(404\W*)?$`),
		botWall:  regexp.MustCompile(`^(just a moment|one moment, please|attention required|access (to this page has been )?denied|(40[13] )?forbidden|are you a (robot|human)|(human|bot|security) (verification|check)|verify(ing)? (that )?you are (a )?human|checking your browser|making sure you.re not a bot|pardon our interruption|client challenge|captcha|request (rejected|blocked)|too many requests|(50\d )?(internal server error|bad gateway|service (temporarily )?unavailable)|(server |application )?error|something went wrong|(down for|under) maintenance|before you continue.*|(sign|log) ?in)\W*$`),
		paywall: regexp.MustCompile(`(subscribe|subscription|sign in|log ?in|register|sign up|account|member|trial)[^.\n]{0,50} to (continue reading|keep reading|read (on|the (full|rest|whole|entire)|this (article|story|post))|unlock)|subscribe to (continue|read)|to (continue|keep) reading[^.\n]{0,50}(subscri|sign in|log ?in|regist)` +
			`|(this|the full) (article|post|story|content) is (\w+ ){0,3}(for|to) (\w+ ){0,2}(subscribers|members)|subscribers?[- ]only (article|content|story)|member-only story|reached your (\w+ ){0,3}limit|(all|last|out) (of )?your free (articles|stories)` +
			`|réservée? aux abonnés|nur für abonnenten|weiterlesen mit|exclusivo para (suscriptores|assinantes)|riservato agli abbonati`),
		notice: regexp.MustCompile(`(we|partners|(web)?site|this service) (\w+ )?uses? cookies|accept (all )?cookies|we (value|care about|respect) your privacy|store and/or access information|(cookie|consent|privacy) (settings|preferences|choices)|verwenden cookies|utilis\w+ des cookies|utilizamos cookies` +
			`|(enable|turn on) (javascript|js|cookies)|javascript is (disabled|required|not available)|disable (your|any) ad ?blocker|verify(ing)? (that )?you are (a )?human|not a robot|unusual (traffic|activity) from|not available in your (country|region)` +
			`|page (that )?you('re| are| were)? (looking for|requested)|something went wrong|try again later|temporarily unavailable|already a subscriber|domain (is|may be) for sale`),
		notFree: regexp.MustCompile(`(?i)"isAccessibleForFree"\s*:\s*"?false`),
	}
})

// A webPage is a parsed HTML page.
type webPage struct {
	url            *url.URL
	source         string
	root           *html.Node
	title, heading string
	links          []*html.Node // <link> and <a>
}

func parseWebPage(body []byte, contentType string, address *url.URL) *webPage {
	page := &webPage{url: address, source: toUTF8(body, contentType), root: &html.Node{Type: html.DocumentNode}}
	if strings.Count(page.source, "<") > 4*maxPageElements {
		return page
	}
	if root, err := html.Parse(strings.NewReader(page.source)); err == nil { // it refuses deep nesting
		page.root = root
	}
	for node := range page.root.Descendants() {
		switch {
		case node.DataAtom == atom.Title && page.title == "" && node.FirstChild != nil && node.Namespace == "":
			page.title = text.Clean(node.FirstChild.Data)
		case node.DataAtom == atom.H1 && page.heading == "" && node.FirstChild != nil && node.FirstChild.Type == html.TextNode:
			page.heading = text.Clean(node.FirstChild.Data)
		case node.DataAtom == atom.Link || node.DataAtom == atom.A:
			page.links = append(page.links, node)
		}
	}
	return page
}

func attribute(node *html.Node, name string) string {
	if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return strings.TrimSpace(node.Attr[at].Val)
	}
	return ""
}

var titleSeparator = regexp.MustCompile(` [-|–—·•»] |: `)

// state judges a page that came with status 200 by its title and first heading. An article may
// itself be called "404 Not Found", so the feed's headline is asked first.
func (p *webPage) state(headline string) news.LinkState {
	for _, part := range append(titleSeparator.Split(strings.ToLower(p.title), 4), strings.ToLower(p.heading)) {
		switch {
		case strings.Contains(strings.ToLower(headline), part):
		case walls().notFound.MatchString(part):
			return news.LinkDead
		case walls().botWall.MatchString(part):
			return news.LinkUnconfirmed
		}
	}
	return news.LinkOK
}

// ownAddress returns the page's canonical address, or nil. Many sites wrongly
// name their home page or a section, which would merge unrelated stories.
func (p *webPage) ownAddress(asked *url.URL) *url.URL {
	own := p.url
	for _, link := range p.links {
		if link.DataAtom == atom.Link && strings.EqualFold(attribute(link, "rel"), "canonical") {
			if named, err := p.url.Parse(attribute(link, "href")); err == nil && isWeb(named) {
				own = named
			}
			break
		}
	}
	below, inside := strings.CutPrefix(strings.TrimSuffix(asked.Path, "/"), strings.TrimSuffix(own.Path, "/")+"/")
	lostID := own.Path == asked.Path && articleQuery.MatchString(asked.RawQuery) && own.RawQuery == ""
	if isHome(own) || (inside && below != "amp") || lostID {
		return nil
	}
	return own
}

// clutterClass marks what readability keeps, but would be quoted as if the
// article had said it.
var clutterClass = regexp.MustCompile(`(^| )((wp|image|img|photo|media)[-_]+)?(caption|credit)([-_]+text)?( |$)|related[-_]?(posts|articles|stories)`)

// article returns the page's main text, or "" if a wall stands in its place.
func (p *webPage) article() string {
	parser := readability.NewParser()
	parser.MaxElemsToParse, parser.KeepClasses = maxPageElements, true
	found, err := parser.ParseAndMutate(p.root, p.url)
	if err != nil || found.Node == nil {
		return ""
	}
	for _, node := range slices.Collect(found.Node.Descendants()) {
		if clutterClass.MatchString(attribute(node, "class")) {
			node.Parent.RemoveChild(node)
		}
	}
	var markup strings.Builder
	_ = found.RenderHTML(&markup) // fails only if the writer does
	article := opening(text.OpeningOfHTML(markup.String(), maxArticle), maxArticle)
	if len(article) < shortestArticle || p.isWall(article) {
		return ""
	}
	return article
}

func (p *webPage) isWall(article string) bool {
	lower := strings.ToLower(strings.ReplaceAll(article, "’", "'"))
	if len(lower) > longestTeaser {
		// A consent page can be long, but says one thing from its first line on.
		consent := walls().notice.MatchString(lower[:300]) && strings.Count(lower, "cookie")+strings.Count(lower, "consent") > len(lower)/400
		return consent || walls().paywall.MatchString(lower[len(lower)-300:])
	}
	// Readability often drops the box that asks for money, so look at all the page.
	return walls().notice.MatchString(lower) || walls().paywall.MatchString(strings.ToLower(text.OpeningOfHTML(p.source, 50_000))) ||
		(strings.Contains(p.source, "isAccessibleForFree") && walls().notFree.MatchString(p.source))
}

// Article returns the text that Visit would take from a saved page.
func Article(page []byte) string {
	return parseWebPage(page, "text/html", &url.URL{Scheme: "https", Host: "example.org"}).article()
}
