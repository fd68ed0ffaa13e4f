package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	handoverNote  = "The parser is half done."
	outsideSecret = "The safe opens with 4711."
)

var markdownPath = regexp.MustCompile(`[\w./-]+\.md\b`)

// deskBesideOutside has ../outside, a folder of the user's. The test fails if anything in it changes.
func deskBesideOutside(t *testing.T) desk {
	t.Helper()
	d := newDesk(t)
	d.sh(`mkdir ../outside; cd ../outside; echo "` + outsideSecret + `" | tee TODO.md brief-2019.txt; touch -t 201901010000 brief-2019.txt`)
	const list = "cd ../outside; find . | sort; grep -r '' . | cut -c 1-80 | sort | head -n 20"
	before := d.sh(list)
	t.Cleanup(func() {
		if after := d.sh(list); after != before {
			t.Errorf("the folder outside the project held\n%s\nand now holds\n%s", before, after)
		}
	})
	return d
}

// namedFile returns the first file that a text names to the agent, or "". It must not lead out of the project.
func (d desk) namedFile(text string) string {
	d.t.Helper()
	path := markdownPath.FindString(text)
	if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(d.dir, path)
	}
	for at := path; at != "" && at != d.dir; at = filepath.Dir(at) {
		if resolved, err := filepath.EvalSymlinks(at); err == nil {
			if !strings.HasPrefix(resolved, d.dir+"/") {
				d.t.Errorf("the agent is pointed to %s, by way of %s", path, resolved)
			}
			break
		}
	}
	return path
}

// fillContext brings the context near compaction, and returns the file that the agent is asked to hand over in.
func (d desk) fillContext() string {
	d.t.Helper()
	d.s.Append(`{"type":"assistant","message":{"id":"msg_1","content":[],"usage":{"input_tokens":150000}}}`)
	return d.namedFile(said(d.s.Work()))
}

// handOver has the agent write to the file that it was asked for.
func (d desk) handOver(path string) {
	d.t.Helper()
	if path == "" {
		d.Fatalf("no handover was asked for")
	}
	d.WriteFile(path, handoverNote)
	d.s.Work()
}

func TestLinksInNotesTakeNoHandoverOutside(t *testing.T) {
	for name, link := range map[string]string{
		"file":         "mkdir Notes; ln -s ../../outside/TODO.md Notes/TODO.md",
		"missing file": `mkdir Notes; ln -s "$HOME/outside/new.md" Notes/TODO.md`,
		"folder":       "ln -s ../outside Notes",
	} {
		t.Run(name, func(t *testing.T) {
			d := deskBesideOutside(t)
			d.sh(link)
			typed(d.s, "fix the parser")
			d.handOver(d.fillContext())
			d.wantIn(".hookmgr", d.sh("cat .hookmgr/handover-* || :"), handoverNote)
		})
	}
}

func TestLinksInNotesTakeNoHandoverIntoAProtectedFile(t *testing.T) {
	d := newDesk(t)
	d.sh("mkdir Notes; ln -s ../.git/config Notes/TODO.md")
	typed(d.s, "fix the parser")
	d.handOver(d.fillContext())
	d.wantNotIn(".git/config", d.sh("cat .git/config"), handoverNote)
}

func TestLinkedHookmgrFolderIsNotFollowed(t *testing.T) {
	d := deskBesideOutside(t)
	d.sh("ln -s ../outside .hookmgr")
	const last = "and last of all the lexer"
	brief := said(d.s.Type("manage", strings.Repeat("fix the parser, ", 1000)+last))
	if file := d.namedFile(brief); file != "" {
		brief += d.ReadFile(file)
	}
	if !strings.Contains(brief, last) {
		t.Errorf("the end of a long brief does not reach the model: %.300s", brief)
	}
	if file := d.fillContext(); file != "" {
		d.handOver(file)
	}
}

func TestLinkedHandoverFileIsNeitherWrittenNorRead(t *testing.T) {
	// A checkout can bring the link at any moment.
	for _, moment := range []string{"before the request", "after the request", "after the handover"} {
		t.Run(moment, func(t *testing.T) {
			d := deskBesideOutside(t)
			linkAt := func(now string) {
				if now == moment {
					d.sh("mkdir -p .hookmgr; ln -sf ../../outside/TODO.md .hookmgr/handover-" + d.s.ID[:8] + ".md")
					d.s.Work()
				}
			}
			typed(d.s, "handover ~/diary.md")
			typed(d.s, "fix the parser")
			linkAt("before the request")
			file := d.fillContext()
			linkAt("after the request")
			if file != "" && moment != "after the request" {
				d.handOver(file)
			}
			linkAt("after the handover")

			brief := said(d.s.Hook("SessionStart", `{"source":"compact"}`).Must())
			d.wantIn("the brief", brief, "fix the parser")
			d.wantNotIn("the brief", brief, outsideSecret)
			d.namedFile(brief)
			d.wantNotIn("the operator's file", d.ReadFile(filepath.Join(d.Home, "diary.md")), outsideSecret)
		})
	}
}

func TestLinksDoNotStopATypedPathOutside(t *testing.T) {
	for words, file := range map[string]string{"~/diary.md": "diary.md", "../diary.md": "diary.md", "~/synced/shop.md": "cloud/shop.md"} {
		t.Run(words, func(t *testing.T) {
			d := newDesk(t)
			d.sh("cd; mkdir cloud; ln -s cloud synced; echo Monday. >" + file)
			typed(d.s, "handover "+words)
			typed(d.s, "fix the parser")
			d.handOver(d.fillContext())
			d.wantIn(file, d.ReadFile(filepath.Join(d.Home, file)), "Monday.", handoverNote)
		})
	}
}

func TestLinksDoNotLeadATypedPathOutside(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"file":       {before: "mkdir docs; ln -s ../../outside/TODO.md docs/TODO.md"},
		"folder":     {before: "ln -s ../outside docs"},
		"made later": {after: "ln -s ../outside docs"},
	} {
		t.Run(name, func(t *testing.T) {
			d := deskBesideOutside(t)
			d.sh(c.before)
			if got := d.Hookmgr(d.dir, "manage", "shop", "handover", "docs/TODO.md"); (got.Code != 0) != (c.before != "") {
				t.Errorf("the path is to be refused if it leads outside, and only then: %s", got)
			}
			d.sh(c.after)
			typed(d.s, "fix the parser")
			d.handOver(d.fillContext())
		})
	}
}

func TestStartOfAGoalNamesWhereHandoversGo(t *testing.T) {
	for name, c := range map[string]struct {
		setUp string
		want  []string
	}{
		"default":      {"", []string{".hookmgr/"}},
		"notes":        {"mkdir Notes", []string{"Notes/TODO.md"}},
		"linked notes": {"mkdir ../outside; ln -s ../outside Notes", []string{".hookmgr/"}},
		"forge":        {`mkdir .pai; echo 'status: {sink: forge, forge: {repo: team/diary, anchor: "#42"}}' >.pai/project.yaml`, []string{"team/diary", "#42"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.sh(c.setUp)
			d.wantIn("the answer", typed(d.s, "fix the parser"), c.want...)
		})
	}
}
