package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// WriteJSON writes report.json.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// JSONName is the report's file in an artifact folder.
const JSONName = "report.json"

// Formats are the choices that the files leave.
type Formats struct {
	// NoFlakes makes a warning a plain pass in junit.
	NoFlakes  bool
	Intervals bool
}

// Save writes every report into a folder, and returns their paths. One that fails does not keep the others from being written.
func (r *Report) Save(dir string, formats Formats) (paths []string, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	save := func(name string, write func(io.Writer) error) {
		paths = append(paths, filepath.Join(dir, name))
		err = errors.Join(err, replace(filepath.Join(dir, name), write))
	}
	save("upgrade-summary.html", r.WriteHTML)
	save("upgrade-summary.md", r.WriteMarkdown)
	save("junit_upgrade.xml", func(w io.Writer) error { return r.WriteJUnit(w, formats) })
	save(JSONName, r.WriteJSON)
	if formats.Intervals {
		save("e2e-events_"+r.From.UTC().Format("20060102-150405")+".json", r.WriteIntervals)
	}
	return paths, err
}

// replace writes and then renames, since one torn junit file makes ci-search drop the whole job.
func replace(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	temporary := path + ".tmp"
	if err := os.WriteFile(temporary, content.Bytes(), 0o644); err != nil {
		return errors.Join(err, os.RemoveAll(temporary))
	}
	return os.Rename(temporary, path)
}
