package run

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/collect"
	"github.com/upgradecheck/upgradecheck/test/conformance"
)

// Open reads a recording, given its file or its artifact folder.
func Open(path string) (*timeline.Timeline, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, RecordingName)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	t, err := timeline.Read(path, file)
	if err == nil && t.Header == nil && !t.Has("ClusterVersion") {
		err = fmt.Errorf("%s has neither a header line nor a ClusterVersion, so there is nothing to judge", path)
	}
	return t, err
}

// RecordedConfig is the configuration that a recording was made with, or else the default.
func RecordedConfig(t *timeline.Timeline) (config.Config, error) {
	if t.Header == nil {
		return config.Default(), nil
	}
	return config.Default().With("the recording's config", t.Header.Config)
}

// Judge runs the specs over a recording and diagnoses what they find.
func Judge(t *timeline.Timeline, c config.Config, labelFilter string) (*report.Report, error) {
	upgrades := invariant.Measure(t, c)
	checks, err := conformance.Upgrades(upgrades, c).Run(labelFilter)
	if err != nil {
		return nil, err
	}
	return report.Build(t, c, upgrades, checks), nil
}

// Preflight reads a cluster once and judges whether it could be upgraded to a version, which may be "".
func Preflight(ctx context.Context, c *cluster.Cluster, settings config.Config, target, labelFilter string) (*report.Report, error) {
	if err := c.Require(ctx, c.ToRead("list")...); err != nil {
		return nil, err
	}
	out := recording.NewWriter(io.Discard)
	out.Append(recording.Entry{Type: recording.TypeHeader, Header: &recording.Header{Version: recording.Version, Command: "preflight"}})
	if err := collect.Snapshot(ctx, c, out); err != nil {
		return nil, err
	}
	var t timeline.Timeline
	entries, _, _ := out.Unread() // nothing is written, so nothing can fail
	for _, entry := range entries {
		t.Add(entry)
	}
	return JudgePreflight(&t, settings, target, labelFilter)
}

// JudgePreflight judges the cluster as it is at the end of a recording.
func JudgePreflight(t *timeline.Timeline, c config.Config, target, labelFilter string) (*report.Report, error) {
	checks, err := conformance.Preflight(invariant.Cluster{Timeline: t, Target: target}).Run(labelFilter)
	if err != nil {
		return nil, err
	}
	return report.Build(t, c, nil, checks), nil
}
