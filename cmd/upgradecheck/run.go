package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

type runFlags struct {
	run.UpgradeOptions
	live   liveFlags
	lab    labFlags
	onLab  bool
	yes    bool
	faults []string
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run (--to VERSION | --to-image IMAGE | --lab[=SCENARIO])",
		Short: "Upgrade a cluster, record it and judge it",
		Example: "  upgradecheck run --lab\n  upgradecheck run --lab=budget-impossible --seed 7\n" +
			"  upgradecheck run --kubeconfig okd.kubeconfig --to 4.20.1",
		RunE: func(command *cobra.Command, args []string) error {
			f.onLab = command.Flags().Changed("lab")
			if err := a.checkRunFlags(command, &f, args); err != nil {
				return err
			}
			return a.run(command.Context(), f)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.Target.Version, "to", "", "the `version` to upgrade to, one of the cluster's available updates")
	flags.StringVar(&f.Target.Image, "to-image", "", "the release `image` to upgrade to, by digest")
	flags.BoolVar(&f.Target.Force, "force", false, "have the cluster skip the signature check and all preconditions")
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask before changing the cluster")
	flags.BoolVar(&f.DryRun, "dry-run", false, "print the plan and change nothing")
	flags.BoolVar(&f.KeepRequest, "keep-request", false, "leave an unaccepted request in place at the end")
	flags.BoolVar(&f.RequirePreflight, "require-preflight", false, "do not start unless preflight passes")
	flags.StringSliceVar(&f.lab.Scenarios, "lab", nil, "upgrade a local lab of its own, with these `scenarios`")
	flags.StringArrayVar(&f.faults, "fault", nil, "a `fault` to inject, as KIND@TRIGGER[,key=value…] or random,count=N; repeatable")
	flags.StringVar(&f.FaultImage, "fault-image", "", "the `image` of the fault pods, which needs sh and chroot (default: the machine-config daemon's, or busybox)")
	flags.Lookup("lab").NoOptDefVal = "healthy"
	f.lab.add(command)
	f.live.add(command)
	return command
}

func (a *app) checkRunFlags(command *cobra.Command, f *runFlags, args []string) error {
	hasTarget := f.Target.Version != "" || f.Target.Image != ""
	switch {
	case len(args) > 0 && f.onLab:
		return fmt.Errorf("a scenario follows an equals sign: --lab=%s", args[0])
	case len(args) > 0:
		return fmt.Errorf("run takes no argument, but got %q; the target goes in --to or --to-image", args[0])
	case f.onLab && (a.kubeconfig != "" || a.kubeContext != ""):
		return errors.New("--lab starts a cluster of its own, so it cannot be used with --kubeconfig or --context")
	case f.Target.Version != "" && f.Target.Image != "":
		return errors.New("give --to or --to-image, not both")
	case !f.onLab && !hasTarget:
		return errors.New("run needs a target: --to VERSION, --to-image IMAGE, or --lab for a local cluster of its own")
	case !f.onLab && (command.Flags().Changed("kube-bin-dir") || command.Flags().Changed("workers")):
		return errors.New("--kube-bin-dir and --workers need --lab")
	case hasTarget:
		return f.Target.Validate()
	}
	return nil
}

func (a *app) run(ctx context.Context, f runFlags) (err error) {
	base := config.Default()
	if f.onLab {
		if base, err = base.With("the lab's config", lab.Config()); err != nil {
			return err
		}
	}
	if f.Options, err = a.liveOptions(f.live, base); err != nil {
		return err
	}
	if err := f.planFaults(); err != nil {
		return err
	}
	if f.DryRun && a.output == "text" {
		f.Progress = a.stdout // the plan is all that there is
	}
	if f.onLab {
		l, startErr := a.startLab(ctx, f.lab)
		if startErr != nil {
			return startErr
		}
		defer func() { err = errors.Join(err, l.Stop()) }()
		if a.kubeconfig = l.Kubeconfig; f.Target.Version == "" && f.Target.Image == "" {
			f.Target.Image = l.Target
		}
	} else if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) && !f.yes {
		f.Confirm = a.confirm
	}
	c, err := a.connect(ctx)
	if err != nil {
		return err
	}
	r, err := run.Upgrade(ctx, c, f.UpgradeOptions)
	if r == nil {
		return err
	}
	if f.DryRun {
		a.artifactDir = ""
	}
	// A report of preflight has no recording, and is all that the user gets.
	return a.publish(r, !r.Snapshot)
}

// planFaults adds the flags' faults to the config's, and draws the random ones.
func (f *runFlags) planFaults() (err error) {
	for _, text := range f.faults {
		fault, err := config.ParseFault(text)
		if err != nil {
			return err
		}
		f.Config.Faults = append(f.Config.Faults, fault)
	}
	f.Seed = f.lab.Seed
	f.Config.Faults, err = f.Config.Plan(f.Seed)
	return err
}

func (a *app) confirm(ctx context.Context) error {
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
