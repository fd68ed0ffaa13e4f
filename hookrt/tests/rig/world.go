package rig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	user       = "dev"
	systemPath = "/usr/bin:/bin"
	dummyKey   = "sk-ant-dummy-for-the-scripted-api-on-loopback"
	dummyToken = "sk-ant-oat01-dummy-for-the-scripted-api-on-loopback"
)

// A World is one user's machine in a scratch folder. It is removed when its T
// cleans up, unless $HOOKMGR_RIG_KEEP is set.
type World struct {
	Root string // holds everything else
	Home string
	API  *API // answers every client that is not opened [Via] another

	// Patience bounds each wait. It is long because only a failure spends it.
	Patience time.Duration

	t       T
	options options
	placed  sync.Once

	mu       sync.Mutex
	skew     time.Duration
	slept    time.Duration
	apis     []*API
	sessions []*Session
	started  []process
}

// New creates a world with the client on its PATH and no project yet.
func New(t T, opts ...Option) *World {
	t.Helper()
	w := &World{t: t, Patience: defaultPatience, options: options{home: user, mode: "default"}}
	for _, opt := range opts {
		opt(&w.options)
	}
	claude := w.options.client
	if claude == "" {
		var err error
		claude, err = Client()
		w.must(err)
	}

	// The name is short because the client puts sockets below it, and free of
	// symlinks because the client keys trust by the real path.
	root, err := os.MkdirTemp("", "rig")
	w.must(err)
	w.Root, err = filepath.EvalSymlinks(root)
	w.must(err)
	w.Home = filepath.Join(w.Root, "home", w.options.home)
	t.Cleanup(w.close)

	for _, dir := range []string{w.configDir(), w.tempDir(), w.binDir()} {
		w.must(os.MkdirAll(dir, 0o700))
	}
	w.must(os.Symlink(claude, filepath.Join(w.binDir(), "claude")))
	if w.options.onPath {
		w.must(os.Symlink(w.Binary(), filepath.Join(w.binDir(), "hookmgr")))
	}
	w.API = w.NewAPI(Always(Say("Done.")))
	w.writeStandIns()
	w.writeConfig()
	return w
}

// Env is the whole environment of a client or command. Nothing in it is inherited.
func (w *World) Env() []string {
	credential := "ANTHROPIC_API_KEY=" + dummyKey
	if w.options.subscription {
		credential = "CLAUDE_CODE_OAUTH_TOKEN=" + dummyToken
	}
	return slices.Concat([]string{
		"HOME=" + w.Home,
		"USER=" + user,
		"LOGNAME=" + user,
		"SHELL=/bin/bash",
		"PATH=" + w.binDir() + ":" + w.standInDir() + ":" + systemPath,
		"TERM=xterm-256color",
		"LANG=C.UTF-8",
		"TMPDIR=" + w.tempDir(),
		"XDG_RUNTIME_DIR=" + w.tempDir(),
		"CLAUDE_CODE_TMPDIR=" + w.tempDir(),
		"GIT_CONFIG_NOSYSTEM=1",

		credential,
		"ANTHROPIC_BASE_URL=" + w.API.URL,
		// The API refuses to be a proxy, which keeps all other traffic on loopback.
		"HTTPS_PROXY=" + w.API.URL,
		"HTTP_PROXY=" + w.API.URL,
		"NO_PROXY=127.0.0.1,localhost",
		"DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",

		// An API error ends the turn at once.
		"CLAUDE_CODE_MAX_RETRIES=0",
		// Requests for suggestions and recaps look like the agent's own.
		"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=false",
		"CLAUDE_CODE_ENABLE_AWAY_SUMMARY=0",
		// Only the main screen has scrollback.
		"CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN=1",
		// Root, as in a CI container, gets bypassPermissions only in a sandbox.
		"IS_SANDBOX=1",
	}, w.options.env)
}

// Project creates a trusted git repository with one empty commit, at name below the home folder.
func (w *World) Project(name string) string {
	w.t.Helper()
	dir := filepath.Join(w.Home, name)
	w.must(os.MkdirAll(dir, 0o755))
	w.Command(dir, "git", "init", "-q").Must()
	w.Command(dir, "git", "commit", "-q", "--allow-empty", "-m", "Start").Must()
	w.Trust(dir)
	return dir
}

// WriteFile writes a file, creating the folders above it.
func (w *World) WriteFile(path, content string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(content), 0o644))
}

// ReadFile returns a file's content, or "" while it does not exist.
func (w *World) ReadFile(path string) string {
	w.t.Helper()
	content, err := os.ReadFile(path)
	if !os.IsNotExist(err) {
		w.must(err)
	}
	return string(content)
}

func (w *World) configDir() string { return filepath.Join(w.Home, ".claude") }
func (w *World) tempDir() string   { return filepath.Join(w.Root, "tmp") }
func (w *World) binDir() string    { return filepath.Join(w.Root, "bin") }

func (w *World) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("rig: %v", err)
	}
}

// writeProgram keeps forks out while the file is open: a child that inherits
// the descriptor makes running the program fail with "text file busy".
func writeProgram(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, 0o755)
}

// quote makes text one word for sh.
func quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
