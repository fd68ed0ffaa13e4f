package hookrt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// projectFile is the part of .pai/project.yaml that says where status goes.
type projectFile struct {
	Status struct {
		Sink  string `yaml:"sink"`
		Forge struct {
			Repo   string `yaml:"repo"`
			Anchor string `yaml:"anchor"`
		} `yaml:"forge"`
	} `yaml:"status"`
}

func (*facts) Sink(root string) (handover.Sink, error) {
	info, err := os.Stat(filepath.Join(root, "Notes"))
	sink := handover.Sink{Notes: err == nil && info.IsDir()}
	for dir := root; ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, ".pai", "project.yaml")
		text, err := files.ReadText(path, 1<<20)
		if err == nil && !place.Within(files.Real(path), files.Real(dir)) {
			err = fmt.Errorf("%s is a link out of its project", path)
		} else if err == nil {
			if sink.Repo, sink.Anchor, err = forgeIn(text); err != nil {
				err = fmt.Errorf("%s: %w", path, err)
			}
		}
		switch {
		case err == nil:
			return sink, nil
		case !errors.Is(err, fs.ErrNotExist):
			return sink, err
		case dir == filepath.Dir(dir):
			return sink, nil
		}
	}
}

func forgeIn(text string) (repo, anchor string, err error) {
	var project projectFile
	if err := yaml.Unmarshal([]byte(text), &project); err != nil {
		return "", "", errors.New(yaml.FormatError(err, false, false))
	} else if !strings.EqualFold(project.Status.Sink, "forge") {
		return "", "", nil
	}
	forge := project.Status.Forge
	if forge.Repo == "" || forge.Anchor == "" {
		return "", "", errors.New("status.sink is forge, which needs status.forge.repo and status.forge.anchor (quote an anchor that starts with #)")
	}
	// They are named to the model in hookmgr's voice, so they cannot hold a sentence.
	if strings.ContainsFunc(forge.Repo+forge.Anchor, unicode.IsSpace) {
		return "", "", errors.New("status.forge.repo and status.forge.anchor are one word each")
	}
	return plain.Line(forge.Repo, 200), plain.Line(forge.Anchor, 200), nil
}
