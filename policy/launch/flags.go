package launch

import (
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/note"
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
			return nil, note.FlagHoldsCredential.With(flag)
		}
	}
	if kept == nil {
		return nil, nil
	}
	return &Flags{Args: kept}, nil
}

// FlagsOf returns the flags to keep for a running client. A background client shows none, and leaves
// those that it was launched with.
func FlagsOf(args []string, before *Flags) (*Flags, error) {
	flags, err := carriedFlags(args)
	background := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--bg-") })
	if err != nil || len(args) == 0 || flags == nil && background {
		return before, err
	}
	return flags, nil
}
