package hookrt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/hookmgr/hookmgr/policy/place"
)

// ExplainSandbox adds the cause and the cure to a write that the client's sandbox refused. The entries name
// only the commands for messages, since others can run a program.
func ExplainSandbox(err error) error {
	if os.Getenv("SANDBOX_RUNTIME") == "" || !errors.Is(err, syscall.EROFS) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	// The client matches a command as it is written.
	program := place.Own{Home: os.Getenv("HOME")}.Shorten(os.Args[0])
	return fmt.Errorf("%w\nThe client's sandbox keeps this command from hookmgr's state. The operator can mend that by adding "+
		`"%[2]s send *", "%[2]s ask *" and "%[2]s wait *" to sandbox.excludedCommands in the client's settings. `+
		"It then works as a command by itself, with no pipe or &&", err, program)
}
