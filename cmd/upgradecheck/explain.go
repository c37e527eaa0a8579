package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

func (a *app) explainCommand() *cobra.Command {
	var noLogs bool
	command := &cobra.Command{
		Use:   "explain [PATH...]",
		Short: "Judge and diagnose a recording, a dump, or the cluster as it is now",
		Long: "Judge and diagnose a recording or a dump: a must-gather or the like, loose YAML or JSON, an archive of these, or - for standard input. " +
			"With no PATH, read the cluster as it is now; nothing is written to it. A recording is judged with the config and the selection of checks that it was made with, unless others are given.",
		Example: "  upgradecheck explain must-gather.tar.gz\n  oc get clusterversion,co,mcp,nodes -o yaml | upgradecheck explain -",
		RunE: func(command *cobra.Command, args []string) error {
			if err := run.CheckSelection(invariant.Upgrade, a.selection); err != nil {
				return err
			}
			evidence, settings, err := a.open(command.Context(), args, nil)
			if err != nil {
				return err
			}
			if err := a.applyJudgingFlags(&settings); err != nil {
				return err
			}
			if len(a.workloads) > 0 {
				if err := run.CheckNames(evidence.Timeline, settings); err != nil {
					return err
				}
			}
			selectsAnew := slices.ContainsFunc(selectionFlags, command.Flags().Changed)
			if !selectsAnew {
				a.selection = check.SelectionOf(evidence.Header)
			}
			r, err := evidence.Examine(func(t *timeline.Timeline) (*report.Report, error) { return run.Judge(t, settings, a.selection) }, noLogs)
			if err != nil {
				return err
			}
			// A run's own recording may rebuild its reports. With another config or filter, that has to be asked for.
			judgedAnew := a.configFile != "" || selectsAnew || a.strict || len(a.workloads) > 0
			if !evidence.IsIn(a.artifactDir) || (judgedAnew && !command.Flags().Changed("artifact-dir")) {
				a.spareRun()
			}
			if a.artifactDir != "" {
				if err := evidence.Keep(a.artifactDir, settings, a.selection); errors.Is(err, run.ErrHoldsRecording) {
					fmt.Fprintf(a.stderr, "The snapshot is not saved, since %s holds a recording already.\n", a.artifactDir)
				} else if err != nil {
					return err
				}
			}
			return a.publish(r, false)
		},
	}
	a.addJudgingFlags(command)
	command.Flags().BoolVar(&noLogs, "no-logs", false, "read no pod log of a dump or a cluster")
	return command
}

// open reads some paths, or with none the cluster. --config replaces a recording's configuration.
// With the flags for the source of alerts, a cluster is looked at as preflight needs.
func (a *app) open(ctx context.Context, paths []string, alerts *liveFlags) (*run.Evidence, config.Config, error) {
	settings, err := a.loadConfig(config.Default())
	if err != nil {
		return nil, settings, err
	}
	var sources *collect.Options
	if alerts != nil {
		options, err := alerts.sources(settings)
		if err != nil {
			return nil, settings, err
		}
		sources = &options
	}
	evidence, err := a.gather(ctx, paths, sources)
	if err != nil {
		return nil, settings, err
	}
	if a.configFile == "" {
		settings, err = run.RecordedConfig(evidence.Timeline)
	} else {
		settings, err = evidence.Reconfigure(settings)
	}
	return evidence, settings, err
}

func (a *app) gather(ctx context.Context, paths []string, sources *collect.Options) (*run.Evidence, error) {
	if len(paths) == 0 {
		c, err := a.connect(ctx)
		if err != nil {
			return nil, err
		}
		if sources != nil {
			return run.LookBefore(ctx, c, *sources)
		}
		return run.Look(ctx, c)
	}
	// Reading cannot be cancelled, least of all from a terminal, so a signal leaves it behind.
	var evidence *run.Evidence
	loaded := make(chan error, 1)
	go func() {
		var err error
		evidence, err = run.Load(paths, a.stdin)
		loaded <- err
	}()
	select {
	case err := <-loaded:
		return evidence, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
