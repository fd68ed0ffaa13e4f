package rig

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// A HookLog collects the payloads that clients give to hooks.
type HookLog struct {
	w   *World
	dir string
}

// LogHooks adds a hook for each event that keeps the payload and answers
// nothing. Call it before the client starts.
func (w *World) LogHooks(events ...string) *HookLog {
	w.t.Helper()
	log := &HookLog{w, filepath.Join(w.Root, "payloads")}
	for _, event := range events {
		w.WriteFile(log.file(event), "")
		w.AddHook(event, `payload=$(cat); printf '%s\n' "$payload" >>`+quote(log.file(event)))
	}
	return log
}

func (l *HookLog) file(event string) string { return filepath.Join(l.dir, event+".jsonl") }

// Payloads returns the event's payloads so far, oldest first.
func (l *HookLog) Payloads(event string) []gjson.Result {
	l.w.t.Helper()
	var payloads []gjson.Result
	for line := range strings.Lines(l.w.ReadFile(l.file(event))) {
		if strings.HasSuffix(line, "\n") {
			payloads = append(payloads, gjson.Parse(line))
		}
	}
	return payloads
}

// Wait returns the event's nth payload, counted from 1.
func (l *HookLog) Wait(event string, n int) gjson.Result {
	l.w.t.Helper()
	l.w.Eventually(fmt.Sprintf("%s number %d", event, n), func() bool { return len(l.Payloads(event)) >= n })
	return l.Payloads(event)[n-1]
}
