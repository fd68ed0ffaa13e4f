package note

// Why a shift's task is as it is.
const (
	HandedIn       Kind = "handed-in"
	WorkerGone     Kind = "worker-gone"
	AwaitsAnswer   Kind = "awaits-answer"
	Conflict       Kind = "conflict"
	MarkersLeft    Kind = "markers-left"
	InSubmodule    Kind = "in-submodule"
	NoChange       Kind = "no-change"
	ChangesCheck   Kind = "changes-check"
	CheckFailed    Kind = "check-failed"
	FailedOften    Kind = "failed-often"
	LandedWith     Kind = "landed-with"
	Unchecked      Kind = "unchecked"
	LeftThePlan    Kind = "left-the-plan"
	AwaitsTasks    Kind = "awaits-tasks"
	StepFailed     Kind = "step-failed"
	TreeKept       Kind = "tree-kept"
	KeepsCrashing  Kind = "keeps-crashing"
	Dismissed      Kind = "dismissed"
	ClientStarting Kind = "client-starting"
)

// Why a shift waits or is over, and its alerts.
const (
	TipFails         Kind = "tip-fails"
	BranchCheckedOut Kind = "branch-checked-out"
	ShiftPaused      Kind = "shift-paused"
	ShiftTurnedOff   Kind = "shift-turned-off"
	ApprovedAfterOff Kind = "approved-after-off"
	OnlyRequestsLeft Kind = "only-requests-left"
	NothingLeft      Kind = "nothing-left"
	ShiftWaitsAlert  Kind = "shift-waits-alert"
	ShiftEndedAlert  Kind = "shift-ended-alert"
	ShiftAsksAlert   Kind = "shift-asks-alert"
	OnTaskAlert      Kind = "on-task-alert"
)

// The answers to commands for a shift, and their refusals.
const (
	TaskQueued           Kind = "task-queued"
	TaskQueuedLate       Kind = "task-queued-late"
	TaskQueuedOff        Kind = "task-queued-off"
	TaskApproved         Kind = "task-approved"
	TaskTakesNone        Kind = "task-takes-none"
	NothingToApprove     Kind = "nothing-to-approve"
	ShiftIsOver          Kind = "shift-is-over"
	ShiftCannotGoOn      Kind = "shift-cannot-go-on"
	ShiftNeedsEnd        Kind = "shift-needs-end"
	NoGoalButShift       Kind = "no-goal-but-shift"
	LeftOutWarning       Kind = "left-out-warning"
	BehindWarning        Kind = "behind-warning"
	UnusedWorkersWarning Kind = "unused-workers-warning"
	UncheckedWarning     Kind = "unchecked-warning"
	CannotEditWarning    Kind = "cannot-edit-warning"
	TrackerFound         Kind = "tracker-found"
	DontAskWarning       Kind = "dont-ask-warning"
	WorkersRange         Kind = "workers-range"
)
