package standin

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
	"unicode/utf16"
)

// A Fault is what becomes of one write to a Destination: an HTTP status that
// refuses it, or one of the two ways to lose the connection.
type Fault int

// The lost connections.
const (
	DropBefore Fault = -1 // the write is not made
	DropAfter  Fault = -2 // the write is made, but never confirmed
)

// A Destination is what the stand-ins for chats and document services share.
// Serve it with httptest, or in memory through Client.
type Destination struct {
	Faults  map[int]Fault // by the write's number, from 1
	Writes  int
	TooFast int // calls refused for breaking the rate limit

	sync.Mutex
	mux    http.ServeMux
	recent []time.Time
}

type object = map[string]any

// A route answers with a status and a value to send as JSON.
type route func(r *http.Request, body []byte) (int, any)

func (d *Destination) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.Lock()
	defer d.Unlock()
	d.mux.ServeHTTP(w, r)
}

// Client reaches the stand-in with no socket, so it works on synctest's clock.
func (d *Destination) Client() *http.Client { return &http.Client{Transport: inMemory{d}} }

type inMemory struct{ http.Handler }

func (m inMemory) RoundTrip(r *http.Request) (response *http.Response, err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // a panic's value
			err = io.ErrUnexpectedEOF
		} else if cause != nil {
			panic(cause)
		}
	}()
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	recorder := httptest.NewRecorder()
	m.ServeHTTP(recorder, r.Clone(r.Context()))
	return recorder.Result(), nil
}

func (d *Destination) read(pattern string, answer route) {
	d.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		status, reply := answer(r, body)
		if status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "7")
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	})
}

func (d *Destination) write(pattern string, answer route) {
	d.read(pattern, func(r *http.Request, body []byte) (int, any) {
		d.Writes++
		switch fault := d.Faults[d.Writes]; fault {
		case 0:
			return answer(r, body)
		case DropAfter:
			answer(r, body)
			fallthrough
		case DropBefore:
			panic(http.ErrAbortHandler)
		default:
			return int(fault), object{}
		}
	})
}

// tooFast reports whether this call is one more than the service takes in a second.
func (d *Destination) tooFast(perSecond int) bool {
	if n := len(d.recent); n >= perSecond && time.Since(d.recent[n-perSecond]) < time.Second {
		d.TooFast++
		return true
	}
	d.recent = append(d.recent, time.Now())
	return false
}

func utf16Length(s string) int { return len(utf16.Encode([]rune(s))) }
