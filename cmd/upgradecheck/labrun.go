package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

// runOnLab upgrades a lab of its own. If the machine makes the lab late, it gives no verdict.
func (a *app) runOnLab(ctx context.Context, f runFlags) (err error) {
	if err := a.configureLabRun(&f); err != nil {
		return err
	}
	if f.DryRun {
		return printLabPlan(f)
	}
	l, err := a.startLab(ctx, f.lab)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Stop()) }()
	a.kubeconfig = l.Kubeconfig
	if len(f.Targets) == 0 && f.Command == "" {
		f.Targets = []upgrade.Target{{Image: l.Target, Force: f.force}}
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-l.TooSlow():
			cancel()
		case <-ctx.Done():
		}
	}()
	r, err := a.upgrade(ctx, f)
	if slow := l.Slowness(); slow != nil {
		return fmt.Errorf("%w, so the run says nothing of the cluster; try again when the machine has less to do", slow)
	}
	return errors.Join(err, a.publishUpgrade(r, f))
}

// printLabPlan starts no lab, so it has nothing that only a cluster can tell.
func printLabPlan(f runFlags) error {
	text := fmt.Sprintf("Cluster:   a lab of its own, with scenario %s and seed %d\n", strings.Join(f.lab.Scenarios, ","), f.Seed)
	if f.Command != "" {
		text += "Command:   " + upgrade.RedactCommand(f.Command) + "\n"
	}
	for _, hop := range f.Targets {
		text += fmt.Sprintf("Request:   %s\n", hop)
	}
	_, err := fmt.Fprintf(f.Progress, "%sArtifacts: %s\n%sNothing was started: this is a dry run.\n", words.Plain(text), f.ArtifactDir, words.Plain(f.Describe()))
	return err
}

func (a *app) configureLabRun(f *runFlags) error {
	// The lab's budgets depend on whether there are faults, and the user's config, which goes over them, may name some.
	own, err := a.loadConfig(config.Default())
	if err != nil {
		return err
	}
	f.lab.Faults = len(f.faults) > 0 || len(own.Faults) > 0
	f.lab.Plain = f.Command != ""
	_, base, err := labConfig(f.lab.Options)
	if err != nil {
		return err
	}
	if err := a.configure(f, base); err != nil {
		return err
	}
	// A user's wider budgets make room for a slower machine. Tighter ones are a test of the user's own.
	f.lab.StepLimit = max(stepLimit(base), stepLimit(f.Config))
	return nil
}

// labConfig gives a lab's config file, and that file laid over the defaults.
func labConfig(options lab.Options) ([]byte, config.Config, error) {
	text, err := lab.Config(options)
	if err != nil {
		return nil, config.Config{}, err
	}
	settings, err := config.Default().With("the lab's config", text)
	return text, settings, err
}

// stepLimit is a little less than the shortest wait after which a run names a cause or ends.
func stepLimit(c config.Config) time.Duration {
	shortest := min(c.StallTimeout.Duration, c.Patience.Duration, c.Budgets.Acknowledgement.Fail.Duration)
	return shortest * 9 / 10
}

// warnWhenTooSlow is for a lab whose runs are other processes.
func (a *app) warnWhenTooSlow(ctx context.Context, l *lab.Lab) {
	select {
	case <-l.TooSlow():
		fmt.Fprintf(a.stderr, "WARNING: %v, so a run with the lab's config.yaml may blame the cluster for it\n", l.Slowness())
	case <-ctx.Done():
	}
}
