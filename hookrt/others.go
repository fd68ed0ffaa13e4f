package hookrt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/transcript"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/words"
)

const (
	// bellLinks is the matcher of a FileChanged entry in hooks.json, so the client always watches it.
	bellLinks = place.Folder + "/doorbells"
	// inboxPatience is how long a posted wake has to show in the transcript. The inbox gives no sign when it holds or refuses one.
	inboxPatience = 3 * time.Second
)

// fitAnswer adapts an answer to other tools' hooks. It comes after the commit, with no lock held.
func (r *Runtime) fitAnswer(h policy.Hook, payload string, res *Result) {
	others := func(event policy.HookName) bool {
		return len(sourcesOf(h).OtherHooks(h.From.ConfigDir, string(event))) > 0
	}
	switch a := &res.Answer; {
	case h.Wake:
		// Every Stop after a hook's wake has stop_hook_active, at which many hooks skip themselves. The first
		// after a message has not. The model takes a message for a peer's, so only the reminder goes that way.
		if words.IsReminder(a.Say) && !h.From.Headless && others(policy.Stop) && wakeByInbox(h, a.Say, res.Session.Seen.Meter.Cursor) {
			a.Say = ""
		}
	case h.From.PluginDir != "":
		// The client does not watch a plugin's matchers.
	case h.Name == policy.FileChanged:
		if filepath.Base(gjson.Get(payload, "file_path").Str) != h.SessionID || others(policy.FileChanged) {
			r.linkBell(h)
		}
	case h.Name == policy.SessionStart && h.Reason == "compact":
		// To name the doorbell again would drop the other hook's paths.
		a.Watch = a.Watch && (!others(policy.FileChanged) || !r.linkBell(h))
	}
}

func sourcesOf(h policy.Hook) client.Sources {
	return client.Read(client.Files(client.ManagedDir(), h.From.ConfigDir, h.Project))
}

// linkBell keeps the doorbell watched when another hook's watchPaths replace the list that it is in. The client
// renews its watch once all hooks have answered, and then finds the link. It looks in the current folder, or
// still in the project if it has entered a worktree.
func (r *Runtime) linkBell(h policy.Hook) (linked bool) {
	bell := r.Store.Bell(h.SessionID)
	add := func(root *os.Root) error {
		if err := makeFolder(root); err != nil {
			return err
		}
		_ = root.Mkdir(bellLinks, 0o700)
		links, _ := fs.Glob(root.FS(), bellLinks+"/*")
		for _, link := range links {
			if target, _ := root.Readlink(link); filepath.Dir(target) == filepath.Dir(bell) {
				if _, err := os.Stat(target); errors.Is(err, fs.ErrNotExist) {
					_ = root.Remove(link)
				}
			}
		}
		if err := root.Symlink(bell, bellLinks+"/"+h.SessionID); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	}
	return errors.Join(within(h.Cwd, add), within(h.Project, add)) == nil
}

// wakeByInbox sends a reminder as a message to the hook's own session, and reports whether the client then queues a prompt.
func wakeByInbox(h policy.Hook, reminder string, from record.Cursor) (queued bool) {
	if inbound := sourcesOf(h).Settings().Inbound; inbound == "hold" || inbound == "refuse" || client.Post(os.Getenv, reminder) != nil {
		return false
	}
	for start := time.Now(); !queued && time.Since(start) < inboxPatience; {
		time.Sleep(50 * time.Millisecond)
		transcript.Read(h.Transcript, &from, func(r record.Record) { queued = queued || r.Kind == record.Queued })
	}
	return queued
}
