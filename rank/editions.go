package rank

import (
	"slices"
	"strings"
)

// editions tells apart headlines that name different things of a kind, such as
// two versions or two issues. Their texts can be all but equal.
type editions struct {
	vocabulary *vocabulary
	headlines  map[*doc][]slot
}

func newEditions(v *vocabulary) *editions { return &editions{v, map[*doc][]slot{}} }

// differ reports whether the two docs' headlines name different editions.
func (e *editions) differ(a, b *doc) bool {
	if a.headline == b.headline {
		return a.titleTerms < fewestHeadlineTerms // two projects can each have a "v2.0"
	}
	x, y := e.slotsOf(a), e.slotsOf(b)
	onlyX, onlyY := without(x, y), without(y, x)
	return stagesDiffer(x, y) || numbersDiffer(onlyX, onlyY, countEditions) || fillOneTemplate(x, y, onlyX, onlyY)
}

// figuresDiffer reports whether the headlines give two values for one figure,
// as those of a rising toll do.
func (e *editions) figuresDiffer(a, b *doc) bool {
	x, y := e.slotsOf(a), e.slotsOf(b)
	return numbersDiffer(without(x, y), without(y, x), followOneWord)
}

func (e *editions) slotsOf(d *doc) []slot {
	if e.headlines[d] == nil {
		e.headlines[d] = e.vocabulary.slotsOf(d)
	}
	return e.headlines[d]
}

// stagesDiffer tells "TypeScript 6.0 Beta" from "TypeScript 6.0" and its RC.
func stagesDiffer(x, y []slot) bool {
	sameNumber := slices.ContainsFunc(x, func(s slot) bool { return s.number && holdsTerm(y, s.term) })
	return sameNumber && stageOf(x) != stageOf(y)
}

// stageOf returns the stage that stands beside a number, if any does.
func stageOf(slots []slot) string {
	for i, s := range slots {
		nearby := slots[max(i-2, 0):min(i+3, len(slots))]
		if s.stage && slices.ContainsFunc(nearby, func(s slot) bool { return s.number }) {
			return strings.Replace(strings.TrimRight(s.term, "0123456789"), "candid", "rc", 1)
		}
	}
	return ""
}

// numbersDiffer reports whether a number of each headline has the same role.
func numbersDiffer(onlyX, onlyY []slot, sameRole func(s, t slot) bool) bool {
	for _, s := range onlyX {
		for _, t := range onlyY {
			if s.number && t.number && sameRole(s, t) {
				return true
			}
		}
	}
	return false
}

func followOneWord(s, t slot) bool { return s.previous == t.previous && s.previous != "" }

func countEditions(s, t slot) bool {
	return s.version && t.version || s.labelled && t.labelled && followOneWord(s, t)
}

// fillOneTemplate reports whether the headlines are equal but for names or
// numbers, as "Security update for Firefox" and "Security update for Chrome" are.
func fillOneTemplate(x, y, onlyX, onlyY []slot) bool {
	if shared := len(x) - len(onlyX); len(onlyX) == 0 || len(onlyY) == 0 || shared < max(len(onlyX), len(onlyY)) {
		return false
	}
	isOrdinary := func(s slot) bool { return !s.number && !s.name }
	if slices.ContainsFunc(onlyX, isOrdinary) || slices.ContainsFunc(onlyY, isOrdinary) {
		return false
	}
	return slices.Equal(template(x, onlyX), template(y, onlyY))
}

// template is a headline with a blank for each run of its own words.
func template(all, own []slot) []string {
	words := make([]string, len(all))
	for i, s := range all {
		if !holdsTerm(own, s.term) {
			words[i] = s.term
		}
	}
	return slices.Compact(words)
}
