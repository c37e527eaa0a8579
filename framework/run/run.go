// Package run tells the story of one run: check, record, request, follow, judge.
package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/monitors/collect"
)

// Options are those of Upgrade and Watch.
type Options struct {
	collect.Options
	ArtifactDir string
	LabelFilter string
	// Timeout of zero means none.
	Timeout  time.Duration
	FailFast bool
	// StallEndsCommand is set when the user has asked for a stall to end the upgrade command.
	StallEndsCommand bool
	NoLogs           bool
	// Seed picks the victims of the config's faults.
	Seed     uint64
	Progress io.Writer
	// Terminal, if Progress is one, gets a live view.
	Terminal *Terminal
}

// UpgradeOptions add what only Upgrade needs.
type UpgradeOptions struct {
	Options
	// Targets are the hops to request through ClusterVersion. There are none if Command does the upgrade.
	Targets                []upgrade.Target
	Command, ExpectVersion string
	DryRun                 bool
	KeepRequest            bool
	RequirePreflight       bool
	AckAdminGates          bool
	Canaries               bool
	// FaultImage and CanaryImage, if set, are those of the pods.
	FaultImage, CanaryImage string
	// Confirm, if set, is asked before the cluster is changed.
	Confirm func(context.Context) error
}

// Upgrade begins an upgrade, records it and judges it. A dry run has no report.
// When preflight is required and fails, the report is preflight's. There may be both a report and an error.
func Upgrade(ctx context.Context, c *cluster.Cluster, o UpgradeOptions) (*report.Report, error) {
	p, err := prepare(ctx, c, o)
	if err != nil {
		return nil, err
	}
	p.print(c)
	switch {
	case o.RequirePreflight && p.preflight.ExitCode() != 0:
		fmt.Fprintln(o.Progress, "Nothing was changed: preflight did not pass, and --require-preflight is set.")
		return p.preflight, nil
	case o.DryRun:
		fmt.Fprintln(o.Progress, "Nothing was changed: this is a dry run.")
		return nil, nil
	case o.Confirm != nil:
		if err := o.Confirm(ctx); err != nil {
			return nil, err
		}
	}
	s, err := startSession(ctx, c, o.Options, p.header())
	if err != nil {
		return nil, err
	}
	s.recordFindings(p.preflight)
	s.faults, s.canaries = p.faults, p.canaries
	cleaning, cancel := graced(ctx, signalGrace)
	defer cancel()
	end, beginErr := s.drive(ctx, p.driver)
	s.conclude(ctx, cleaning, p.driver, end.Reason)
	r, err := s.finish(ctx, end)
	if beginErr != nil {
		return nil, errors.Join(beginErr, err)
	}
	return r, err
}

// Watch records and judges an upgrade that someone else drives. It writes nothing to the cluster.
func Watch(ctx context.Context, c *cluster.Cluster, o Options) (*report.Report, error) {
	if err := c.Require(ctx, collect.Permissions(c)...); err != nil {
		return nil, err
	}
	if len(o.Config.Faults) > 0 {
		fmt.Fprintln(o.Progress, "The config's faults are left out, since watch never writes to the cluster.")
		o.Config.Faults = nil
	}
	s, err := startSession(ctx, c, o, &recording.Header{Command: "watch"})
	if err != nil {
		return nil, err
	}
	s.recordServers(ctx)
	return s.finish(ctx, recording.End{Reason: s.follow(ctx)})
}
