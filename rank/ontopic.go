package rank

import "slices"

// A fit is what meaning says of a doc's place in the topic.
type fit uint8

const (
	unmeasured fit = iota
	onTopic
	likely
	doubtful
	offTopic
)

// How far a doc's closeness must get, from that of the everyday headlines
// towards a perfect match. Keywords catch most of what is on a narrow topic,
// so beside them meaning must be surer. Below onTopicMargin, over nine in ten
// of the labelled items with no keyword were off the topic.
const (
	doubtfulMargin = 0.04
	likelyMargin   = 0.09
	onTopicMargin  = 0.13
	besideKeywords = 0.1 // is added to the last two
)

// judgeFit measures docs against everyday headlines, and so needs no threshold
// for each model.
func (p *pool) judgeFit(docs []*doc, closeness, everydayCloseness []float64) {
	usual := slices.Sorted(slices.Values(everydayCloseness))[len(everydayCloseness)/2]
	var extra float64
	if p.query.has(keyword) {
		extra = besideKeywords
	}
	for i, d := range docs {
		switch margin := (closeness[i] - usual) / (1 - usual); {
		case margin > onTopicMargin+extra:
			d.fit = onTopic
		case margin > likelyMargin+extra:
			d.fit = likely
		case margin > doubtfulMargin:
			d.fit = doubtful
		default:
			d.fit = offTopic
		}
	}
}

// showsTopic reports whether a doc is on the topic by its own words or meaning.
func (p *pool) showsTopic(d *doc) bool {
	return d.fit == onTopic || p.hasKeyword(d) || d.fit != offTopic && p.hasInterestWords(d)
}

// hasKeyword overlooks one passing mention in a text that means something else.
func (p *pool) hasKeyword(d *doc) bool {
	var mentions int
	for _, h := range d.hits {
		if p.query.phrases[h.phrase].role == keyword {
			mentions += int(titleWeight*(h.title+h.inURL) + h.body)
		}
	}
	return mentions > 1 || mentions == 1 && d.fit != offTopic
}

// hasInterestWords asks for more than a stray word in the text: one in the
// title, and beside keywords a second one too.
func (p *pool) hasInterestWords(d *doc) bool {
	const (
		inTitle    = 2
		longText   = 200 // words; in a longer text, a word counts for less
		leastAlone = 2
		leastElse  = 3
	)
	var evidence float64
	for _, h := range d.hits {
		switch {
		case p.query.phrases[h.phrase].role != interest:
		case h.title > 0:
			evidence += inTitle
		case h.body > 0:
			evidence += min(longText/d.length, 1)
		}
	}
	return evidence >= leastElse || evidence >= leastAlone && !p.query.has(keyword)
}

// A gate tells which docs are relevant. It gives the reader's own choice of
// sources the benefit of the doubt: only a general source's items must show
// that they are on the topic.
type gate struct {
	*pool
	showing map[string]int // by source: the docs that show the topic, or are likely on it
	// strict says that lacking the words counts against an unmeasured doc.
	strict bool
}

func (p *pool) newGate() gate {
	g := gate{pool: p, showing: map[string]int{}}
	fits := map[fit]int{}
	for _, d := range p.docs {
		fits[d.fit]++
		if p.showsTopic(d) || d.fit == likely {
			g.showing[d.Source]++
		}
	}
	// Prose alone is too weak to go by, as are keywords that match nothing.
	hasKeywords, isMixed := len(p.Profile.Keywords) > 0, 3*(fits[offTopic]+fits[doubtful]) > fits[onTopic]+fits[likely]
	g.strict = isMixed || hasKeywords && len(g.showing) > 0
	if !g.strict && hasKeywords && len(p.open) > 0 {
		p.note("No item matched the profile's keywords or interests, so none was left out as off the topic.")
	}
	return g
}

func (g gate) admits(d *doc) bool {
	const (
		fewestOfGeneral = 6   // a source with fewer items cannot be told to be general
		leastRelated    = 0.1 // the likeness to the best matches that stands in for a keyword
	)
	if g.showsTopic(d) || d.Weight > 1 || d.liking >= likingInText || g.query.has(required) {
		return true
	}
	items, showing := g.sources[d.Source].items, g.showing[d.Source]
	isGeneral := items >= fewestOfGeneral && 3*showing < items
	switch d.fit {
	case offTopic:
		return 2*showing > items
	case likely, doubtful:
		return !isGeneral
	default:
		return !isGeneral || !g.strict || d.related >= leastRelated
	}
}
