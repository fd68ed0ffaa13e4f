package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plan"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/statefile"
)

// BenchmarkCommand holds each of the operator's commands on a large input against the same on one night of one session and five tasks.
func BenchmarkCommand(b *testing.B) {
	for _, input := range []struct {
		name string
		grow func(*machine)
	}{{"a month", growMonth}, {"1000 sessions", growSessions}, {"100000 files", growRepository}, {"2000 tasks", func(m *machine) { m.shift(2000) }}} {
		b.Run(input.name, func(b *testing.B) {
			small, large := nightMachine(b, func(*machine) {}), nightMachine(b, input.grow)
			for _, command := range [][2]string{
				{"status", "shop"}, {"report", "Take it back"}, {"report --json", `"take-back"`}, {"report --html", "Take it back"},
				{"report --since 720h", "Take it back"}, {"log", "started"}, {"log -n 20", "started"}, {"sessions", "shop"},
				{"tasks", "Add part 5"}, {"tasks plan.md", "Add part 5"}, {"approvals", "No request"}, {"tick", ""}, {"doctor", "Ready"},
			} {
				b.Run(command[0], func(b *testing.B) {
					r := row{name: b.Name(), against: "one night"}
					sample := func(m *machine) time.Duration {
						m.b = b
						check(b, m.store().SetStamp(statefile.TickStamp, time.Now()))
						return m.time(call{args: append([]string{program(b, "hookmgr")}, strings.Fields(command[0])...), dir: m.project, want: command[1]})
					}
					// The first is a warm-up. A round takes up to seconds, so a few have to do.
					for sample(large); len(r.own) < max(b.N, 5); {
						r.own, r.base = append(r.own, sample(large)), append(r.base, sample(small))
					}
					b.ReportMetric(float64(median(r.own)), "ns/op")
					b.ReportMetric(r.ratio(), "ratio")
					// The benchmark is run again for each count, and the last run stands.
					if n := len(table); n > 0 && table[n-1].name == r.name {
						table = table[:n-1]
					}
					record(b, r)
				})
			}
		})
	}
}

func (m *machine) store() statefile.Store { return statefile.Store{Dir: m.StateDir()} }

// nightMachine has last night's journal and shift, and a goal that has made a commit and left a file.
func nightMachine(b *testing.B, grow func(*machine)) *machine {
	m := newMachine(b)
	m.journal("last-night", m.project, time.Now().Add(-12*time.Hour), 8*time.Hour)
	m.shift(5)
	grow(m)
	m.open("").manage()
	m.WriteFile(m.project+"/tax.go", "package shop")
	m.Command(m.project, "sh", "-ec", "git add tax.go; git commit -qm 'Add the tax'; echo 1 >draft").Must()
	return m
}

// journal writes that of a goal with a cycle every two minutes.
func (m *machine) journal(id, project string, from time.Time, length time.Duration) {
	entries, spent := []policy.Entry{{At: from, Kind: policy.EntryStarted, Text: objective, State: policy.Working}}, settings.Spent{}
	for at := from; at.Before(from.Add(length)); at = at.Add(2 * time.Minute) {
		spent.Cycles, spent.Tokens = spent.Cycles+1, spent.Tokens+40_000
		e := policy.Entry{At: at, State: policy.Working, Context: new(spent.Tokens / 8 % 160_000), Trigger: new(int64(167_000)), Spent: spent}
		reading, armed := e, e
		reading.Kind, reading.Text = policy.EntryContext, fmt.Sprintf("the context holds %dk", *e.Context/1000)
		armed.Kind, armed.Text = policy.EntryArmed, "armed the goal: the agent stopped"
		entries = append(entries, reading, armed, policy.Entry{
			At: at, Kind: policy.EntryCycle, Cycle: &policy.Cycle{Said: strings.Repeat(fmt.Sprint("Step ", spent.Cycles, " is done, and its tests pass. "), 12), Branch: "main"},
		})
	}
	entries = append(entries, policy.Entry{At: from.Add(length), Kind: policy.EntryEnded, Text: "the goal ended: its end time has come", State: policy.Ended, Spent: spent})
	check(m.b, m.store().Describe(&policy.Session{ID: id, Place: place.Place{Project: project}}))
	check(m.b, m.store().Append(id, entries))
}

