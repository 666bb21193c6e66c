package synthesize

import (
	"encoding/json"
	"fmt"
	"strings"
)

// longestBoundText is where a server that enforces the schema ends a text.
const longestBoundText = 300

// schema describes the reply. For a hosted model it keeps to what every
// provider's strict mode takes. llama.cpp and Ollama enforce more, and small
// models need that: left free, they cite [1] for everything and never stop.
func (w *writer) schema(t task, batch []*draft) json.RawMessage {
	const (
		anySources = `{"type":"array","items":{"type":"integer"},"description":"The numbers of the source sentences that this rests on."}`
		ownSources = `{"type":"array","items":{"type":"integer","minimum":%d,"maximum":%d},"minItems":1,"maxItems":3}`
	)
	// A model fills in keys in order, so it names its sources and then writes from them.
	sentences := func(from, to, most int) string {
		fields := []string{"sources", anySources, "text", `{"type":"string","description":"One sentence."}`}
		if w.bound {
			fields[1], fields[3] = fmt.Sprintf(ownSources, from, to), fmt.Sprintf(`{"type":"string","maxLength":%d}`, longestBoundText)
		}
		if t.Chooses {
			fields = fields[:2]
		}
		if w.bound {
			return fmt.Sprintf(`{"type":"array","items":%s,"minItems":%d,"maxItems":%d}`, objectOf(fields...), (most+1)/2, most)
		}
		return arrayOf(fields...)
	}
	story := func(number, sentences string) []string {
		if t.Themes {
			return []string{"story", number, "theme", `{"type":"string","description":"A short heading that related stories share."}`, "sentences", sentences}
		}
		return []string{"story", number, "sentences", sentences}
	}

	reply := []string{"stories", arrayOf(story(`{"type":"integer","description":"The story's number."}`, sentences(0, 0, 0))...)}
	last := 0
	if w.bound {
		var each []string
		for i, d := range batch {
			n := len(d.offered)
			each = append(each, objectOf(story(fmt.Sprintf(`{"const":%d}`, i+1), sentences(last+1, last+n, min(n, w.sentences)))...))
			last += n
		}
		reply[1] = `{"type":"array","prefixItems":[` + strings.Join(each, ",") + `]}`
	}
	if t.Overview {
		reply = append(reply, "overview", sentences(1, last, overviewSentences))
	}
	return json.RawMessage(objectOf(reply...))
}

// objectOf returns the schema of an object, given each key and its schema.
func objectOf(pairs ...string) string {
	var keys, properties []string
	for i := 0; i < len(pairs); i += 2 {
		key := `"` + pairs[i] + `"`
		keys, properties = append(keys, key), append(properties, key+":"+pairs[i+1])
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(keys, ","))
}

func arrayOf(pairs ...string) string { return `{"type":"array","items":` + objectOf(pairs...) + `}` }
