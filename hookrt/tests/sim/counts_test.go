package sim

// happening is something that a sample of runs has to contain, or it proves nothing about it.
type happening string

type happenings []happening

var ofNights, ofShifts happenings

func (list *happenings) add(name happening) happening {
	*list = append(*list, name)
	return name
}

var (
	passes       = ofNights.add("pass")
	requests     = ofNights.add("API request")
	noStatusFile = ofNights.add("night with no status file")

	transientError = ofNights.add("transient API error")
	lastingError   = ofNights.add("lasting API error")
	limitError     = ofNights.add("usage limit")
	selfResumed    = ofNights.add("client resumes itself")
	compaction     = ofNights.add("compaction")
	handover       = ofNights.add("handover written")
	dialog         = ofNights.add("dialog")
	hang           = ofNights.add("hung tool")
	backgroundWork = ofNights.add("background task")
	fruitless      = ofNights.add("cycle without progress")
	esc            = ofNights.add("Esc")
	earlyEsc       = ofNights.add("Esc before the first answer")
	crash          = ofNights.add("crash")
	resumed        = ofNights.add("resume")
	cleared        = ofNights.add("/clear")
	movedFolder    = ofNights.add("cd")
	revival        = ofNights.add("revival")
	rollover       = ofNights.add("rollover")
	failedLaunch   = ofNights.add("failed launch")

	lostHook    = ofNights.add("lost hook")
	doubledHook = ofNights.add("doubled hook")
	killedHook  = ofNights.add("hook killed after commit")
	lostRing    = ofNights.add("lost ring")
	doubledRing = ofNights.add("doubled ring")
	closeRing   = ofNights.add("ring too close to the last")
	droppedWake = ofNights.add("wake dropped on arrival")
	slept       = ofNights.add("sleep")
	clockAhead  = ofNights.add("clock set forward")
	clockBack   = ofNights.add("clock set back")

	typedCommand     = ofNights.add("typed command")
	queuedCommand    = ofNights.add("typed command behind a turn")
	shellCommand     = ofNights.add("shell command")
	typedPrompt      = ofNights.add("typed prompt")
	turnedOff        = ofNights.add("off")
	pausedGoal       = ofNights.add("pause")
	endReached       = ofNights.add("end time reached")
	budgetSpent      = ofNights.add("budget spent")
	agentCommand     = ofNights.add("agent's command")
	agentGoal        = ofNights.add("agent's own goal")
	forgedCommand    = ofNights.add("command by forged hook or nested client")
	cronCommand      = ofNights.add("command by scheduled prompt")
	screenCall       = ofNights.add("screen call with hands off")
	letterSent       = ofNights.add("instruction or message")
	letterTaken      = ofNights.add("instruction or message accepted")
	timedPause       = ofNights.add("pause that ends by itself")
	laterApproval    = ofNights.add("approval of a parked request")
	allowedCall      = ofNights.add("call allowed")
	answeredQuestion = ofNights.add("question answered")
	alerted          = ofNights.add("alert")
)

type counts map[happening]int

func (n *timeline) count(h happening) { n.counts[h]++ }

// note counts a happening that belongs in the trace.
func (n *timeline) note(h happening) {
	n.count(h)
	n.logf("* %s", h)
}
