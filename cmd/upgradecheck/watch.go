package main

import (
	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/run"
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
