package sim

// happening is something that a sample of nights has to contain, or it proves nothing about it.
type happening string

var happenings []happening

func expected(name happening) happening {
	happenings = append(happenings, name)
	return name
}

var (
	passes       = expected("pass")
	requests     = expected("API request")
	noStatusFile = expected("night with no status file")

	transientError = expected("transient API error")
	lastingError   = expected("lasting API error")
	limitError     = expected("usage limit")
	selfResumed    = expected("client resumes itself")
	compaction     = expected("compaction")
	handover       = expected("handover written")
	dialog         = expected("dialog")
	hang           = expected("hung tool")
	backgroundWork = expected("background task")
	fruitless      = expected("cycle without progress")
	esc            = expected("Esc")
	earlyEsc       = expected("Esc before the first answer")
	crash          = expected("crash")
	resumed        = expected("resume")
	cleared        = expected("/clear")
	movedFolder    = expected("cd")
	revival        = expected("revival")
	rollover       = expected("rollover")
	failedLaunch   = expected("failed launch")

	lostHook    = expected("lost hook")
	doubledHook = expected("doubled hook")
	killedHook  = expected("hook killed after commit")
	lostRing    = expected("lost ring")
	doubledRing = expected("doubled ring")
	closeRing   = expected("ring too close to the last")
	droppedWake = expected("wake dropped on arrival")
	slept       = expected("sleep")
	clockAhead  = expected("clock set forward")
	clockBack   = expected("clock set back")

	typedCommand     = expected("typed command")
	queuedCommand    = expected("typed command behind a turn")
	shellCommand     = expected("shell command")
	typedPrompt      = expected("typed prompt")
	turnedOff        = expected("off")
	pausedGoal       = expected("pause")
	endReached       = expected("end time reached")
	budgetSpent      = expected("budget spent")
	agentCommand     = expected("agent's command")
	agentGoal        = expected("agent's own goal")
	forgedCommand    = expected("command by forged hook or nested client")
	cronCommand      = expected("command by scheduled prompt")
	screenCall       = expected("screen call with hands off")
	letterSent       = expected("instruction or message")
	letterTaken      = expected("instruction or message accepted")
	timedPause       = expected("pause that ends by itself")
	laterApproval    = expected("approval of a parked request")
	allowedCall      = expected("call allowed")
	answeredQuestion = expected("question answered")
	alerted          = expected("alert")
)

type counts map[happening]int

func (n *night) count(h happening) { n.counts[h]++ }

// note counts a happening that belongs in the trace.
func (n *night) note(h happening) {
	n.count(h)
	n.logf("* %s", h)
}
