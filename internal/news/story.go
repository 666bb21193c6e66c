package news

// LinkState is what checking a link showed.
type LinkState string

// A link is dead only when its site says so. A dead link is never shown.
const (
	LinkUnchecked   LinkState = "unchecked"
	LinkOK          LinkState = "ok"
	LinkUnconfirmed LinkState = "unconfirmed"
	LinkDead        LinkState = "dead"
)

// Basis is how much of a story's text was at hand.
type Basis string

// A story known only by its title gets no summary.
const (
	OnArticle Basis = "article"
	OnExcerpt Basis = "excerpt"
	OnTitle   Basis = "title"
)

// A Report is one outlet's account of a story. Code copies all of it from
// fetched data.
type Report struct {
	Title  string `json:"title"`
	URL    string `json:"url"` // may be empty; obsidian:// for a note
	Source string `json:"source"`
	Dates
	Link   LinkState `json:"link"`
	Origin Origin    `json:"origin"`

	Key        Key    `json:"-"`
	SourceHost string `json:"-"`
	Text       string `json:"-"` // what a summary may rest on
}

// ReportOf returns an item as a report whose link is not yet checked.
func ReportOf(it *Item) Report {
	return Report{
		Title: it.Title, URL: it.URL, Source: it.Source, Dates: it.Dates, Link: LinkUnchecked,
		Origin: it.Origin, Key: it.Key, SourceHost: it.SourceHost, Text: it.Text,
	}
}

// A Story is one entry of a digest: the leading report of an event, the other
// reports of it, and what is said about it.
type Story struct {
	Report
	Basis     Basis      `json:"basis"`
	Sentences []Sentence `json:"sentences"`
	Also      []Report   `json:"also"`

	Part    string `json:"part,omitempty"`    // a heading that code chose, such as "New clips"
	Theme   string `json:"theme,omitempty"`   // a heading below Part; if a model wrote it, it was checked
	Why     string `json:"why,omitempty"`     // why it was chosen, in a few words
	Minutes int    `json:"minutes,omitempty"` // reading time, when the article was read

	Discussions []Discussion `json:"discussions,omitempty"`
	Comments    []Comment    `json:"comments,omitempty"`
	Follows     *Earlier     `json:"follows,omitempty"`

	Score float64 `json:"score"`
	Keys  []Key   `json:"keys,omitempty"` // of every item in it; storing the digest reserves them
	New   bool    `json:"-"`              // holds an item first seen in this run
}

// SentenceKind says whose words a sentence is.
type SentenceKind string

// The kinds never look alike to the reader.
const (
	Written SentenceKind = "written" // the model's words, checked against Evidence
	Quote   SentenceKind = "quote"   // the source's words
	Idea    SentenceKind = "idea"    // the model's own suggestion, in a writing job only
)

// A Sentence is one sentence of a summary, with the source sentences it rests on.
type Sentence struct {
	Text     string       `json:"text"`
	Kind     SentenceKind `json:"kind"`
	Evidence []string     `json:"evidence"`
}

// A Comment is quoted from a discussion. It never goes to a model.
type Comment struct {
	Site   string `json:"site"`
	Author string `json:"author"`
	Text   string `json:"text"`
}

// Earlier points to the entry of a past digest that a story develops.
type Earlier struct {
	Title string `json:"title"`
	URL   string `json:"url"`
	Showing
}
