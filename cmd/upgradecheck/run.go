package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/interrupt"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
)

type runFlags struct {
	run.UpgradeOptions
	live                     liveFlags
	lab                      labFlags
	onLab, yes, force        bool
	versions, images, faults []string
	// given is the command and its flags, for playing the run again.
	given []string
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run (--to VERSION | --to-image IMAGE | --upgrade-command CMD | --lab[=SCENARIO])",
		Short: "Upgrade a cluster, record it and judge it",
		Example: "  upgradecheck run --lab\n  upgradecheck run --lab=budget-impossible --seed 7\n" +
			"  upgradecheck run --kubeconfig okd.kubeconfig --to 4.20.1\n  upgradecheck run --upgrade-command ./upgrade.sh --expect-version 1.34",
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.completeRunFlags(command, &f, args); err != nil {
				return err
			}
			if f.Command != "" {
				interrupt.KeepOnHangup()
			}
			return a.run(command.Context(), f)
		},
	}
	a.addRunFlags(command, &f)
	return command
}

func (a *app) completeRunFlags(command *cobra.Command, f *runFlags, args []string) error {
	f.onLab = command.Flags().Changed("lab")
	if !command.Flags().Changed("canaries") {
		f.Canaries = f.onLab || f.CanaryImage != ""
	}
	f.given = givenFlags(command)
	return cmp.Or(a.checkRunFlags(command, f, args), checkCommandFlags(command, *f), f.setTargets())
}

// addRunFlags adds those that campaign has too.
func (a *app) addRunFlags(command *cobra.Command, f *runFlags) {
	flags := command.Flags()
	flags.StringSliceVar(&f.versions, "to", nil, "the `version` to upgrade to, one of the cluster's available updates; several, with commas, are hops")
	flags.StringSliceVar(&f.images, "to-image", nil, "the release `image` to upgrade to, by digest; several, with commas, are hops")
	flags.StringVar(&f.Command, "upgrade-command", "", "a shell `command` that does the upgrade, and returns when it is done")
	flags.StringVar(&f.ExpectVersion, "expect-version", "", "the Kubernetes `version` that the API servers and kubelets must be on after the command, like 1.34 or 1.34.3")
	flags.BoolVar(&f.force, "force", false, "have the cluster skip the signature check and all preconditions")
	flags.BoolVar(&f.KeepRequest, "keep-request", false, "leave an unaccepted request in place at the end")
	flags.BoolVar(&f.RequirePreflight, "require-preflight", false, "do not start unless preflight passes")
	flags.BoolVar(&f.Canaries, "canaries", false, "keep canary workloads on the cluster through the upgrade (default: with --lab or --canary-image)")
	flags.StringVar(&f.PollerImage, "probe-from-cluster", "", "also probe the API, DNS and pods from a pod on each node, which runs this `image` of ci/Containerfile")
	flags.StringSliceVar(&f.lab.Scenarios, "lab", nil, "upgrade a local lab of its own, with these `scenarios`")
	flags.Lookup("lab").NoOptDefVal = "healthy"
	f.addChanges(command)
	f.lab.add(command)
	f.live.add(command)
	a.addJudgingFlags(command)
}

// addChanges adds the flags that run-upgrade has too.
func (f *runFlags) addChanges(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask before changing the cluster")
	flags.BoolVar(&f.DryRun, "dry-run", false, "print the plan and change nothing")
	flags.BoolVar(&f.AckAdminGates, "ack-admin-gates", false, "acknowledge the admin gates that would block a minor upgrade")
	flags.StringArrayVar(&f.faults, "fault", nil, "a `fault` to inject, as KIND@TRIGGER[,key=value…] or random,count=N; repeatable")
	flags.StringVar(&f.FaultImage, "fault-image", "", "the `image` of the fault pods, which needs sh and chroot (default: the machine-config daemon's, or busybox)")
	flags.StringVar(&f.CanaryImage, "canary-image", "", "the `image` of the canaries, which needs sh and sleep (default: as for fault pods)")
}

func (a *app) checkRunFlags(command *cobra.Command, f *runFlags, args []string) error {
	switch {
	case len(args) > 0 && f.onLab:
		return fmt.Errorf("a scenario follows an equals sign: --lab=%s", args[0])
	case len(args) > 0:
		return fmt.Errorf("run takes no argument, but got %q; the target goes in --to or --to-image, and a command in quotes", args[0])
	case f.onLab && (a.kubeconfig != "" || a.kubeContext != ""):
		return errors.New("--lab starts a cluster of its own, so it cannot be used with --kubeconfig or --context")
	case f.onLab && f.PollerImage != "":
		return errors.New("--probe-from-cluster needs real nodes, and a lab runs no containers")
	case len(f.versions) > 0 && len(f.images) > 0:
		return errors.New("give --to or --to-image, not both")
	case !f.onLab && len(f.versions)+len(f.images) == 0 && strings.TrimSpace(f.Command) == "":
		return errors.New("run needs a target: --to VERSION, --to-image IMAGE, --upgrade-command CMD, or --lab for a local cluster of its own")
	case !f.onLab && (command.Flags().Changed("kube-bin-dir") || command.Flags().Changed("workers")):
		return errors.New("--kube-bin-dir and --workers need --lab")
	}
	return nil
}

