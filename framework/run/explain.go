package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/custom"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/dump"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Evidence is a recording, a dump, or one look at a cluster.
type Evidence struct {
	*timeline.Timeline
	// recordingPath is that of the recording that was read, if one was.
	recordingPath string
	// entries, less the end line, are kept of a snapshot, which has no recording yet.
	entries []recording.Entry
	// logs fetches those that some causes ask for.
	logs func([]diagnose.Cause) ([]recording.Entry, error)
}

// Load reads files, folders and archives; "-" is standard input.
func Load(paths []string, stdin io.Reader) (*Evidence, error) {
	d, err := dump.Read(paths, stdin)
	if err != nil {
		return nil, err
	}
	if d.Recording != nil {
		e := &Evidence{Timeline: d.Recording, recordingPath: d.RecordingPath}
		// Only a runner writes these, and it writes a header first.
		if e.Header == nil && (e.Ended != "" || len(e.Probes) > 0) {
			return nil, fmt.Errorf("%s has no header line, so its beginning is cut off; if it was split, join the parts", d.RecordingPath)
		}
		if e.Header == nil && !e.Has(kinds.ClusterVersion) {
			return nil, fmt.Errorf("%s has neither a header line nor a ClusterVersion, so there is nothing to judge", paths[0])
		}
		return e, nil
	}
	e := snapshot(d.Entries())
	e.logs = func(causes []diagnose.Cause) ([]recording.Entry, error) {
		return d.Logs(func(log recording.Log) bool {
			return slices.ContainsFunc(causes, func(c diagnose.Cause) bool { return c.Logs.Include(e.Timeline, log) })
		})
	}
	return e, nil
}

// Look reads a cluster once, and writes nothing to it.
func Look(ctx context.Context, c *cluster.Cluster) (*Evidence, error) {
	return look(ctx, c, func(*recording.Header, *recording.Writer) {})
}

// LookBefore is Look for preflight. It also reads the alerts that fire, and evaluates the config's checks for before an upgrade.
func LookBefore(ctx context.Context, c *cluster.Cluster, o collect.Options) (*Evidence, error) {
	checks, err := custom.Prepare(ctx, c, o, config.Before)
	if err != nil {
		return nil, err
	}
	return look(ctx, c, func(header *recording.Header, out *recording.Writer) {
		header.Alerts = collect.AlertsNow(ctx, c, o, out)
		checks.Evaluate(ctx, config.Before, out)
	})
}

func look(ctx context.Context, c *cluster.Cluster, recordMore func(*recording.Header, *recording.Writer)) (*Evidence, error) {
	if err := c.Require(ctx, c.ToRead("list")...); err != nil {
		return nil, err
	}
	out := newWriter(io.Discard, c, time.Time{})
	taken := &recording.Snapshot{From: out.Now()}
	header := &recording.Header{Version: recording.Version, Command: "explain", Server: c.Server, Client: c.Selection, Snapshot: taken}
	out.Append(recording.Entry{Type: recording.TypeHeader, Header: header})
	if err := collect.Snapshot(ctx, c, out); err != nil {
		return nil, err
	}
	if !c.Serves(kinds.ClusterVersion) {
		collect.Servers(ctx, c, out)
		collect.DeprecatedAPIs(ctx, c, out)
	}
	recordMore(header, out)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, _, _ := out.Unread() // nothing is written, so nothing can fail
	e := snapshot(entries)
	taken.To = e.End
	e.logs = func(causes []diagnose.Cause) ([]recording.Entry, error) {
		collect.Logs(ctx, c, podsToRead(e.Timeline, causes), out)
		logs, _, _ := out.Unread()
		return logs, ctx.Err()
	}
	return e, nil
}

func snapshot(entries []recording.Entry) *Evidence {
	e := &Evidence{Timeline: timelineOf(entries), entries: entries}
	e.Add(endOfSnapshot(e.End))
	return e
}

func endOfSnapshot(at time.Time) recording.Entry {
	return recording.Entry{Time: at, Type: recording.TypeEnd, End: &recording.End{Reason: recording.EndSnapshot}}
}

func timelineOf(entries []recording.Entry) *timeline.Timeline {
	t := &timeline.Timeline{}
	for _, entry := range entries {
		t.Add(entry)
	}
	return t
}

// Examine judges a snapshot twice if its causes ask for logs, so that no log is read without a question.
func (e *Evidence) Examine(judge func(*timeline.Timeline) (*report.Report, error), noLogs bool) (*report.Report, error) {
	r, err := judge(e.Timeline)
	if err != nil || noLogs {
		return r, err
	}
	added, err := e.AddLogs(r.Causes)
	if err != nil || !added {
		return r, err
	}
	return judge(e.Timeline)
}

// AddLogs reads the logs of a snapshot that some causes ask for. A recording has its logs already.
func (e *Evidence) AddLogs(causes []diagnose.Cause) (added bool, err error) {
	if e.logs == nil || len(causes) == 0 {
		return false, nil
	}
	logs, err := e.logs(causes)
	if err != nil {
		return false, err
	}
	for _, entry := range logs {
		entry.Time = e.End
		e.Add(entry)
		e.entries = append(e.entries, entry)
	}
	return len(logs) > 0, nil
}

// Reconfigure takes a config in place of the recording's, but for how that was sampled, which is a fact.
func (e *Evidence) Reconfigure(settings config.Config) (config.Config, error) {
	recorded, err := RecordedConfig(e.Timeline)
	if err != nil {
		return settings, err
	}
	if e.Watched() {
		settings.Probe = recorded.Probe
	}
	return settings, CheckNames(e.Timeline, settings)
}

// IsIn says whether the evidence is the recording in an artifact folder.
func (e *Evidence) IsIn(dir string) bool {
	own, ownErr := os.Stat(e.recordingPath)
	held, heldErr := os.Stat(filepath.Join(dir, dump.RecordingName))
	return ownErr == nil && heldErr == nil && os.SameFile(own, held)
}

// Keep saves a snapshot as a recording, which is redacted and far smaller than its dump. One that is there already stays.
func (e *Evidence) Keep(dir string, c config.Config, selection check.Selection) error {
	if e.entries == nil {
		return nil
	}
	e.Header.Config = c.Effective()
	selection.Record(e.Header)
	file, err := createRecording(dir)
	if err != nil {
		return err
	}
	return errors.Join(recording.Write(file, append(e.entries, endOfSnapshot(e.End))), file.Close())
}
