package note

// Verbatim is a text that was worded elsewhere.
const Verbatim Kind = "verbatim"

// Why an active goal is held.
const (
	APIFailed      Kind = "api-failed"
	UsageLimit     Kind = "usage-limit"
	NoProgress     Kind = "no-progress"
	AgentBlocked   Kind = "agent-blocked"
	BackgroundWork Kind = "background-work"
	OperatorsFloor Kind = "operators-floor"
	RollingOver    Kind = "rolling-over"
)

// Why a goal is paused or over.
const (
	OperatorPaused Kind = "operator-paused"
	OperatorSilent Kind = "operator-silent"
	EndTime        Kind = "end-time"
	BudgetSpent    Kind = "budget-spent"
	DoneWhenPassed Kind = "done-when-passed"
	HaltedLate     Kind = "halted-late"
	TurnedOff      Kind = "turned-off"
	GoalMoved      Kind = "goal-moved"
	NotNeeded      Kind = "not-needed"
)

// Why a turn begins or ends.
const (
	AgentStopped    Kind = "agent-stopped"
	Commanded       Kind = "commanded"
	Restarted       Kind = "restarted"
	Revived         Kind = "revived"
	DoorbellRang    Kind = "doorbell-rang"
	ClientIdle      Kind = "client-idle"
	WaitOver        Kind = "wait-over"
	TypedAhead      Kind = "typed-ahead"
	MayBeTypedAhead Kind = "may-be-typed-ahead"
	WakeWaiting     Kind = "wake-waiting"
	ContinuationCap Kind = "continuation-cap"
	Interrupted     Kind = "interrupted"
	EndedEarly      Kind = "ended-early"
	EndedInError    Kind = "ended-in-error"
	EndedUnanswered Kind = "ended-unanswered"
	TurnHalted      Kind = "turn-halted"
)

// Why a session is gone, or is not at work.
const (
	ProcessGone      Kind = "process-gone"
	ScriptCannotWait Kind = "script-cannot-wait"
	MovedWithoutGoal Kind = "moved-without-goal"
	OperatorLeft     Kind = "operator-left"
	ClientExited     Kind = "client-exited"
	OnDialog         Kind = "on-dialog"
	AboutToBeArmed   Kind = "about-to-be-armed"
)

// What a dialog is about.
const (
	InputDialog      Kind = "input-dialog"
	QuestionDialog   Kind = "question-dialog"
	PlanDialog       Kind = "plan-dialog"
	PermissionDialog Kind = "permission-dialog"
	UnknownDialog    Kind = "unknown-dialog"
	InSubagent       Kind = "in-subagent"
)

// Why a message is held, or has the receipt that it has.
const (
	InboundSetting    Kind = "inbound-setting"
	BypassMismatch    Kind = "bypass-mismatch"
	Dropped           Kind = "dropped"
	GoalEndedFirst    Kind = "goal-ended-first"
	ObjectiveReplaced Kind = "objective-replaced"
	GoalTurnedOff     Kind = "goal-turned-off"
	OperatorDropped   Kind = "operator-dropped"
	NotCompleted      Kind = "not-completed"
	ProcessEnded      Kind = "process-ended"
	LeftBehind        Kind = "left-behind"
	SecondClient      Kind = "second-client"
	Rewound           Kind = "rewound"
	AnotherTurn       Kind = "another-turn"
	WorkEndedLater    Kind = "work-ended-later"
	NoAnswerInTime    Kind = "no-answer-in-time"
	NoRetry           Kind = "no-retry"
	NotInTranscript   Kind = "not-in-transcript"
	NeverAccepted     Kind = "never-accepted"
	LastTurn          Kind = "last-turn"
	LastTurnFailed    Kind = "last-turn-failed"
	NoTurn            Kind = "no-turn"
)

// Alerts.
const (
	OutageAlert       Kind = "outage"
	RefusalsAlert     Kind = "refusals"
	LimitAlert        Kind = "limit"
	BlockedAlert      Kind = "blocked"
	NoProgressAlert   Kind = "stuck"
	CheckInsAlert     Kind = "check-ins"
	DialogAlert       Kind = "dialog"
	FloorAlert        Kind = "floor"
	HungAlert         Kind = "hung"
	GoneAlert         Kind = "gone"
	DoorbellAlert     Kind = "doorbell"
	HooksAlert        Kind = "hooks"
	EndedAlert        Kind = "ended"
	SilenceAlert      Kind = "silence"
	MovedAlert        Kind = "moved"
	LaunchAlert       Kind = "launch"
	NoFirstAnswer     Kind = "no-first-answer"
	ShortLifeAlert    Kind = "short-life"
	FlagsAlert        Kind = "flags"
	ConfigAlert       Kind = "config"
	RulesAlert        Kind = "rules"
	SinkAlert         Kind = "sink"
	CopyAlert         Kind = "copy"
	HeldAlert         Kind = "held"
	AgentsGoalAlert   Kind = "agents-goal"
	RestoredAlert     Kind = "restored"
	LostAlert         Kind = "lost"
	FaultAlert        Kind = "fault"
	NoTranscriptAlert Kind = "no-transcript"
)

