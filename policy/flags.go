package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/redact"
)

// Flags are the options on a client's command line that a client launched in its place must have too.
// Without them it could do what the operator had ruled out.
type Flags struct {
	Args []string `json:"args"`
}

// HasSettings reports whether the operator gave --settings, which the client takes only once.
func (f *Flags) HasSettings() bool {
	return f != nil && slices.ContainsFunc(f.Args, func(arg string) bool { return strings.HasPrefix(arg, "--settings=") })
}

// arity is how many values a flag that carries over takes.
type arity int

const (
	notCarried arity = iota
	noValue
	oneValue
	manyValues
)

func arityOf(flag string) arity {
	switch flag {
	case "--strict-mcp-config", "--disable-slash-commands", "--chrome", "--no-chrome":
		return noValue
	case "--settings", "--setting-sources", "--agent", "--agents", "--effort", "--autocompact", "--fallback-model", "--plugin-dir",
		"--system-prompt", "--system-prompt-file", "--append-system-prompt", "--append-system-prompt-file":
		return oneValue
	case "--allowedTools", "--allowed-tools", "--disallowedTools", "--disallowed-tools", "--tools", "--add-dir", "--mcp-config":
		return manyValues
	}
	return notCarried
}

// carriedFlags picks them out of a command line, each as one argument. It returns nil if there are none.
func carriedFlags(args []string) (*Flags, error) {
	var kept []string
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		flag, _, joined := strings.Cut(args[i], "=")
		switch values := arityOf(flag); {
		case values == notCarried:
		case joined || values == noValue:
			kept = append(kept, args[i])
		default:
			for first := true; i+1 < len(args) && (first || values == manyValues && !strings.HasPrefix(args[i+1], "-")); first = false {
				i++
				kept = append(kept, flag+"="+args[i])
			}
		}
	}
	for _, arg := range kept {
		if flag, value, _ := strings.Cut(arg, "="); redact.Text(value) != value {
			return nil, fmt.Errorf("its %s holds a credential, which hookmgr does not store. Give the client that option as a file", flag)
		}
	}
	if kept == nil {
		return nil, nil
	}
	return &Flags{Args: kept}, nil
}

// noteFlags keeps the running client's flags for a launch. A background client shows none, and
// leaves those that it was launched with.
func (p *pass) noteFlags() error {
	args := p.facts.Arguments(p.s.Client.Process)
	flags, err := carriedFlags(args)
	background := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--bg-") })
	if err == nil && len(args) > 0 && (flags != nil || !background) {
		p.s.Options.Flags = flags
	}
	return err
}

// prepareLaunch is the check, when a launch is asked for, that it can be made with the operator's restrictions.
func (p *pass) prepareLaunch() error {
	if err := p.noteFlags(); err != nil {
		return fmt.Errorf("this session's client could not be started again, so the old setting is kept: %w", err)
	}
	if p.s.Options.Flags.HasSettings() {
		p.tell("Warning: a background session gets your --settings, and edits in a new worktree unless they set worktree.bgIsolation to \"none\".")
	}
	return nil
}

// mode is the session's permission mode: as a hook reported it, or else as its client was started.
func (p *pass) mode() Mode {
	if p.s.Mode != "" {
		return p.s.Mode
	}
	args := p.facts.Arguments(p.s.Client.Process)
	for i, arg := range args {
		if mode, ok := strings.CutPrefix(arg, "--permission-mode="); ok {
			return Mode(mode)
		} else if arg == "--permission-mode" && i+1 < len(args) {
			return Mode(args[i+1])
		} else if arg == "--dangerously-skip-permissions" {
			return ModeBypass
		}
	}
	return p.facts.Settings(p.s).DefaultMode
}
