package deliver

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// split packs the sections into as few parts as fit a service's limits. It
// cuts between stories, and within one only if that story cannot fit alone.
func split(sections []section, fits func([]block) bool) [][]block {
	var parts [][]block
	add := func(blocks []block) {
		if n := len(parts); n > 0 && fits(slices.Concat(parts[n-1], blocks)) {
			parts[n-1] = slices.Concat(parts[n-1], blocks)
		} else if len(blocks) > 0 {
			parts = append(parts, blocks)
		}
	}
	for _, s := range sections {
		if fits(s) {
			add(s)
			continue
		}
		for _, b := range s {
			for _, piece := range pieces(b, fits) {
				add([]block{piece})
			}
		}
	}
	return parts
}

// pieces halves a block until each piece fits. No word is lost; a link is,
// if its address alone is too long.
func pieces(b block, fits func([]block) bool) []block {
	if fits([]block{b}) {
		return []block{b}
	}
	first, second := b, b
	if n := len(b.spans); n > 1 {
		first.spans, second.spans = b.spans[:n/2], b.spans[n/2:]
		return append(pieces(first, fits), pieces(second, fits)...)
	}
	head, tail := b.spans[0], b.spans[0]
	if len(head.url) > len(head.text) {
		first.spans = []span{{text: head.text}}
		return pieces(first, fits)
	}
	cut := len(head.text) / 2
	if space := strings.LastIndexByte(head.text[:cut], ' '); space > cut/2 {
		cut = space + 1
	}
	for !utf8.RuneStart(head.text[cut]) {
		cut--
	}
	head.text, tail.text = head.text[:cut], tail.text[cut:]
	first.spans, second.spans = []span{head}, []span{tail}
	return append(pieces(first, fits), pieces(second, fits)...)
}

// units is the length of s as JavaScript, and so most services, count it.
func units(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}
