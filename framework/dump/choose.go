package dump

import (
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// recorded is a recording that was found.
type recorded struct {
	path     string
	named    bool
	timeline *timeline.Timeline
	err      error
}

// isSnapshot is true of what explain saved of a dump.
func (r recorded) isSnapshot() bool { return r.err == nil && r.timeline.Snapshot() }

// choose judges a recording or a dump, never both. It leaves neither out without a word.
func (r *reader) choose() error {
	dumped := slices.IndexFunc(r.files, func(file *contents) bool { return slices.ContainsFunc(file.objects, showsACluster) })
	var runs []recorded
	for _, found := range r.recordings {
		if found.named || !found.isSnapshot() || dumped < 0 {
			runs = append(runs, found)
		}
	}
	switch {
	case len(runs) == 0:
		return r.assembleBeside(r.recordings)
	case len(runs) > 1:
		return fmt.Errorf("%s and %s are both recordings; give one at a time, or use `upgradecheck summary`", runs[0].path, runs[1].path)
	case runs[0].err != nil:
		return runs[0].err
	case runs[0].named && slices.ContainsFunc(r.files, func(file *contents) bool { return len(file.objects) > 0 }):
		return fmt.Errorf("%s is a recording, which is judged alone; leave out the other paths", runs[0].path)
	}
	r.Recording = runs[0].timeline
	r.RecordingPath = runs[0].path
	if dumped >= 0 {
		r.Recording.Unjudged = fmt.Sprintf("%s is part of a dump, which is not judged together with the recording %s; give explain one of the two", r.files[dumped].path, runs[0].path)
	}
	return nil
}

// showsACluster tells a dump from a manifest that happens to lie in an artifact folder.
func showsACluster(o found) bool {
	return slices.Contains([]string{"ClusterVersion", "ClusterOperator", "MachineConfigPool", "Node"}, kindOf(o))
}

// assembleBeside takes the dump in place of snapshots that were saved beside it, unless one of those is newer.
func (r *reader) assembleBeside(snapshots []recorded) error {
	if err := r.assemble(); err != nil {
		return err
	}
	for _, saved := range snapshots {
		if saved.timeline.End.After(r.snapshot.To) {
			return fmt.Errorf("%s is a snapshot that is newer than the dump beside it; give one of the two", saved.path)
		}
	}
	return nil
}
