package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/run"
)

func (a *app) watchCommand() *cobra.Command {
	var live liveFlags
	var resume string
	command := &cobra.Command{
		Use:   "watch",
		Short: "Record and judge an upgrade that someone else drives",
		Long:  "Wait for an upgrade, or join one under way, and record and judge it. Nothing is written to the cluster.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			watch := run.Watch
			base := config.Default()
			if resume != "" {
				stopped, err := a.reopen(command, resume)
				if err != nil {
					return fmt.Errorf("--resume: %w", err)
				}
				watch = stopped.Resume
				base = stopped.Config
			}
			options, err := a.liveOptions(live, base)
			if err != nil {
				return err
			}
			c, err := a.connect(command.Context())
			if err != nil {
				return err
			}
			favourMemory()
			r, err := judged(watch(command.Context(), c, options))
			if r == nil {
				return err
			}
			return errors.Join(err, a.publish(r, true))
		},
	}
	command.Flags().StringVar(&resume, "resume", "", "go on with the recording in this artifact `folder`, of a run or a watch that was killed or interrupted")
	live.add(command)
	a.addJudgingFlags(command)
	return command
}

func (a *app) reopen(command *cobra.Command, dir string) (*run.Stopped, error) {
	for _, name := range append([]string{"artifact-dir", "config", "stall-timeout", "allow-alert", "strict", "workloads"}, selectionFlags...) {
		if command.Flags().Changed(name) {
			return nil, fmt.Errorf("the recording keeps its own folder, config and filter, so --%s cannot be given; explain can judge it by others afterwards", name)
		}
	}
	a.artifactDir = dir
	return run.Reopen(dir)
}
