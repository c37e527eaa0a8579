package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/upgradecheck/upgradecheck/test/lab"
)

type labFlags struct{ lab.Options }

func (f *labFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.Uint64Var(&f.Seed, "seed", 1, "varies the lab's names, victims and timing, and draws random faults and their victims")
	flags.IntVar(&f.Workers, "workers", 3, "the lab's worker nodes")
	flags.StringVar(&f.KubeBinDir, "kube-bin-dir", "", "a `folder` with the lab's Kubernetes servers, in a subfolder for each version (default: fetch and cache them)")
}

func (a *app) startLab(ctx context.Context, f labFlags) (*lab.Lab, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f.CVOCommand = []string{self, "lab", "pod", "cvo"}
	f.Progress = a.stderr
	fmt.Fprintf(a.stderr, "lab: scenario %s, seed %d\n", cmp.Or(strings.Join(f.Scenarios, ","), "healthy"), f.Seed)
	return lab.Start(ctx, f.Options)
}

type labUpFlags struct {
	labFlags
	dir, image            string
	onCluster, disposable bool
}

func (a *app) labCommand() *cobra.Command {
	var f labUpFlags
	up := &cobra.Command{
		Use:   "up --dir FOLDER",
		Short: "Run a lab in the foreground",
		Long:  "Run a lab until interrupted. Once it is ready, FOLDER gets config.yaml, target (what to upgrade to) and, last, kubeconfig.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := a.checkLabFlags(command, f); err != nil {
				return err
			}
			return a.labUp(command.Context(), f)
		},
	}
	flags := up.Flags()
	flags.StringVar(&f.dir, "dir", "", "the `folder` for the lab's kubeconfig, config.yaml and target")
	flags.StringSliceVar(&f.Scenarios, "scenario", nil, "the `scenarios` to play (default healthy)")
	flags.StringArrayVar(&f.CRDFiles, "crd", nil, "a CRD `file` to install instead of the lab's own; repeatable")
	flags.BoolVar(&f.Plain, "plain", false, "leave out OpenShift's APIs and operators, for run --upgrade-command")
	flags.BoolVar(&f.onCluster, "on-cluster", false, "install the stand-ins as pods on the kind cluster of --kubeconfig, whose nodes they will drain")
	flags.BoolVar(&f.disposable, "disposable-cluster", false, "with --on-cluster, allow a cluster that is not kind's")
	flags.StringVar(&f.image, "image", "localhost/upgradecheck:dev", "with --on-cluster, an `image` whose entry point is upgradecheck")
	f.add(up)

	pod := &cobra.Command{
		Use: "pod PART [SETTINGS]", Hidden: true, DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			klog.ClearLogger() // leader election's own lines are the evidence of a lost lease
			return lab.RunPod(command.Context(), args)
		},
	}
	command := &cobra.Command{
		Use: "lab", Short: "A local cluster to upgrade", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("lab needs a subcommand: upgradecheck lab up --dir FOLDER")
		},
	}
	command.AddCommand(up, pod)
	return command
}

func (a *app) checkLabFlags(command *cobra.Command, f labUpFlags) error {
	given := func(names ...string) bool { return slices.ContainsFunc(names, command.Flags().Changed) }
	own, _ := os.Stat(filepath.Join(f.dir, "kubeconfig"))
	theirs, _ := os.Stat(a.kubeconfig)
	switch {
	case f.onCluster && a.kubeconfig == "":
		return errors.New("--on-cluster drains real nodes, so it needs an explicit --kubeconfig; KUBECONFIG and the default file are not used")
	case f.dir == "":
		return errors.New("lab up needs --dir FOLDER")
	case f.onCluster && given("plain", "crd", "workers", "kube-bin-dir"):
		return errors.New("--plain, --crd, --workers and --kube-bin-dir are for a local lab, not for --on-cluster")
	case !f.onCluster && given("image", "disposable-cluster", "kubeconfig", "context"):
		return errors.New("--image, --disposable-cluster, --kubeconfig and --context need --on-cluster")
	case f.Plain && given("crd"):
		return errors.New("a --plain lab has no CRDs")
	case os.SameFile(own, theirs):
		return fmt.Errorf("the lab would overwrite and then remove %s; choose another --dir", a.kubeconfig)
	}
	return nil
}
