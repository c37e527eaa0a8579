package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
)

func (a *app) preflightCommand() *cobra.Command {
	var version string
	var noLogs bool
	command := &cobra.Command{
		Use:   "preflight [PATH...]",
		Short: "Find what would block an upgrade",
		Long:  "Find what would block an upgrade of the cluster as it is now, as it is in a dump, or at the end of a recording. Nothing is written to the cluster. It exits 1 when it finds a blocker.",
		RunE: func(command *cobra.Command, args []string) error {
			if version != "" {
				if err := (upgrade.Target{Version: version}).Validate(); err != nil {
					return err
				}
			}
			r, err := a.preflight(command.Context(), version, args, noLogs)
			if err != nil {
				return err
			}
			a.spareRun()
			return a.publish(r, false)
		},
	}
	command.Flags().StringVar(&version, "to", "", "the `version` that you plan to upgrade to; Upgradeable=False does not block a patch update")
	command.Flags().BoolVar(&noLogs, "no-logs", false, "read no pod log")
	return command
}

func (a *app) preflight(ctx context.Context, version string, paths []string, noLogs bool) (*report.Report, error) {
	if err := run.CheckSelection(invariant.Preflight, a.selection); err != nil {
		return nil, err
	}
	evidence, settings, err := a.open(ctx, paths)
	if err != nil {
		return nil, err
	}
	return evidence.Examine(func(t *timeline.Timeline) (*report.Report, error) {
		return run.JudgePreflight(t, settings, version, a.selection)
	}, noLogs)
}
