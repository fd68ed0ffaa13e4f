package rig

import "sync/atomic"

// A Script plays the model. An API calls it for one request at a time, so it
// may keep state without a lock, and must wait through [Reply.After] rather
// than by blocking. Tool calls in answer to a compaction become a summary.
type Script func(Request) Reply

var summary = Say("<summary>The work so far went as planned.</summary>")

// Always gives every request the same reply.
func Always(reply Reply) Script { return func(Request) Reply { return reply } }

// Work runs command once in each cycle and then ends the cycle with text.
func Work(command, text string) Script {
	return func(r Request) Reply {
		if r.AfterTool {
			return Say(text)
		}
		return Bash(command)
	}
}

// Steps gives the main agent the replies in order and then repeats the last.
// Compactions and subagents are answered on the side and take no step.
func Steps(first Reply, rest ...Reply) Script {
	replies := append([]Reply{first}, rest...)
	var taken atomic.Int64
	return func(r Request) Reply {
		switch {
		case r.Compacting:
			return summary
		case r.Subagent != "":
			return Say("The subtask is done.")
		}
		return replies[min(int(taken.Add(1)), len(replies))-1]
	}
}
