package run

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

// commandDriver leaves the upgrade to the user's command.
type commandDriver struct {
	line, expected string
	command        *upgrade.Command
	stopAsking     func()
}

func (d *commandDriver) describe() string {
	text := "\nCommand:   " + upgrade.RedactCommand(d.line) + "\n"
	if d.expected != "" {
		text += "Expected:  Kubernetes " + d.expected + "\n"
	}
	return text
}

func (d *commandDriver) hops() int { return 1 }

func (d *commandDriver) ready(context.Context, *session, int) error { return nil }

func (d *commandDriver) unblock(context.Context, *session) error { return nil }

func (d *commandDriver) begin(ctx context.Context, s *session) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	var asking sync.WaitGroup
	d.stopAsking = func() { cancel(); asking.Wait() }
	ask := func() []string { return collect.Servers(ctx, s.cluster, s.out) }
	ask()
	d.command, err = upgrade.StartCommand(s.cluster, d.line, s.ArtifactDir, s.out, func() {
		reached := func(servers []string) bool { return servers != nil && len(versions.Behind(d.expected, servers)) == 0 }
		if !reached(ask()) {
			asking.Go(func() {
				_ = wait.PollUntilContextCancel(ctx, min(s.Config.Budgets.Settle.Duration/20, 15*time.Second), false, func(context.Context) (bool, error) { return reached(ask()), nil })
			})
		}
	})
	if err != nil {
		return fmt.Errorf("starting the upgrade command: %w", err)
	}
	s.say("the command's output goes to %s", filepath.Join(s.ArtifactDir, upgrade.CommandLogName))
	return nil
}

func (d *commandDriver) conclude(_ context.Context, s *session, reason recording.EndReason) {
	if d.command != nil && d.command.Stop(reason) {
		s.say("the upgrade command was ended, with its children; it may have left a node cordoned, or half upgraded")
	}
	if d.stopAsking != nil {
		d.stopAsking()
	}
}
