package opml

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, content string) ([]Feed, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "feeds.opml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestReadTakesWhatReadersWrite(t *testing.T) {
	got, err := read(t, `<?xml version="1.0" encoding="ISO-8859-1"?><OPML><body><outline text="Folder">
		<outline text="Caf`+"\xe9"+` &amp; tea & more" xmlUrl=" https://a.example/?a=1&copy=2&amp;b=3 "/>
		<!-- <outline xmlUrl="https://commented.example/"/> -->
		<outline title='~Mine&#39;s' description="by <a href="https://x.example" title="no">us</a>" XMLURL = 'https://b.example/'></outline>
		<outline type="link" text="A page" url="https://page.example/"/>
		<outline type="rss" text="Old" url="https://c.example/"/></outline></body></OPML>`)
	want := []Feed{{"Café & tea & more", "https://a.example/?a=1&copy=2&b=3"}, {"Mine's", "https://b.example/"}, {"Old", "https://c.example/"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	for content, want := range map[string]string{
		`<rss></rss>`: "not an OPML file",
		`<opml><body><outline xmlUrl="https://a.example/"/>`: "cut short",
		"<opml><outline text='\xe9'/></opml>":                "not UTF-8",
		strings.Repeat(" ", maxSize+1):                       "over the limit",
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	feeds := []Feed{{`<outline xmlUrl="x"> & 'q' <!--`, "https://a.example/?a=1&amp;b"}, {"日本語 -->", "https://b.example/"}}
	var out bytes.Buffer
	if err := Write(&out, []Folder{{"One", feeds}}); err != nil {
		t.Fatal(err)
	}
	if got, err := read(t, out.String()); err != nil || !slices.Equal(got, feeds) {
		t.Errorf("got %q (%v) from\n%s", got, err, &out)
	}
}
