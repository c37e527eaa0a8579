package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/test/conformance"
)

func (a *app) watchCommand() *cobra.Command {
	var live liveFlags
	command := &cobra.Command{
		Use:   "watch",
		Short: "Record and judge an upgrade that someone else drives",
		Long:  "Wait for an upgrade, or join one under way, and record and judge it. Nothing is written to the cluster.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options, err := a.liveOptions(live, config.Default())
			if err != nil {
				return err
			}
			c, err := a.connect(command.Context())
			if err != nil {
				return err
			}
			r, err := run.Watch(command.Context(), c, options)
			if err != nil {
				return err
			}
			return a.publish(r, true)
		},
	}
	live.add(command)
	return command
}

// liveFlags are those that run and watch share.
type liveFlags struct {
	timeout, stallTimeout time.Duration
	failFast, noLogs      bool
}

func (f *liveFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.DurationVar(&f.timeout, "timeout", 0, "end the recording after this long (default: never)")
	flags.DurationVar(&f.stallTimeout, "stall-timeout", 0, "end and fail when nothing has progressed for this long (default: the config's stallTimeout)")
	flags.BoolVar(&f.failFast, "fail-fast", false, "end at the first failed check")
	flags.BoolVar(&f.noLogs, "no-logs", false, "keep pod logs out of the recording")
}

// liveOptions checks all that can be checked before a cluster is touched.
func (a *app) liveOptions(f liveFlags, base config.Config) (run.Options, error) {
	if f.timeout < 0 || f.stallTimeout < 0 {
		return run.Options{}, errors.New("--timeout and --stall-timeout cannot be negative")
	}
	settings, err := a.loadConfig(base)
	if err != nil {
		return run.Options{}, err
	}
	if f.stallTimeout > 0 {
		settings.StallTimeout.Duration = f.stallTimeout
	}
	if _, err := conformance.AnyUpgrade().Specs(a.labelFilter); err != nil {
		return run.Options{}, err
	}
	if a.artifactDir == "" {
		a.artifactDir = filepath.Join("artifacts", fmt.Sprintf("%s-%d", time.Now().UTC().Format("20060102-150405"), os.Getpid()))
	}
	return run.Options{
		Config: settings, ArtifactDir: a.artifactDir, LabelFilter: a.labelFilter,
		Timeout: f.timeout, FailFast: f.failFast, NoLogs: f.noLogs, Progress: a.stderr, Terminal: terminalOf(a.stderr),
	}, nil
}
