package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/campaign"
	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/dump"
	"github.com/upgradecheck/upgradecheck/framework/report"
)

// Reports finds the artifact folders in and below some folders, each once. unread says which gave no report, and why.
func Reports(roots []string) (reports []*report.Report, unread []string, err error) {
	seen := map[string]bool{}
	for _, root := range roots {
		dirs, err := artifactFolders(root)
		if err != nil {
			return nil, nil, err
		}
		if len(dirs) == 0 {
			unread = append(unread, fmt.Sprintf("%s: it has no %s or %s", root, report.JSONName, dump.RecordingName))
		}
		for _, dir := range dirs {
			resolved, _ := filepath.Abs(dir)
			if target, err := filepath.EvalSymlinks(resolved); err == nil {
				resolved = target
			}
			if seen[resolved] {
				continue
			}
			seen[resolved] = true
			if r, err := reportOf(dir); err != nil {
				unread = append(unread, fmt.Sprintf("%s: %v", dir, err))
			} else {
				r.Dir = dir
				reports = append(reports, r)
			}
		}
	}
	return reports, unread, nil
}

func artifactFolders(root string) (dirs []string, err error) {
	info, err := os.Stat(root)
	switch {
	case err != nil:
		return nil, err
	case !info.IsDir() && slices.Contains([]string{report.JSONName, dump.RecordingName}, info.Name()):
		return []string{filepath.Dir(root)}, nil
	case !info.IsDir():
		return nil, nil
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && campaign.IsAside(filepath.Join(root, name)) && name != "." {
			return fs.SkipDir
		}
		if err == nil && (entry.Name() == report.JSONName || entry.Name() == dump.RecordingName) {
			dirs = append(dirs, filepath.Join(root, path.Dir(name)))
		}
		return err
	})
	return dirs, err
}

// reportOf judges the recording of a run that was killed before it wrote a report, so that such runs are not left out of the rates.
func reportOf(dir string) (*report.Report, error) {
	r, readErr := readReport(filepath.Join(dir, report.JSONName))
	if readErr == nil {
		return r, nil
	}
	evidence, err := Load([]string{filepath.Join(dir, dump.RecordingName)}, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, readErr
	} else if err != nil {
		return nil, err
	}
	settings, err := RecordedConfig(evidence.Timeline)
	if err != nil {
		return nil, err
	}
	return Judge(evidence.Timeline, settings, check.SelectionOf(evidence.Header))
}

func readReport(name string) (*report.Report, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var r report.Report
	switch err := json.Unmarshal(text, &r); {
	case r.Version > report.Version:
		return nil, fmt.Errorf("its report has version %d, and this upgradecheck reads up to %d; use a newer one", r.Version, report.Version)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", report.JSONName, err)
	case r.Version == 0 || r.Verdict == "":
		return nil, fmt.Errorf("its %s is not upgradecheck's", report.JSONName)
	}
	return &r, nil
}
