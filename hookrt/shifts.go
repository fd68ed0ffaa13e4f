package hookrt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plan"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/statefile"
)

const (
	// requests is the folder, beside the shifts, of those that were typed in a session and have yet to start.
	requests = "requests"
	// typedPatience stays under the time that the client gives a typed command's hook.
	typedPatience = 20 * time.Second
)

// Shifts returns the shifts as they stand, the latest first. The error names those that could not be read, and comes with the rest.
func (r *Runtime) Shifts() ([]*shift.Shift, error) {
	all, err := r.Store.Shifts()
	all = slices.DeleteFunc(all, func(s *shift.Shift) bool { return len(s.Tasks) == 0 })
	for _, s := range all {
		r.observeWorkers(s)
	}
	return all, err
}

// RepositoryOf is the git folder of the repository that holds dir, or "".
func RepositoryOf(dir string) string {
	if at := git.Find(files.Real(dir)); at.Top != "" {
		return files.Real(at.CommonDir)
	}
	return ""
}

// Shifts lists them as they are stored.
func (f *facts) Shifts() []*shift.Shift {
	all, _ := f.Store.Shifts()
	return all
}

// SteerShift carries out an operator's command for a whole shift, and says how it then stands.
func (r *Runtime) SteerShift(id string, command grammar.Command) (string, error) {
	return r.editShift(id, func(s *shift.Shift) (note.Note, error) { return note.Note{}, s.Steer(command, r.Now()) })
}

func (r *Runtime) editShift(id string, edit func(*shift.Shift) (note.Note, error)) (string, error) {
	voice := wording.Voice{Now: r.Now()}
	var answer note.Note
	s, err := r.Store.EditShift(id, func(s *shift.Shift) (err error) {
		r.observeWorkers(s)
		answer, err = edit(s)
		return err
	})
	if err != nil {
		return "", voice.Error(err)
	}
	return cmp.Or(voice.Text(answer), wording.ShiftOf(s, r.Now()).Line()), r.tellWorkers(id)
}

// tellWorkers has a shift and its workers take up a change at once. Each would at its next pass.
func (r *Runtime) tellWorkers(id string) error {
	s, err := r.Store.Shift(id)
	if err != nil {
		return err
	}
	r.TickWorkers(s)
	_, err = r.Attend(id)
	return err
}

// TickWorkers gives a shift's workers the tick that cron would.
func (r *Runtime) TickWorkers(s *shift.Shift) {
	for _, t := range s.Where(func(t *shift.Task) bool { return t.Attempt != nil }) {
		if worker := r.writerOf(t.Attempt.Journal); worker != nil && !r.nothingDue(worker.ID) {
			if _, err := r.pass().Apply(worker.ID, policy.Tick{}); !errors.Is(err, statefile.ErrUnknown) {
				r.pass().fault(worker, "a tick failed", err)
			}
		}
	}
}

// ReadPlan reads a plan's text, and words a refusal.
func ReadPlan(name, text string, anyOrder bool) (plan.Plan, error) {
	p, err := plan.Read(text, anyOrder)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, wording.Voice{}.Error(err))
	}
	return p, err
}

// startTyped has another process start a typed shift, since its first check can outlast the hook. It returns what that has said so far.
func (r *Runtime) startTyped(request shift.Request) string {
	name := (&facts{}).NewID()
	err := statefile.PutFile(r.Store, requests, name, request)
	var output *os.File
	if err == nil {
		output, err = os.CreateTemp(r.Store.ShiftPath(requests, ""), "")
	}
	if err != nil {
		return "hookmgr: " + err.Error()
	}
	defer func() { _, _ = output.Close(), os.Remove(output.Name()) }()
	starter, err := r.detach(output, "advance", "--request", name)
	if err != nil {
		return "hookmgr: " + err.Error()
	}
	more := ""
	if !poll(typedPatience, func() bool { return !proc.Alive(starter) }) {
		more = "That goes on in the background. An alert will say whether the shift has started."
	}
	said, _ := os.ReadFile(output.Name())
	return strings.TrimSpace(string(said) + more)
}

// StartRequested is that process. An answer that comes too late for the session goes out as an alert.
func (r *Runtime) StartRequested(name string, say func(string)) (err error) {
	request, err := statefile.GetFile[shift.Request](r.Store, requests, name)
	if err != nil || !statefile.ValidID(name) || os.Remove(r.Store.ShiftPath(requests, name)) != nil {
		return cmp.Or(err, errors.New("there is no such request"))
	}
	began, answer := time.Now(), ""
	defer func() {
		if project := filepath.Base(request.Dir); time.Since(began) > typedPatience-time.Second {
			if err != nil {
				answer = "the shift was refused: " + err.Error()
			}
			r.alert(alert.Notice{At: r.Now(), Topic: alert.Launch, Name: project, Cwd: request.Dir, Title: "hookmgr: " + redact.Line(project, 60), Text: redact.Line(answer, 600)})
		}
	}()
	text, err := files.ReadText(r.own().Resolve(request.Plan, request.Dir), plan.MaxBytes)
	if err != nil {
		return err
	}
	p, err := ReadPlan(request.Plan, text, request.AnyOrder)
	if err != nil {
		return err
	}
	s, err := r.StartShift(context.Background(), request, p, Progress{Say: say})
	if err == nil {
		answer = wording.ShiftOf(s, r.Now()).Opening()
		say(answer)
	}
	return err
}
