package campaign

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	// definitionName is the file that says which campaign a folder is of.
	definitionName = "campaign.json"
	// resultName is written last in a run's folder, so a run that has it has ended.
	resultName = "campaign-run.json"
	// asideName is the folder for what is no run of the campaign's own: interrupted runs, and those that shrink a plan.
	asideName = "aside"
)

// IsAside says whether a folder is one that a summary of the campaign leaves out.
func IsAside(dir string) bool {
	if filepath.Base(dir) != asideName {
		return false
	}
	_, err := os.Stat(filepath.Join(filepath.Dir(dir), definitionName))
	return err == nil
}

// claim refuses a folder that holds another campaign, whose runs would pass for this one's.
func (c *Campaign) claim() error {
	own, err := json.Marshal(struct {
		Faults     []string `json:"faults"`
		Definition []string `json:"definition"`
	}{c.Faults, c.Definition})
	if err != nil {
		return err
	}
	name := filepath.Join(c.Dir, definitionName)
	held, err := os.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return cmp.Or(os.MkdirAll(c.Dir, 0o755), os.WriteFile(name, own, 0o644))
	case err == nil && !bytes.Equal(held, own):
		return fmt.Errorf("%s holds a campaign with other flags or another config; choose another --artifact-dir", c.Dir)
	}
	return err
}

func load(dir string) (run Run, ended bool) {
	text, err := os.ReadFile(filepath.Join(dir, resultName))
	ended = err == nil && json.Unmarshal(text, &run) == nil
	run.Dir = dir
	return run, ended
}

func save(run Run) error {
	text, err := json.MarshalIndent(run, "", "  ")
	return cmp.Or(err, os.WriteFile(filepath.Join(run.Dir, resultName), text, 0o644))
}

// setAside moves the folder of a run that did not end out of the way, if there is one.
func (c *Campaign) setAside(dir string) error {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	aside := filepath.Join(c.Dir, asideName)
	if err := os.MkdirAll(aside, 0o755); err != nil {
		return err
	}
	parent, err := os.MkdirTemp(aside, "unfinished-")
	if err != nil {
		return err
	}
	return os.Rename(dir, filepath.Join(parent, filepath.Base(dir)))
}
