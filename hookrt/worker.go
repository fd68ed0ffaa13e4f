package hookrt

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/worktree"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/policy/words"
	"github.com/hookmgr/hookmgr/statefile"
)

const (
	// workersHandover is out of the commits, and of the project's own notes.
	workersHandover = place.Folder + "/handover.md"
	// settingsFile, among a shift's files, is what its clients get by --settings. Each worker has a copy that fits its worktree.
	settingsFile = "settings.json"
	// exitLimit is how long a stopped client has to exit.
	exitLimit = 15 * time.Second
	// billingLag is over the time from a turn's end to its status line.
	billingLag = 500 * time.Millisecond
	// lateArrival is how long a launch that a killed process may have made is waited for.
	lateArrival = 5 * time.Second
)

// workFolder is where a task's worker starts: the same folder of its worktree as the operator was in.
func workFolder(s *shift.Shift, t *shift.Task) string { return filepath.Join(s.Tree(t), s.Folder) }

func workersSettings(t *shift.Task) string { return t.Key + "-" + settingsFile }

func (r *Runtime) launchWorker(s *shift.Shift, t *shift.Task, inputs shift.Inputs, again bool) error {
	journal, dir := t.Attempt.Journal, workFolder(s, t)
	if again && r.writerOf(journal) != nil && r.awaitClient(journal, lateArrival) != nil {
		return nil
	}
	var handover string
	if text, _ := statefile.GetFile[string](r.Store, s.ID, handoverFile(t)); text != "" {
		handover = workersHandover
		if err := within(dir, func(root *os.Root) error {
			return errors.Join(makeFolder(root), writeText(root, handover, os.O_TRUNC, 0o600, text))
		}); err != nil {
			return err
		}
	}
	launched, err := statefile.GetFile[client.Launched](r.Store, s.ID, settingsFile)
	if err == nil {
		err = statefile.PutFile(r.Store, s.ID, workersSettings(t), launched.In(dir, r.clientSettings(dir)).WithGit(git.OwnBranch(s.Branch(t))))
	}
	if err != nil {
		return err
	}
	flags := &launch.Flags{Args: []string{"--settings=" + r.Store.ShiftPath(s.ID, workersSettings(t))}}
	if s.Folder != "" {
		flags.Args = append(flags.Args, "--add-dir="+s.Tree(t))
	}
	_, err = r.startSession(journal, policy.Start{
		Objective: words.Task(s, t, inputs, handover), End: &grammar.End{At: s.Until},
		Settings: settings.Settings{HandoverPath: workersHandover, Flags: flags, Revive: new(launch.NewRecipe(inputs.Client, os.Environ()))},
		Dir:      dir, Name: s.WorkerName(t), Model: s.Model, Mode: s.Mode, Zone: s.Zone,
		Worker: &shift.Worker{Shift: s.ID, Task: t.ID, Check: s.Check}, Away: s.Away,
	})
	if err != nil {
		// The client goes by the repository's trust, and names the worktree.
		return errors.New(strings.ReplaceAll(err.Error(), dir, s.Site.Project))
	}
	return nil
}

// sendBack leaves a worker alone that has gone on since its claim, and may have new work in its tree.
func (r *Runtime) sendBack(trees worktree.Trees, t *shift.Task) error {
	worker := r.writerOf(t.Attempt.Journal)
	if worker == nil || worker.Worker == nil || !worker.Worker.Claim.Same(t.Claim) {
		return nil
	}
	if err := trees.Return(t); err != nil {
		return err
	}
	_, err := r.pass().Apply(worker.ID, policy.SendBack{Claim: t.Claim, Text: words.SentBack(trees.Shift, t)})
	return err
}

// stopWorker ends an attempt's goal and its clients, and returns what it has spent if that can still be told.
func (r *Runtime) stopWorker(s *shift.Shift, t *shift.Task, inputs shift.Inputs) (spent *settings.Spent, err error) {
	if t.Attempt == nil {
		return nil, nil
	}
	jobs := client.JobsIn(client.ConfigDir(r.Home, os.Getenv("CLAUDE_CONFIG_DIR")), s.Tree(t))
	worker := r.writerOf(t.Attempt.Journal)
	if worker != nil && worker.Worker == nil && worker.Goal != nil {
		return nil, fmt.Errorf("%s has a goal of its own there", worker.Handle())
	} else if worker != nil {
		if worker.Goal != nil {
			// Meanwhile the goal may move, as by /clear.
			spent = r.finalSpending(worker)
			worker = cmp.Or(r.writerOf(t.Attempt.Journal), worker)
		}
		if _, err := r.pass().Apply(worker.ID, policy.Dismiss{}); err != nil && !errors.Is(err, statefile.ErrUnknown) {
			return spent, err
		}
		if worker.Client.JobDir != "" {
			jobs = append(jobs, filepath.Base(worker.Client.JobDir))
		}
	}
	var failures error
	for _, job := range slices.Compact(slices.Sorted(slices.Values(jobs))) {
		// This stops the session and takes it off the client's list. Its conversation stays.
		_, err := proc.Command{Args: []string{inputs.Client, "rm", job}, Dir: r.Store.Dir, Limit: launchLimit}.Output()
		failures = errors.Join(failures, err)
	}
	if worker != nil && !poll(exitLimit, func() bool { return !proc.Alive(worker.Client.Process) }) {
		return spent, errors.Join(fmt.Errorf("session #%s still runs", plain.ShortID(worker.ID)), failures)
	}
	_ = os.Remove(r.Store.ShiftPath(s.ID, workersSettings(t)))
	return spent, nil
}

// finalSpending gives the status line time to bill a worker's last request.
func (r *Runtime) finalSpending(worker *policy.Session) *settings.Spent {
	if r.Store.Reading(worker.ID) != nil && proc.Alive(worker.Client.Process) {
		time.Sleep(min(billingLag-r.Now().Sub(worker.Turn.Heard), billingLag))
		if worker.TakeReading(r.Store.Reading(worker.ID), r.Now()); worker.Meter.Unread > 0 {
			r.awaitReading(worker.ID)
		}
	}
	policy.Decide(worker, policy.Look{}, &facts{Runtime: r}, r.Now())
	return new(worker.Goal.SpentSoFar())
}
