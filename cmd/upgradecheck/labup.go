package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/upgradecheck/upgradecheck/test/lab"
)

// standingLab is a lab of either kind, once it is ready.
type standingLab struct {
	kubeconfig, config []byte
	target             string
	stop               func() error
}

func (a *app) labUp(ctx context.Context, f labUpFlags) (err error) {
	// A misspelt scenario is refused before anything is changed.
	if _, err := lab.Config(f.Options); err != nil {
		return err
	}
	release, err := claimLabDir(f.dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	kubeconfig := filepath.Join(f.dir, "kubeconfig")
	config := filepath.Join(f.dir, "config.yaml")
	start := a.localLab
	if f.onCluster {
		start = a.labOnCluster
	}
	l, err := start(ctx, f)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(kubeconfig), l.stop()) }()
	// Scripts wait for the kubeconfig, so it comes last and whole.
	if err := errors.Join(
		os.WriteFile(config, l.config, 0o600),
		os.WriteFile(filepath.Join(f.dir, "target"), []byte(l.target+"\n"), 0o600),
		os.WriteFile(kubeconfig+".tmp", l.kubeconfig, 0o600),
	); err != nil {
		return err
	}
	if err := os.Rename(kubeconfig+".tmp", kubeconfig); err != nil {
		return err
	}
	how := "--to-image "
	if f.Plain {
		how = "--upgrade-command ci/upgrade-plain-lab.sh --expect-version "
	}
	fmt.Fprintf(a.stderr, "The lab is ready; Ctrl-C stops it. To upgrade it:\n  upgradecheck run --kubeconfig %q --config %q %s%s\n", kubeconfig, config, how, l.target)
	<-ctx.Done()
	return nil
}

func (a *app) localLab(ctx context.Context, f labUpFlags) (*standingLab, error) {
	f.Faults = true // any run may aim some at it
	text, settings, err := labConfig(f.Options)
	if err != nil {
		return nil, err
	}
	f.StepLimit = stepLimit(settings)
	l, err := a.startLab(ctx, f.labFlags)
	if err != nil {
		return nil, err
	}
	go a.warnWhenTooSlow(ctx, l)
	kubeconfig, err := os.ReadFile(l.Kubeconfig)
	if err != nil {
		return nil, errors.Join(err, l.Stop())
	}
	return &standingLab{kubeconfig, text, l.Target, l.Stop}, nil
}

// onClusterContext marks the copy of a user's kubeconfig as the lab's.
const onClusterContext = "upgradecheck-lab"

func (a *app) labOnCluster(ctx context.Context, f labUpFlags) (*standingLab, error) {
	c, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	one, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: a.kubeconfig}).Load()
	if err != nil {
		return nil, err
	}
	one.Contexts[onClusterContext] = one.Contexts[c.Context]
	one.CurrentContext = onClusterContext
	if err := clientcmdapi.MinifyConfig(one); err != nil {
		return nil, err
	}
	kubeconfig, err := clientcmd.Write(*one)
	if err != nil {
		return nil, err
	}
	l, err := lab.Install(ctx, c.REST, lab.ClusterOptions{Scenarios: f.Scenarios, Seed: f.Seed, Image: f.image, Disposable: f.disposable, Progress: a.stderr})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Server, err)
	}
	return &standingLab{kubeconfig, l.Config, l.Target, func() error {
		fmt.Fprintln(a.stderr, "removing the lab from", c.Server)
		_, err := lab.Uninstall(context.WithoutCancel(ctx), c.REST, false)
		return err
	}}, nil
}
