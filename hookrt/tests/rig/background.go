package rig

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// Clients returns the session id of each client that is running, in a terminal or not.
func (w *World) Clients() (ids []string) {
	dir := filepath.Join(w.configDir(), "sessions")
	entries, _ := os.ReadDir(dir) // missing before the first start
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // gone after an exit
		client := gjson.ParseBytes(content)
		// A killed client leaves its entry, and a spare one has an entry but no job yet.
		_, alive := findProcess(int(client.Get("pid").Int()))
		if alive && (client.Get("kind").Str != "bg" || client.Get("jobId").Exists()) {
			ids = append(ids, client.Get("sessionId").Str)
		}
	}
	return ids
}

// Retire has the supervisor stop a background session as it does after an hour
// of idleness, by dating the session's record back. The supervisor looks once a
// minute, so [World.Patience] has to be longer than that.
func (w *World) Retire(id string) {
	w.t.Helper()
	record := filepath.Join(w.configDir(), "jobs", id[:8], "state.json")
	past := time.Now().Add(-2 * time.Hour).UTC().Format("2006-01-02T15:04:05.000Z")
	w.Eventually("the supervisor to stop the idle session", func() bool {
		if !slices.Contains(w.Clients(), id) {
			return true
		}
		// The client updates the record for a while after its turn.
		for _, field := range []string{"createdAt", "updatedAt"} {
			if gjson.Get(w.ReadFile(record), field).Str != past {
				w.setJSON(record, field, past)
			}
		}
		return false
	})
}
