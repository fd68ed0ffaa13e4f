package words

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// The refusals of a call that needs permission. Each opens as wire expects of a call that was not made.
const (
	noWayRound = "They do not want the same effect reached another way, such as by another command, tool, script or agent."
	otherWork  = " They want you to go on with work that does not depend on it. If there is none, a final message that closes with `BLOCKED: <reason>` says so."

	Permission = label + "The operator has chosen to deny whatever needs their approval, so this call was not made. " + noWayRound + otherWork
	NotKept    = label + "The operator is away, so this call was not made, and there is no room to keep it for their approval. " + noWayRound + otherWork
)

// quotedCall is the most of a call's input that an approval repeats.
const quotedCall = 4000

// Parked declines a call for now.
func Parked(id string) string {
	return label + "The operator is away, so this call was not made. It awaits their approval as " + id +
		", and you will be told of their answer, so there is no need to try it again. " + noWayRound + otherWork
}

// Denied passes on the operator's refusal of a call that waits.
func Denied(reason string) string {
	return label + "The operator has denied this call. " + noWayRound + theirWords("reason", reason)
}

// Verdict is the text of the message that brings the operator's later word on a request.
func Verdict(r *approval.Request, word approval.State, text string, goalRuns bool) string {
	var scope string
	if !goalRuns {
		scope = "The goal is not running, so no work is wanted beyond what this calls for. "
	}
	switch {
	case word == approval.Approved:
		return scope + approved(r)
	case r.IsQuestion():
		return scope + "You asked, and were told to decide for yourself: " + quoteInline(r.Summary) +
			". The operator's word takes the place of what you assumed." + theirWords("answer", text)
	}
	return scope + "The operator has denied " + r.ID + ": " + quoteInline(r.Summary) + ". " + noWayRound + theirWords("reason", text)
}

func theirWords(what, text string) string {
	if text == "" {
		return ""
	}
	return " Their " + what + ":\n" + text
}

func approved(r *approval.Request) string {
	text := "The operator has approved " + r.ID + ", a call of yours that was declined while they were away. If it is still wanted, exactly that call " +
		"is allowed once, within " + clock.Length(approval.Life) + ". Any other needs approval of its own.\nTool: " + quoteInline(r.Tool) + "\nCurrent folder: " + quoteInline(r.Cwd)
	var input bytes.Buffer
	if json.Compact(&input, []byte(r.Input)) != nil || input.Len() > quotedCall {
		return text + "\nInput: as it was in " + quoteInline(r.Summary)
	}
	// The input has to stay exact, so JSON's own escapes keep it from reading as a label or as markup.
	return text + "\nInput: " + defuseBy(escapeJSON(input.String()), `\u005b`, "")
}

// escapeJSON spells out the angle bracket, which the client alters in a wake, and whatever does not show.
func escapeJSON(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '<' || r > '~' && plain.Block(string(r)) != string(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
