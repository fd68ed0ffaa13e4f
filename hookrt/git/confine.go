package git

import (
	"cmp"
	"os"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// ownBranchOnly is a reference-transaction hook.
const ownBranchOnly = `#!/bin/sh
[ "$1" = prepared ] || exit 0
own=refs/heads/$(git config hookmgr.branch)
while read -r _ _ ref; do
	case $ref in
	"$own") ;;
	refs/heads/* | refs/stash)
		echo "hookmgr: a worker changes only its own branch, and not $ref" >&2
		exit 1
		;;
	esac
done
`

// Confine returns git settings, as keys and values, under which a worker pushes to none of the repository's remotes, changes no
// branch but its OwnBranch, and meets no hook or signing prompt. The files that they name go in dir. Other repositories, such as
// those that tests make, keep their hooks and branches.
func (r Repo) Confine(dir string) (settings [][2]string, err error) {
	config := "[commit]\ngpgSign = false\n[gc]\nauto = 0\n[core]\nhooksPath = \"" + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(dir) + "\"\n"
	if err := cmp.Or(os.MkdirAll(dir, 0o700), renameio.WriteFile(dir+"/config", []byte(config), 0o600, renameio.WithTempDir(dir)),
		renameio.WriteFile(dir+"/reference-transaction", []byte(ownBranchOnly), 0o700, renameio.WithTempDir(dir))); err != nil {
		return nil, err
	}
	for _, gitDirs := range []string{"", "/worktrees/*"} {
		settings = append(settings, [2]string{"includeIf.gitdir:" + plain.GlobQuote(r.CommonDir) + gitDirs + ".path", dir + "/config"})
	}
	remotes, _, err := r.asks(r.Project, "config", "-z", "--get-regexp", `^remote\..*\.(push)?url$`)
	for entry := range strings.SplitSeq(remotes, "\x00") {
		key, url, found := strings.Cut(entry, "\n")
		// What follows the scheme may hold a credential.
		if scheme, rest, _ := strings.Cut(url, "://"); strings.Contains(rest, "@") {
			url = scheme + "://"
		}
		// Git rewrites a pushurl only as it does any other address.
		if strings.HasSuffix(key, ".pushurl") {
			settings = append(settings, [2]string{"url.workers-do-not-push://.insteadOf", url})
		} else if found {
			settings = append(settings, [2]string{"url.workers-do-not-push://.pushInsteadOf", url})
		}
	}
	return settings, err
}

// OwnBranch is the setting that names one worker's branch.
func OwnBranch(branch string) [2]string { return [2]string{"hookmgr.branch", branch} }