var kubernetesVersion = regexp.MustCompile(`^v?\d+\.\d+(?:\.\d+(?:[-+][\w.+-]+)?)?$`)

func checkCommandFlags(command *cobra.Command, f runFlags) error {
	for _, name := range []string{"to", "to-image", "force", "keep-request", "ack-admin-gates"} {
		if f.Command != "" && command.Flags().Changed(name) {
			return fmt.Errorf("--%s is about a request to ClusterVersion, so it cannot be used with --upgrade-command", name)
		}
	}
	switch {
	case f.ExpectVersion != "" && f.Command == "":
		return errors.New("--expect-version needs --upgrade-command")
	case f.ExpectVersion != "" && !kubernetesVersion.MatchString(f.ExpectVersion):
		return fmt.Errorf("--expect-version %q is not a Kubernetes version like 1.34 or 1.34.3", f.ExpectVersion)
	}
	return nil
}

// setTargets checks every hop now, so that a mistake in the last does not show hours later.
func (f *runFlags) setTargets() error {
	for _, version := range f.versions {
		f.Targets = append(f.Targets, upgrade.Target{Version: strings.TrimSpace(version)})
	}
	for _, image := range f.images {
		f.Targets = append(f.Targets, upgrade.Target{Image: strings.TrimSpace(image)})
	}
	for i := range f.Targets {
		f.Targets[i].Force = f.force
		if err := f.Targets[i].Validate(); err != nil {
			return err
		}
		if i > 0 && f.Targets[i] == f.Targets[i-1] {
			return fmt.Errorf("the target %s is given twice in a row", f.Targets[i])
		}
	}
	return nil
}

func (a *app) run(ctx context.Context, f runFlags) error {
	if f.onLab {
		return a.runOnLab(ctx, f)
	}
	if err := a.configure(&f, config.Default()); err != nil {
		return err
	}
	if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) && !f.yes {
		f.Confirm = a.confirm
	}
	r, err := a.upgrade(ctx, f)
	return errors.Join(err, a.publishUpgrade(r, f))
}

// configure lays the config file and the flags over a configuration.
func (a *app) configure(f *runFlags, base config.Config) (err error) {
	f.Options, err = a.liveOptions(f.live, base)
	if err != nil {
		return err
	}
	if f.DryRun && a.output == "text" {
		f.Progress = a.stdout // the plan is all that there is
	}
	return f.planFaults()
}

func (a *app) upgrade(ctx context.Context, f runFlags) (*report.Report, error) {
	c, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	if !f.onLab {
		favourMemory()
	}
	return judged(run.Upgrade(ctx, c, f.UpgradeOptions))
}

// judged reports on what a run recorded, even if the run ended in an error.
func judged(result run.Result, runErr error) (*report.Report, error) {
	r, err := result.Report()
	return r, errors.Join(runErr, err)
}

// publishUpgrade takes nil for a run that has no report.
func (a *app) publishUpgrade(r *report.Report, f runFlags) error {
	if r == nil {
		return nil
	}
	if f.DryRun {
		a.artifactDir = ""
	}
	// A report of preflight has no recording, and is all that the user gets.
	if r.Snapshot {
		a.spareRun()
	}
	return a.publish(r, !r.Snapshot)
}

// planFaults adds the flags' faults to the config's, and draws the random ones.
func (f *runFlags) planFaults() error {
	onlyFromFlags := len(f.Config.Faults) == 0
	for _, text := range f.faults {
		spec, err := fault.Parse(text)
		if err != nil {
			return err
		}
		f.Config.Faults = append(f.Config.Faults, spec)
	}
	f.Seed = f.lab.Seed
	if err := f.DrawFaults(); err != nil {
		return err
	}
	// The config brings its own faults again, and the seed then has to draw them all.
	faults := f.faults
	if onlyFromFlags {
		faults = nil
		for _, spec := range f.Config.Faults {
			faults = append(faults, spec.String())
		}
	}
	f.Rerun = rerunLine(f.given, f.Seed, faults)
	return nil
}

func (a *app) confirm(ctx context.Context) error {
	a.progress.drain()
	fmt.Fprint(a.stderr, "Upgrade this cluster? An accepted upgrade cannot be undone. [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errors.New("not confirmed; nothing was changed")
		}
		return nil
	}
}
