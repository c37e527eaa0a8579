package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"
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
	f.CVOCommand, f.Progress = []string{self, "lab", "cvo"}, a.stderr
	fmt.Fprintf(a.stderr, "lab: scenario %s, seed %d\n", cmp.Or(strings.Join(f.Scenarios, ","), "healthy"), f.Seed)
	return lab.Start(ctx, f.Options)
}

func (a *app) labCommand() *cobra.Command {
	var f labFlags
	var dir string
	up := &cobra.Command{
		Use:   "up --dir FOLDER",
		Short: "Run a lab in the foreground",
		Long:  "Run a lab until interrupted. Once it is ready, FOLDER gets config.yaml, target (the image to upgrade to) and, last, kubeconfig.",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.labUp(command.Context(), f, dir) },
	}
	up.Flags().StringVar(&dir, "dir", "", "the `folder` for the lab's kubeconfig, config.yaml and target")
	up.Flags().StringSliceVar(&f.Scenarios, "scenario", nil, "the `scenarios` to play (default healthy)")
	up.Flags().StringArrayVar(&f.CRDFiles, "crd", nil, "a CRD `file` to install instead of the lab's own; repeatable")
	f.add(up)

	cvo := &cobra.Command{
		Use: "cvo SETTINGS", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			klog.ClearLogger() // leader election's own lines are the evidence of a lost lease
			return lab.RunCVO(command.Context(), args[0])
		},
	}
	command := &cobra.Command{
		Use: "lab", Short: "A local cluster to upgrade", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("lab needs a subcommand: upgradecheck lab up --dir FOLDER")
		},
	}
	command.AddCommand(up, cvo)
	return command
}

func (a *app) labUp(ctx context.Context, f labFlags, dir string) (err error) {
	if dir == "" {
		return errors.New("lab up needs --dir FOLDER")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	kubeconfig := filepath.Join(dir, "kubeconfig")
	if err := removeStale(kubeconfig); err != nil {
		return err
	}
	l, err := a.startLab(ctx, f)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(kubeconfig), l.Stop()) }()
	credentials, err := os.ReadFile(l.Kubeconfig)
	if err != nil {
		return err
	}
	// Scripts wait for the kubeconfig, so it comes last and whole.
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "config.yaml"), lab.Config(), 0o600),
		os.WriteFile(filepath.Join(dir, "target"), []byte(l.Target+"\n"), 0o600),
		os.WriteFile(kubeconfig+".tmp", credentials, 0o600),
	); err != nil {
		return err
	}
	if err := os.Rename(kubeconfig+".tmp", kubeconfig); err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "The lab is ready; Ctrl-C stops it. To upgrade it:\n  upgradecheck run --kubeconfig %q --config %q --to-image %s\n",
		kubeconfig, filepath.Join(dir, "config.yaml"), l.Target)
	<-ctx.Done()
	return nil
}

// removeStale clears away the kubeconfig of an earlier lab, and never a user's own.
func removeStale(kubeconfig string) error {
	existing, err := clientcmd.LoadFromFile(kubeconfig)
	if os.IsNotExist(err) {
		return nil
	}
	if err != nil || len(existing.Clusters) != 1 || existing.Clusters["lab"] == nil || !strings.HasPrefix(existing.Clusters["lab"].Server, "https://127.0.0.1:") {
		return fmt.Errorf("%s exists and is not a lab's; choose another --dir", kubeconfig)
	}
	return os.Remove(kubeconfig)
}
