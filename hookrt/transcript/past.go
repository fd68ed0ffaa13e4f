package transcript

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

const (
	// maxFolderName is where the client cuts the name of a transcript folder, and adds a hash of its own.
	maxFolderName = 200
	suffix        = ".jsonl"
)

// PastSession is a conversation that can be resumed.
type PastSession struct {
	ID string
	// Dir is the folder to resume it in, with links resolved.
	Dir string
	// Title and FirstPrompt are one redacted line each. Either can be empty.
	Title, FirstPrompt string
	Started, Ended     time.Time
}

// Past lists the top-level interactive sessions that were started in dir and had a turn, the latest to
// end first. Those that still run are among them. It reads only each file's ends, and passes over a file
// that cannot be read.
func Past(configDir, dir string) ([]PastSession, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// The client goes by the real path. A folder that has been removed still has its transcripts.
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	folders, err := foldersOf(filepath.Join(configDir, "projects"), dir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, folder := range folders {
		entries, err := readFolder(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if id, ok := strings.CutSuffix(entry.Name(), suffix); ok && isSessionID(id) {
				paths = append(paths, folder+"/"+entry.Name())
			}
		}
	}
	sessions := describe(paths, dir)
	slices.SortFunc(sessions, func(a, b PastSession) int { return cmp.Or(b.Ended.Compare(a.Ended), cmp.Compare(a.ID, b.ID)) })
	return sessions, nil
}

// describe returns the sessions of dir's among the transcripts.
func describe(paths []string, dir string) []PastSession {
	sessions, reader := make([]PastSession, len(paths)), newEndReader()
	for i, path := range paths {
		sessions[i], _ = reader.session(path, dir)
	}
	return slices.DeleteFunc(sessions, func(s PastSession) bool { return s.ID == "" })
}

// folderName is the client's name for a folder's transcripts, before any cut: each UTF-16 unit that is
// not an ASCII letter or digit becomes a dash.
func folderName(dir string) string {
	var name strings.Builder
	for _, r := range dir {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			name.WriteRune(r)
		} else {
			name.WriteString("--"[:utf16.RuneLen(r)])
		}
	}
	return name.String()
}

// foldersOf returns the folders that may hold dir's transcripts. The client does not promise its hash,
// so every folder with the same start will do.
func foldersOf(projects, dir string) ([]string, error) {
	name := folderName(dir)
	if len(name) <= maxFolderName {
		return []string{filepath.Join(projects, name)}, nil
	}
	entries, err := readFolder(projects)
	var folders []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name[:maxFolderName]+"-") {
			folders = append(folders, filepath.Join(projects, entry.Name()))
		}
	}
	return folders, err
}

func readFolder(path string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// startedIn reports whether a transcript among dir's is its own, given the first folder that it names.
// That is another folder if /clear came after a cd, so it counts against dir only where it, or a folder
// above it, could have put the transcript there.
func startedIn(dir, cwd string) bool {
	name := folderName(dir)
	if cwd == dir || len(name) > maxFolderName {
		return cwd == dir
	}
	for ; cwd != filepath.Dir(cwd); cwd = filepath.Dir(cwd) {
		if folderName(cwd) == name {
			return cwd == dir
		}
	}
	return true
}

// isSessionID leaves out the files of subagents, and names that would be unsafe in a command line.
func isSessionID(name string) bool {
	return len(name) == 36 && name[0] != '-' && strings.Trim(name, "0123456789abcdefABCDEF-") == ""
}
