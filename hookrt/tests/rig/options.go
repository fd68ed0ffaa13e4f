package rig

import "time"

// An Option shapes a new World.
type Option func(*options)

type options struct {
	home         string
	binary       string
	client       string
	onPath       bool
	mode         string
	allow        []string
	idleAfter    time.Duration
	subscription bool
	env          []string
}

// HomeNamed names the home folder, for example "dev größe 100%".
func HomeNamed(name string) Option { return func(o *options) { o.home = name } }

// UseBinary replaces the hookmgr built from the checkout with the one at path.
func UseBinary(path string) Option { return func(o *options) { o.binary = path } }

// UseClient puts the program at path in the place of the real client.
func UseClient(path string) Option { return func(o *options) { o.client = path } }

// HookmgrOnPath puts hookmgr on the PATH of clients and commands. Cron's PATH never has it.
func HookmgrOnPath() Option { return func(o *options) { o.onPath = true } }

// Mode sets the user's permission mode, such as "acceptEdits" or
// "bypassPermissions". Without it the mode is "default".
func Mode(mode string) Option { return func(o *options) { o.mode = mode } }

// Allow adds rules such as "Bash" to the user's allow list, which starts empty.
func Allow(rules ...string) Option { return func(o *options) { o.allow = append(o.allow, rules...) } }

// IdleAfter shortens the minute between the end of a turn and the idle notification.
func IdleAfter(d time.Duration) Option { return func(o *options) { o.idleAfter = d } }

// Subscription logs the client in with a dummy OAuth token in place of the
// dummy key. Only such a client reads [UsageLimit] as a usage limit.
func Subscription() Option { return func(o *options) { o.subscription = true } }

// WorldEnv adds NAME=value pairs to the environment of every client and command.
func WorldEnv(pairs ...string) Option { return func(o *options) { o.env = append(o.env, pairs...) } }