// Journal entries.
const (
	NowInState        Kind = "now-in-state"
	Armed             Kind = "armed"
	HeldOff           Kind = "held-off"
	LetTurnEnd        Kind = "let-turn-end"
	EndedWithNoHook   Kind = "ended-with-no-hook"
	OutageBegan       Kind = "outage-began"
	OutageOver        Kind = "outage-over"
	LimitReached      Kind = "limit-reached"
	Closing           Kind = "closing"
	GoalEnded         Kind = "goal-ended"
	Resumed           Kind = "resumed"
	Reviving          Kind = "reviving"
	Followed          Kind = "followed"
	Compacted         Kind = "compacted"
	ContextReading    Kind = "context-reading"
	AskedHandover     Kind = "asked-handover"
	AskedLastHandover Kind = "asked-last-handover"
	HandoverWritten   Kind = "handover-written"
	HandsReverted     Kind = "hands-reverted"
	CommandGiven      Kind = "command-given"
	CommandRefused    Kind = "command-refused"
	PromptRefused     Kind = "prompt-refused"
	CallRefused       Kind = "call-refused"
	DialogDeclined    Kind = "dialog-declined"
	PlanModeDenied    Kind = "plan-mode-denied"
	ScreenDenied      Kind = "screen-denied"
	WorkerDenied      Kind = "worker-denied"
	WorkHalted        Kind = "work-halted"
	MessageQueued     Kind = "message-queued"
	MessageHandedOver Kind = "message-handed-over"
	MessageRequeued   Kind = "message-requeued"
	MessageSettled    Kind = "message-settled"
)

// Answers to commands and messages.
const (
	Status            Kind = "status"
	Help              Kind = "help"
	Notice            Kind = "notice"
	GoalStarted       Kind = "goal-started"
	ObjectiveSet      Kind = "objective-set"
	ObjectiveAdded    Kind = "objective-added"
	ObjectiveRestored Kind = "objective-restored"
	SetWasCommand     Kind = "set-was-command"
	DroppedPending    Kind = "dropped-pending"
	RunsUntil         Kind = "runs-until"
	GoingOn           Kind = "going-on"
	GoesOn            Kind = "goes-on"
	GoalPaused        Kind = "goal-paused"
	GoalOff           Kind = "goal-off"
	SettingsCleared   Kind = "settings-cleared"
	TurnGoesOn        Kind = "turn-goes-on"
	ShiftStandsDown   Kind = "shift-stands-down"
	NotRunning        Kind = "not-running"
	Setting           Kind = "setting"
	AllSettings       Kind = "all-settings"
	HandoverAppended  Kind = "handover-appended"
	RulesSet          Kind = "rules-set"
	RulesFrom         Kind = "rules-from"
	RulesShown        Kind = "rules-shown"
	InstructionQueued Kind = "instruction-queued"
	Queued            Kind = "queued"
	HeldMessage       Kind = "held-message"
	HeldHelp          Kind = "held-help"
	NoneHeld          Kind = "none-held"
	Released          Kind = "released"
	Discarded         Kind = "discarded"
	WakeDropped       Kind = "wake-dropped"
	StoppedMeanwhile  Kind = "stopped-meanwhile"
	Halted            Kind = "halted"
)

// What a wait has come to.
const (
	HeldForOperator Kind = "held-for-operator"
	StaysQueued     Kind = "stays-queued"
	SessionIs       Kind = "session-is"
	OwnWorkRuns     Kind = "own-work-runs"
)

// When a queued message goes out.
const (
	OutWhenReleased Kind = "out-when-released"
	OutWhenResumed  Kind = "out-when-resumed"
	OutWhenActive   Kind = "out-when-active"
	OutAtBatch      Kind = "out-at-batch"
	OutAfterOthers  Kind = "out-after-others"
	OutAtStop       Kind = "out-at-stop"
	OutAfterHold    Kind = "out-after-hold"
	OutWithoutBell  Kind = "out-without-bell"
	OutNow          Kind = "out-now"
)

// Warnings.
const (
	PlanModeWarning    Kind = "plan-mode-warning"
	DefaultModeWarning Kind = "default-mode-warning"
	AcceptEditsWarning Kind = "accept-edits-warning"
	ScriptWarning      Kind = "script-warning"
	NoTicksWarning     Kind = "no-ticks-warning"
	NoDoorbellWarning  Kind = "no-doorbell-warning"
	IsolationWarning   Kind = "isolation-warning"
	CredentialsWarning Kind = "credentials-warning"
)

// Refusals.
const (
	OperatorOnly        Kind = "operator-only"
	TypeItYourself      Kind = "type-it-yourself"
	StartItAgain        Kind = "start-it-again"
	StartItYourself     Kind = "start-it-yourself"
	NotTyped            Kind = "not-typed"
	NotTheClient        Kind = "not-the-client"
	PromptNotTheClients Kind = "prompt-not-the-clients"
	GoalIsElsewhere     Kind = "goal-is-elsewhere"
	NoGoal              Kind = "no-goal"
	GoalHasMoved        Kind = "goal-has-moved"
	AlreadyEnded        Kind = "already-ended"
	CannotGoOn          Kind = "cannot-go-on"
	NothingToUndo       Kind = "nothing-to-undo"
	ObjectiveTooLong    Kind = "objective-too-long"
	NotAShift           Kind = "not-a-shift"
	BadHandoverPath     Kind = "bad-handover-path"
	CannotLaunch        Kind = "cannot-launch"
	FlagHoldsCredential Kind = "flag-holds-credential"
	BadRulesFile        Kind = "bad-rules-file"
	RulesUnreadable     Kind = "rules-unreadable"
	SendUsage           Kind = "send-usage"
	NoSuchHeld          Kind = "no-such-held"
	EmptyMessage        Kind = "empty-message"
	LongMessage         Kind = "long-message"
	MailboxFull         Kind = "mailbox-full"
	InboundRefused      Kind = "inbound-refused"
	HopLimit            Kind = "hop-limit"
	RateLimit           Kind = "rate-limit"
)
