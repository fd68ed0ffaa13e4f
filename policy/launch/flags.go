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

// Every flag is carried but these.
const (
	// dropped say which conversation to open, where, and how to show it. The permission mode goes by the session's own.
	dropped = `-c --continue -r --resume --fork-session --session-id --from-pr --teleport -n --name -w --worktree --tmux --bg --background
		-p --print --input-format --output-format --include-hook-events --include-partial-messages --replay-user-messages
		--forward-subagent-text --prompt-suggestions --verbose -d --debug --debug-file --debug-to-stderr --ide --ax-screen-reader
		--remote-control --remote-control-session-name-prefix --file --init --maintenance --permission-mode --dangerously-skip-permissions`
	// A background client does not keep to the refused ones, or runs no hooks with them.
	refused = `--max-budget-usd --max-turns --permission-prompts --permission-prompt-tool --json-schema --bare --safe-mode --no-session-persistence`
)

// How many values a carried flag takes. A word after one that is not listed could be its value or the prompt.
const (
	noValue = `--restricted --strict-mcp-config --disable-slash-commands --chrome --no-chrome --brief --allow-account-switch
		--allow-dangerously-skip-permissions --exclude-dynamic-system-prompt-sections --enable-auto-mode`
	oneValue = `--model --fallback-model --advisor --effort --autocompact --settings --setting-sources --agent --agents --plugin-dir --plugin-url
		--system-prompt --system-prompt-file --system-prompt-snapshot --append-system-prompt --append-system-prompt-file
		--append-subagent-system-prompt --teammate-mode`
	manyValues = `--allowedTools --allowed-tools --disallowedTools --disallowed-tools --tools --add-dir --mcp-config --betas --channels`
)

// FlagsOf picks the flags to carry out of a command line, each as one argument. It returns nil if there are none.
func FlagsOf(args []string) (*Flags, error) {
	var kept []string
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		flag, _, joined := strings.Cut(args[i], "=")
		among := func(list string) bool { return slices.Contains(strings.Fields(list), flag) }
		wordFollows := func() bool { return i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") }
		switch {
		case !strings.HasPrefix(flag, "-") || among(dropped):
		case among(refused):
			return nil, note.FlagNotCarried.With(flag)
		case !joined && (among(oneValue) || among(manyValues)):
			for first := true; first && i+1 < len(args) || among(manyValues) && wordFollows(); first = false {
				i++
				kept = append(kept, flag+"="+args[i])
			}
		case joined || among(noValue) || !wordFollows():
			kept = append(kept, args[i])
		default:
			return nil, note.FlagUnknown.With(flag)
		}
	}
	for _, arg := range kept {
		if flag, _, _ := strings.Cut(arg, "="); redact.Text(arg) != arg {
			return nil, note.FlagHoldsCredential.With(flag)
		}
	}
	if kept == nil {
		return nil, nil
	}
	return &Flags{Args: kept}, nil
}
