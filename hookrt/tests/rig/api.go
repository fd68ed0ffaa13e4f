package rig

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// An API is a Messages API on loopback whose answers come from a [Script].
type API struct {
	URL string

	w       *World
	server  *httptest.Server
	closing chan struct{}
	turn    sync.Mutex // held while the script runs

	mu       sync.Mutex
	script   Script
	requests []Request
	side     int
}

// NewAPI starts another API, for a session that needs a script and a count of its own.
func (w *World) NewAPI(script Script) *API {
	a := &API{w: w, script: script, closing: make(chan struct{})}
	a.server = httptest.NewServer(http.HandlerFunc(a.serve))
	a.URL = a.server.URL
	w.mu.Lock()
	defer w.mu.Unlock()
	w.apis = append(w.apis, a)
	return a
}

// Script replaces the script. It returns the index of the first request that the new one answers.
func (a *API) Script(script Script) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.script = script
	return len(a.requests)
}

// Requests returns the agent loop's requests so far. One that is listed has its script already.
func (a *API) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clip(a.requests)
}

// Count is the number of those requests, and so the index of the next.
func (a *API) Count() int { return len(a.Requests()) }

// SideCount is the number of other requests to the model, such as for a title.
func (a *API) SideCount() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.side
}

// Heard returns the requests in which text is new.
func (a *API) Heard(text string) []Request {
	return slices.DeleteFunc(slices.Clone(a.Requests()), func(r Request) bool { return !r.Has(text) })
}

// WaitFor returns the first request from index since on that matches.
func (a *API) WaitFor(since int, what string, match func(Request) bool) Request {
	a.w.t.Helper()
	next := since
	a.w.Eventually(what, func() bool {
		for requests := a.Requests(); next < len(requests); next++ {
			if match(requests[next]) {
				return true
			}
		}
		return false
	})
	return a.Requests()[next]
}

// WaitText returns the first request from index since on in which text is new.
func (a *API) WaitText(since int, text string) Request {
	a.w.t.Helper()
	return a.WaitFor(since, fmt.Sprintf("a request from #%d on with %q", since, text),
		func(r Request) bool { return r.Has(text) })
}

// WaitCount waits until there are n requests, and returns the nth.
func (a *API) WaitCount(n int) Request {
	a.w.t.Helper()
	return a.WaitFor(n-1, fmt.Sprintf("%d requests", n), func(Request) bool { return true })
}

func (a *API) serve(out http.ResponseWriter, in *http.Request) {
	at := time.Now()
	switch {
	case in.URL.Host != "":
		http.Error(out, "the rig allows loopback only", http.StatusForbidden)
	case in.URL.Path == "/v1/messages/count_tokens":
		writeJSON(out, http.StatusOK, usage{Input: 100})
	case in.URL.Path == "/v1/messages":
		a.serveMessage(at, out, in)
	default:
		http.NotFound(out, in)
	}
}

func (a *API) serveMessage(at time.Time, out http.ResponseWriter, in *http.Request) {
	raw, err := io.ReadAll(in.Body)
	if err != nil {
		return // the client hung up
	}
	body := gjson.ParseBytes(raw)
	reply := Say("Scripted session").Using(100)
	if fromAgent(in.Header, body) {
		reply = a.ask(parseRequest(at, in.Header, body))
	} else {
		a.mu.Lock()
		a.side++
		a.mu.Unlock()
	}
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-in.Context().Done():
			return
		case <-a.closing:
			return
		}
	}
	writeReply(out, reply, body.Get("model").Str, body.Get("stream").Bool())
}

func (a *API) ask(r Request) Reply {
	a.turn.Lock()
	defer a.turn.Unlock()

	a.mu.Lock()
	r.Index = len(a.requests)
	a.requests = append(a.requests, r)
	script := a.script
	a.mu.Unlock()

	reply := script(r)
	if r.Compacting && len(reply.Tools) > 0 {
		return summary.After(reply.Hold)
	}
	return reply
}

func (a *API) close() {
	close(a.closing)
	a.server.Close()
}
