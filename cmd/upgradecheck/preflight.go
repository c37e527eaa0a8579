package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/test/conformance"
)

func (a *app) preflightCommand() *cobra.Command {
	var version string
	command := &cobra.Command{
		Use:   "preflight [PATH]",
		Short: "Find what would block an upgrade",
		Long:  "Find what would block an upgrade of the cluster as it is now, or as it is at the end of a recording. Nothing is written to the cluster. It exits 1 when it finds a blocker.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if version != "" {
				if err := (upgrade.Target{Version: version}).Validate(); err != nil {
					return err
				}
			}
			r, err := a.preflight(command.Context(), version, args)
			if err != nil {
				return err
			}
			return a.publish(r)
		},
	}
	command.Flags().StringVar(&version, "to", "", "the `version` that you plan to upgrade to; Upgradeable=False does not block a patch update")
	return command
}

func (a *app) preflight(ctx context.Context, version string, paths []string) (*report.Report, error) {
	if len(paths) > 0 {
		t, settings, err := a.open(paths[0])
		if err != nil {
			return nil, err
		}
		return run.JudgePreflight(t, settings, version, a.labelFilter)
	}
	settings, err := a.loadConfig(config.Default())
	if err != nil {
		return nil, err
	}
	if _, err := conformance.Preflight(invariant.Cluster{}).Specs(a.labelFilter); err != nil {
		return nil, err
	}
	c, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	return run.Preflight(ctx, c, settings, version, a.labelFilter)
}
