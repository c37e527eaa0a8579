package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/monitors/target"
)

type preflightFlags struct {
	targets []string
	live    liveFlags
}

func (a *app) preflightCommand() *cobra.Command {
	var f preflightFlags
	command := &cobra.Command{
		Use:   "preflight [PATH...]",
		Short: "Forecast an upgrade, and find what would block it",
		Long: "Forecast an upgrade of the cluster as it is now, as it is in a dump, or at the end of a recording. Nothing is written to the cluster. " +
			"It exits 1 for what will block the upgrade, and 3 if the nodes, pods or PDBs were not all collected.",
		Example: "  upgradecheck preflight --to 4.20.1\n  upgradecheck preflight --to 1.34,1.35 dump/",
		RunE: func(command *cobra.Command, args []string) error {
			r, err := a.preflight(command.Context(), f, args)
			if err != nil {
				return err
			}
			a.spareRun()
			return a.publish(r, false)
		},
	}
	command.Flags().StringSliceVar(&f.targets, "to", nil, "the `version` of OpenShift or Kubernetes that you plan to upgrade to; several, with commas, are hops")
	command.Flags().BoolVar(&f.live.noLogs, "no-logs", false, "read no pod log")
	f.live.addAlertSources(command)
	return command
}

func (a *app) preflight(ctx context.Context, f preflightFlags, paths []string) (*report.Report, error) {
	if len(paths) > 0 && f.live.prometheusURL != "" {
		return nil, errors.New("--prometheus-url is for a cluster as it is now, so it cannot be used with a dump")
	}
	if err := cmp.Or(f.checkTargets(), run.CheckSelection(invariant.Preflight, a.selection)); err != nil {
		return nil, err
	}
	evidence, settings, err := a.open(ctx, paths, &f.live)
	if err != nil {
		return nil, err
	}
	if err := f.checkPlatform(evidence.Timeline); err != nil {
		return nil, err
	}
	settings.Alerts.Allowed = slices.Concat(settings.Alerts.Allowed, f.live.allowedAlerts)
	return evidence.Examine(func(t *timeline.Timeline) (*report.Report, error) {
		return run.JudgePreflight(t, settings, f.targets, a.selection)
	}, f.live.noLogs)
}

func (f preflightFlags) checkTargets() error {
	for i := range f.targets {
		f.targets[i] = strings.TrimSpace(f.targets[i])
		name := f.targets[i]
		if i > 0 && name == f.targets[i-1] {
			return fmt.Errorf("the target %s is given twice in a row", name)
		}
		if target.OfKubernetes(name) && kubernetesVersion.MatchString(name) {
			continue
		}
		if err := (upgrade.Target{Version: name}).Validate(); err != nil {
			return err
		}
	}
	return nil
}

func (f preflightFlags) checkPlatform(t *timeline.Timeline) error {
	for _, name := range f.targets {
		switch {
		case t.Plain() && !target.OfKubernetes(name):
			return fmt.Errorf("--to %s is not a version of Kubernetes like 1.34, and this cluster is not OpenShift", name)
		case t.Has(kinds.ClusterVersion) && target.OfKubernetes(name):
			return fmt.Errorf("--to %s is a version of Kubernetes, and this cluster is OpenShift; name a release like 4.20.1", name)
		}
	}
	return nil
}
