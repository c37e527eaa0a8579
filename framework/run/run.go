// Package run tells the story of one run: check, record, request, follow, judge.
package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/disruption"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/monitors/collect"
)

// Options are those of Upgrade and Watch.
type Options struct {
	Config      config.Config
	ArtifactDir string
	LabelFilter string
	// Timeout of zero means none.
	Timeout  time.Duration
	FailFast bool
	NoLogs   bool
	// Seed picks the victims of the config's faults.
	Seed     uint64
	Progress io.Writer
	// Terminal, if Progress is one, gets a live view.
	Terminal *Terminal
}

// UpgradeOptions add what only Upgrade needs.
type UpgradeOptions struct {
	Options
	Target           upgrade.Target
	DryRun           bool
	KeepRequest      bool
	RequirePreflight bool
	// FaultImage, if set, is that of the fault pods.
	FaultImage string
	// Confirm, if set, is asked before the cluster is changed.
	Confirm func(context.Context) error
}

// Upgrade requests an upgrade, records it and judges it. A dry run has no report.
// When preflight is required and fails, the report is preflight's.
func Upgrade(ctx context.Context, c *cluster.Cluster, o UpgradeOptions) (*report.Report, error) {
	if !c.Serves("ClusterVersion") {
		return nil, fmt.Errorf("the cluster at %s has no ClusterVersion to request an upgrade from; `upgradecheck watch` records any Kubernetes cluster", c.Server)
	}
	if err := c.Require(ctx, append(collect.Permissions(c), upgrade.Permissions()...)...); err != nil {
		return nil, err
	}
	request, err := upgrade.Prepare(ctx, c, o.Target)
	if err != nil {
		return nil, err
	}
	faults, err := disruption.Prepare(ctx, c, disruption.Options{Config: o.Config, Seed: o.Seed, Image: o.FaultImage, Request: request})
	if err != nil {
		return nil, err
	}
	before, err := Look(ctx, c)
	if err != nil {
		return nil, err
	}
	preflight, err := JudgePreflight(before.Timeline, o.Config, request.Update.Version, "")
	if err != nil {
		return nil, err
	}
	printPlan(c, o, request, preflight)
	switch {
	case o.RequirePreflight && preflight.ExitCode() != 0:
		fmt.Fprintln(o.Progress, "Nothing was changed: preflight did not pass, and --require-preflight is set.")
		return preflight, nil
	case o.DryRun:
		fmt.Fprintln(o.Progress, "Nothing was changed: this is a dry run.")
		return nil, nil
	case o.Confirm != nil:
		if err := o.Confirm(ctx); err != nil {
			return nil, err
		}
	}

	s, err := startSession(ctx, c, o.Options, "run")
	if err != nil {
		return nil, err
	}
	s.recordFindings(preflight)
	s.faults = faults
	reason := recording.EndError
	if err = s.begin(ctx, request); err == nil {
		reason = s.follow(ctx)
	} else if ctx.Err() != nil {
		// Faults may have fired already, so even this run has something to report.
		reason, err = recording.EndInterrupted, nil
	}
	s.conclude(ctx, request, o.KeepRequest)
	if finishErr := s.finish(ctx, reason); err != nil || finishErr != nil {
		return nil, errors.Join(err, finishErr)
	}
	return s.judge()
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
	s, err := startSession(ctx, c, o, "watch")
	if err != nil {
		return nil, err
	}
	if err := s.finish(ctx, s.follow(ctx)); err != nil {
		return nil, err
	}
	return s.judge()
}

func printPlan(c *cluster.Cluster, o UpgradeOptions, request *upgrade.Request, preflight *report.Report) {
	force := "not forced"
	if request.Update.Force {
		force = "FORCED: the signature check and all preconditions are skipped"
	}
	plan := fmt.Sprintf("Cluster:   %s (context %q), at %s\nRequest:   version %q, image %s (%s)\nArtifacts: %s\nPreflight: %s\n",
		c.Server, c.Context, request.From, request.Update.Version, request.Update.Image, force, o.ArtifactDir, preflight.Verdict)
	for _, check := range preflight.Checks {
		if check.Result.Worse(invariant.Pass) && len(check.Causes) == 0 {
			plan += fmt.Sprintf("  %s: %s\n", check.Result, strings.ReplaceAll(check.Message, "\n", "; "))
		}
	}
	for _, cause := range preflight.Causes {
		plan += "  " + cause.FirstLine() + "\n"
	}
	if len(o.Config.Faults) > 0 {
		plan += "Faults:   "
		for _, fault := range o.Config.Faults {
			plan += words.Command(" --fault %s", fault.String())
		}
		plan += fmt.Sprintf(" --seed %d\n", o.Seed)
	}
	if o.DryRun {
		plan += fmt.Sprintf("Config:    %s\n", o.Config.Effective())
	}
	fmt.Fprint(o.Progress, report.Plain(plan))
}
