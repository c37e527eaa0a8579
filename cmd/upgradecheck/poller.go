package main

import (
	"net"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/collect"
)

// pollerCommand is what the pods of --probe-from-cluster run.
func (a *app) pollerCommand() *cobra.Command {
	poller := collect.Poller{Name: "kubernetes.default"}
	var address string
	command := &cobra.Command{
		Use: "poller", Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			poller.API = net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"))
			poller.Listener, err = new(net.ListenConfig).Listen(command.Context(), "tcp", address)
			if err != nil {
				return err
			}
			return poller.Run(command.Context(), a.stdout)
		},
	}
	command.Flags().DurationVar(&poller.Interval, "interval", time.Second, "the time between samples")
	command.Flags().StringVar(&poller.PeersFile, "peers", "", "a `file` with the addresses of other pollers")
	command.Flags().StringVar(&address, "listen", "", "the `address` for other pollers to reach")
	return command
}
