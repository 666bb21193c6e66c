package text_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"report/internal/text"
)

func expectEach(t *testing.T, convert func(string) string, cases map[string]string) {
	t.Helper()
	for given, want := range cases {
		if got := convert(given); got != want {
			t.Errorf("%q\n got %q\nwant %q", given, got, want)
		}
	}
}

func TestClean(t *testing.T) {
	expectEach(t, text.Clean, map[string]string{
		"  two\r\n lines\t here ":       "two lines here",
		"red\x1b[31m bell\a\u009b":      "red[31m bell",
		"invoice\u202efdp.exe\u2066":    "invoicefdp.exe",
		"\ufeffsoft\u00adware\u00a0now": "software now",
		"bad\xff byte":                  "bad byte",
		"seen\U000e0068\U000e0069":      "seen",
		"👩\u200d🔬 می\u200cرود":          "👩\u200d🔬 می\u200cرود",
	})
	expectEach(t, text.CleanLines, map[string]string{"\n one \r\n\n two\u2028three\n": "one\ntwo\nthree"})
}

func TestCleanTextIsSafeAndStaysSo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		clean := text.Clean(rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")))
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, unicode.IsControl) || text.Clean(clean) != clean {
			t.Fatalf("%q", clean)
		}
		limit := rapid.IntRange(0, 20).Draw(t, "limit")
		if short := text.Shorten(clean, limit); utf8.RuneCountInString(short) > limit || !utf8.ValidString(short) {
			t.Fatalf("%q is over %d", short, limit)
		}
	})
}

func TestShorten(t *testing.T) {
	expectEach(t, func(s string) string { return text.Shorten(s, 12) }, map[string]string{
		"twelve runes":        "twelve runes",
		"one two, three four": "one two…",
		"one two six seven":   "one two six…",
		"日本語の見出しは空白なしで長く続きます": "日本語の見出しは空白な…",
	})
}

func TestFromHTML(t *testing.T) {
	expectEach(t, text.FromHTML, map[string]string{
		"<p>One\n<b>bo</b>ld.</p><p>Two<br>three</p>":                                                   "One bold.\nTwo\nthree",
		"<style>p{}</style><script>a<b</script>kept<!-- note -->":                                       "kept",
		"<ul><li>a<li>b</ul><table><tr><td>c<td>d</table>":                                              "a\nb\nc d",
		"10<sup>26</sup>, 10<sup>−3</sup>, 20 m<sup>3</sup>":                                            "10^26, 10^−3, 20 m^3",
		"2<sup><i>n</i>+1</sup> on the 1<sup>st</sup>, 2<sup>n</sup>, Acme<sup>®</sup>":                 "2^(n+1) on the 1st, 2^n, Acme®",
		`In 2020<sup><a href="#n">1</a></sup> it fell.<sup>2</sup> Why<a href="#n"><sup>[3]</sup></a>?`: "In 2020 it fell. Why?",
		`<a href="/">10<sup>6</sup> users</a>`:                                                          "10^6 users",
		"Of these, <sup>235</sup>U splits":                                                              "Of these, 235U splits",
		"Sale <sup>while stocks last<p>Next":                                                            "Sale while stocks last\nNext",
		"It costs <del>$20</del> $10":                                                                   "It costs $10",
		"<pre>x := 1\ny := 2</pre>after\nit":                                                            "x := 1\ny := 2\nafter it",
		"AT&amp;T &lt;b&gt; &#8217; 1 < 2":                                                              "AT&T <b> ’ 1 < 2",
		`<iframe src="x"/>after<figcaption>A cat.</figcaption> it`:                                      "after it",
	})
}

func TestCanonicalURL(t *testing.T) {
	expectEach(t, text.CanonicalURL, map[string]string{
		"HTTP://me:pw@WWW.Example.org:80/Post/?utm_source=x&b=2&fbclid=y&a=1#top": "https://example.org/Post?a=1&b=2",
		"https://example.org/caf%c3%a9/index.html?source=rss-1":                   "https://example.org/caf%C3%A9",
		"https://example.org/?p=12&source=kernel":                                 "https://example.org?p=12&source=kernel",
		"https://example.org:8443/#/post/1":                                       "https://example.org:8443#/post/1",
		"https://youtu.be/abc?t=3":                                                "https://youtube.com/watch?v=abc",
		"https://www.google.com/url?rct=j&url=https://example.org/a&ct=ga":        "https://example.org/a",
		"obsidian://open?file=a":                                                  "obsidian://open?file=a",
	})
}
