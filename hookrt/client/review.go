package client

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/sjson"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/proc"
)

const reviewTimeout = 20 * time.Second

// canaryKey is a setting that `claude doctor` prints, and so shows whether the client took the file that sets it.
const canaryKey = "autoUpdatesChannel"

// Review is what the client says of a settings file.
type Review struct {
	Flaws []Flaw
	// Ignored says that it takes nothing from the file. Otherwise it skips only the flaws.
	Ignored bool
}

// Flaw is a value that the client rejects.
type Flaw struct {
	// Key is a path such as hooks.Stop.0, or empty for the whole file. Problem is in the client's words.
	Key, Problem string
}

// ReviewSettings asks the client at program about the text of a settings file, which is a JSON object.
func ReviewSettings(program, text string) (Review, error) {
	flaws, _, err := askDoctor(program, text)
	if flaws == nil {
		return Review{}, err
	}
	// The canary alone is the measure, because an organisation or a package manager may fix the channel.
	marked, markErr := sjson.Set(strings.TrimPrefix(text, BOM), canaryKey, "stable")
	_, got, gotErr := askDoctor(program, marked)
	_, want, wantErr := askDoctor(program, `{"`+canaryKey+`":"stable"}`)
	ignored := got != want || slices.ContainsFunc(flaws, func(f Flaw) bool { return f.Key == canaryKey })
	return Review{flaws, ignored}, errors.Join(markErr, gotErr, wantErr)
}

// askDoctor runs `claude doctor` on a copy of the settings, in a scratch folder that takes all that the client writes.
// There the copy is an untrusted project's, whose variables and commands the client does not use.
func askDoctor(program, text string) (flaws []Flaw, channel string, err error) {
	dir, err := os.MkdirTemp("", "hookmgr-doctor")
	if err != nil {
		return nil, "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	project := filepath.Join(files.Real(dir), "project")
	path := filepath.Join(project, ".claude", "settings.json")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		return nil, "", err
	}
	// With no provider and no credential, it has nothing to ask of a server. HOME stays, for a version manager's shim.
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "ANTHROPIC_") || strings.HasPrefix(pair, "CLAUDE")
	})
	env = append(env, "CLAUDE_CONFIG_DIR="+filepath.Join(dir, "config"), "TMPDIR="+dir, "CLAUDE_CODE_TMPDIR="+dir, "FORCE_COLOR=0",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "npm_config_cache="+dir, "npm_config_update_notifier=false")
	report, err := proc.Command{Args: []string{program, "doctor"}, Dir: project, Env: env, Limit: reviewTimeout}.Output()
	if !strings.Contains(report, "Claude Code doctor") {
		return nil, "", fmt.Errorf("`claude doctor`: %w", cmp.Or(err, errors.New("it gave no report")))
	}
	for line := range strings.Lines(report) {
		if rest, ok := strings.CutPrefix(line, "- "+path); ok {
			key, problem, _ := strings.Cut(rest, ": ")
			flaws = append(flaws, Flaw{strings.TrimPrefix(key, " › "), strings.TrimSpace(problem)})
		} else if strings.HasPrefix(line, "Auto-update channel:") {
			channel = line
		}
	}
	return flaws, channel, nil
}