// shift writes a plan of so many tasks in a row, and the shift that has merged them, with a journal for each worker.
func (m *machine) shift(tasks int) {
	var text strings.Builder
	for i := range tasks {
		fmt.Fprintf(&text, "## Task %d: Add part %[1]d\n\n%s.\n\n- [ ] Write it\n- [ ] Test it\n\n", i+1, objective)
	}
	m.WriteFile(m.project+"/plan.md", text.String())
	p, err := plan.Read(text.String(), false)
	check(m.b, err)
	head, began := strings.TrimSpace(m.Command(m.project, "git", "rev-parse", "HEAD").Must()), time.Now().Add(-12*time.Hour)
	m.Command(m.project, "git", "branch", "-f", "hookmgr/plan").Must()
	_, err = m.store().EditShift("shop-00000000", func(s *shift.Shift) error {
		s.Tasks, s.Site = nil, shift.Site{Project: m.project, Repository: m.project + "/.git", Trees: m.Home + "/trees", Plan: "plan.md", Branch: "hookmgr/plan", Base: head}
		s.Adopt(p, shift.Options{Check: "true", Workers: 1, Until: began.Add(8 * time.Hour)}, nil, began)
		s.Standing, s.Why, s.Since = goal.Ended, note.NothingLeft.With(), s.Until
		for i := range s.Tasks {
			t := &s.Tasks[i]
			t.State, t.Key, t.Session, t.Took = shift.Merged, t.ID+"-0000", fmt.Sprintf("task-%08x", i), 6*time.Minute
			t.Candidate = &shift.Candidate{Commit: head, Stat: shift.Stat{Files: 2, Insertions: 40}}
			m.journal(t.Session, s.Tree(t), began.Add(time.Duration(i)*10*time.Second), t.Took)
		}
		return nil
	})
	check(m.b, err)
}

// growMonth adds three goals for each of 30 nights, and one that ran through them all.
func growMonth(m *machine) {
	const day = 24 * time.Hour
	for i := range 90 {
		m.journal(fmt.Sprint("night-", i), m.project, time.Now().Add(-time.Duration(1+i/3)*day-12*time.Hour), 8*time.Hour)
	}
	m.journal("month", m.project, time.Now().Add(-30*day-time.Hour), 30*day)
}

// growSessions adds sessions in 50 repositories, each with a goal that has ended in the last day.
func growSessions(m *machine) {
	s := m.open("")
	s.manage()
	m.must("manage", s.ID, "off")
	s.send(s.hook("SessionEnd", ""))
	s.Client.Kill()
	state := m.ReadFile(s.StatePath())
	var projects []string
	for i := range 50 {
		projects = append(projects, m.Project(fmt.Sprint("project", i)))
	}
	for i := range 1000 {
		id, project := fmt.Sprintf("%08x-session", i), projects[i%len(projects)]
		m.WriteFile(filepath.Join(filepath.Dir(s.StatePath()), id+".json"), strings.NewReplacer(s.ID, id, m.project, project).Replace(state))
		m.journal(id, project, time.Now().Add(-time.Hour-time.Duration(i)*time.Minute), time.Hour)
	}
}

func growRepository(m *machine) {
	for n := range 100_000 {
		m.WriteFile(filepath.Join(m.project, fmt.Sprintf("package%d/file%d.go", n/100, n)), fmt.Sprint(n%100))
	}
	m.Command(m.project, "git", "add", ".").Must()
	m.Command(m.project, "git", "commit", "-qm", "Add the files").Must()
	m.WriteFile(m.project+"/package0/file0.go", "changed before the goal")
}
