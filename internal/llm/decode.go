package llm

import (
	"encoding/json"
	"slices"
	"strings"
)

// Decode finds the last JSON object in a model's reply that has the given key,
// and reports whether there is one. The object may stand in a code fence or
// after reasoning. If it breaks off, the objects inside it that are complete
// are kept. A value of the wrong type is left out of v.
func Decode(reply, key string, v any) bool {
	if _, answer, thought := strings.Cut(reply, "</think>"); thought && strings.Contains(answer, "{") {
		reply = answer
	}
	var found []byte
	for {
		start := strings.IndexByte(reply, '{')
		if start < 0 {
			break
		}
		object, read := leadingObject(reply[start:])
		var fields map[string]json.RawMessage
		if json.Unmarshal(object, &fields) == nil && fields[key] != nil {
			found = object
		}
		reply = reply[start+max(read, 1):]
	}
	_ = json.Unmarshal(found, v) // it goes on after a wrong type
	return found != nil
}

// deepestReply is far more nesting than any schema here has.
const deepestReply = 32

// leadingObject returns the object at the start of s, and how far it read. A
// broken object is cut after the last whole object in it, and closed.
func leadingObject(s string) (object []byte, read int) {
	decoder := json.NewDecoder(strings.NewReader(s))
	var open, openAtCut []byte // closing brackets, outermost first
	cut := 0
	for len(open) < deepestReply {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		read = int(decoder.InputOffset())
		switch token {
		case json.Delim('{'):
			open = append(open, '}')
		case json.Delim('['):
			open = append(open, ']')
		case json.Delim(']'):
			open = open[:len(open)-1]
		case json.Delim('}'):
			open = open[:len(open)-1]
			cut, openAtCut = read, slices.Clone(open)
		}
		if len(open) == 0 {
			break
		}
	}
	slices.Reverse(openAtCut)
	return append([]byte(s[:cut]), openAtCut...), read
}
