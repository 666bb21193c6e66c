package standin

import (
	"math/rand/v2"
	"strings"
)

// MadeUpWords returns a source of texts of n words, with the frequencies of
// natural text. Its vocabulary of 50,000 opens with the commonest words given.
func MadeUpWords(random *rand.Rand, commonest string) func(n int) string {
	vocabulary := strings.Fields(commonest)
	syllables := strings.Fields("ba con de er fa ge hi in jo ka la men no or pe ra si ta un ve")
	for len(vocabulary) < 50_000 {
		word := ""
		for range 2 + random.IntN(3) {
			word += syllables[random.IntN(len(syllables))]
		}
		vocabulary = append(vocabulary, word)
	}
	zipf := rand.NewZipf(random, 1.1, 3, uint64(len(vocabulary)-1))
	return func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = vocabulary[zipf.Uint64()]
		}
		return strings.Join(picked, " ")
	}
}
