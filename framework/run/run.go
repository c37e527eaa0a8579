// Package run tells the story of one run: check, record, request, follow, judge.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/custom"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
)

// Options are those of Upgrade and Watch.
type Options struct {
	collect.Options
	ArtifactDir string
	Selection   check.Selection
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
	// PollerImage, if set, has a pod on each node probe from inside the cluster.
	PollerImage string
	// Rerun, redacted, is the command line that plays the run again.
	Rerun string
	// Confirm, if set, is asked before the cluster is changed.
	Confirm func(context.Context) error
}

// DrawFaults replaces each "random" among the config's faults, by the seed.
func (o *UpgradeOptions) DrawFaults() (err error) {
	longest := cmp.Or(o.Config.LongestDraw.Duration, o.Config.Budgets.Allowances.Reconnect.Duration)
	draw := fault.DrawOptions{Seed: o.Seed, Longest: longest, Plain: o.Command != ""}
	o.Config.Faults, err = fault.Plan(o.Config.Faults, draw)
	return err
}

// Upgrade begins an upgrade and records it. There may be both a recording and an error.
func Upgrade(ctx context.Context, c *cluster.Cluster, o UpgradeOptions) (Result, error) {
	p, err := prepare(ctx, c, o)
	if err != nil {
		return Result{}, err
	}
	p.print(c)
	switch {
	case o.RequirePreflight && p.preflight.ExitCode() != 0:
		fmt.Fprintln(o.Progress, "Nothing was changed: preflight did not pass, and --require-preflight is set.")
		return Result{Preflight: p.preflight}, nil
	case o.DryRun:
		fmt.Fprintln(o.Progress, "Nothing was changed: this is a dry run.")
		return Result{}, nil
	case o.Confirm != nil:
		if err := o.Confirm(ctx); err != nil {
			return Result{}, err
		}
	}
	s, err := startSession(ctx, c, o.Options, p.header())
	if err != nil {
		return Result{}, err
	}
	s.recordFindings(p.preflight)
	for _, outcome := range p.outcomes {
		s.out.Append(recording.Entry{Type: recording.TypeOutcome, Outcome: &outcome})
	}
	s.startChecks(ctx, p.checks)
	s.faults = p.faults
	s.canaries = p.canaries
	s.pollers = p.pollers
	cleaning, cancel := graced(ctx, signalGrace)
	defer cancel()
	end, beginErr := s.drive(ctx, p.driver)
	s.conclude(ctx, cleaning, p.driver, end.Reason)
	result, err := s.finish(ctx, end)
	if beginErr != nil {
		return Result{}, errors.Join(beginErr, err)
	}
	return result, err
}

// Watch records an upgrade that someone else drives. It writes nothing to the cluster.
func Watch(ctx context.Context, c *cluster.Cluster, o Options) (Result, error) {
	if err := c.Require(ctx, collect.Permissions(c)...); err != nil {
		return Result{}, err
	}
	if len(o.Config.Faults) > 0 {
		fmt.Fprintln(o.Progress, "The config's faults are left out, since watch never writes to the cluster.")
		o.Config.Faults = nil
	}
	checks, err := custom.Prepare(ctx, c, o.Options, config.Before, config.Always, config.After)
	if err != nil {
		return Result{}, err
	}
	s, err := startSession(ctx, c, o, &recording.Header{Command: "watch"})
	if err != nil {
		return Result{}, err
	}
	s.startChecks(ctx, checks)
	checks.Evaluate(ctx, config.Before, s.out)
	s.recordServers(ctx)
	return s.finish(ctx, recording.End{Reason: s.follow(ctx)})
}
