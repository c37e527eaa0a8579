// Package lab runs a local cluster to upgrade: a real control plane, kwok
// nodes, and stand-ins for OpenShift's operators. It needs Linux, but neither
// root nor a container engine.
package lab

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/binaries"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/controlplane"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kubelet"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/scenario"
)

//go:embed config.yaml
var budgets string

// Config returns the config file whose budgets match the lab's compressed clock.
func Config() []byte { return []byte(budgets) }

const defaultWorkers = 3

// Options say which lab to start.
type Options struct {
	Scenarios []string
	Seed      uint64
	// Workers of zero means three.
	Workers int
	// KubeBinDir, if set, holds a folder of servers for each Kubernetes version.
	KubeBinDir string
	// CRDFiles, if any, are installed instead of the lab's own OpenShift CRDs.
	CRDFiles []string
	// Plain leaves out OpenShift's APIs and the stand-ins for its operators.
	Plain bool
	// Bare leaves out the nodes and the stand-ins, for a real kubelet to join.
	Bare bool
	// CVOCommand is a command line that passes "cvo" and its one further argument to RunPod.
	CVOCommand []string
	// Progress gets a line for each step of the start.
	Progress io.Writer
}

// Lab is a running lab.
type Lab struct {
	// Kubeconfig is the path of an administrator's kubeconfig.
	Kubeconfig string
	// Target is the release image to upgrade to or, for a plain lab, the Kubernetes version.
	Target string

	dir          string
	binDirs      map[string]string
	cancel       context.CancelFunc
	controlPlane *controlplane.ControlPlane
	kubelet      *kubelet.Kubelet
	cvoCommand   func(node, image string) []string
	// outside is what acts on the cluster from beyond it.
	outside sync.WaitGroup
}

// Start returns once the lab is installed and healthy but for its scenarios.
// ctx bounds only the start: the lab then runs until Stop.
func Start(ctx context.Context, options Options) (*Lab, error) {
	if runtime.GOOS != "linux" {
		return nil, fmt.Errorf("the lab needs Linux, and this is %s; run, watch and explain work here with a cluster of your own", runtime.GOOS)
	}
	if options.Workers == 0 {
		options.Workers = defaultWorkers
	}
	if options.Workers < defaultWorkers {
		return nil, fmt.Errorf("the lab needs at least %d workers, to keep two replicas apart while one node drains", defaultWorkers)
	}
	plan, err := scenario.Arrange(options.Scenarios, options.Seed, options.Workers)
	if err != nil {
		return nil, err
	}
	l := &Lab{Target: plan.Target.Image()}
	if options.Plain {
		if l.Target, err = plan.Target.Kubernetes, scenario.Only(scenario.Plain, options.Scenarios); err != nil {
			return nil, err
		}
	}
	if l.binDirs, err = findBinaries(ctx, options); err != nil {
		return nil, err
	}
	if l.dir, err = os.MkdirTemp("", "upgradecheck-lab-"); err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	l.cancel = cancel
	detach := context.AfterFunc(ctx, cancel)
	err = l.install(life, plan, options)
	if interrupted := !detach(); interrupted {
		err = ctx.Err()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the lab: %w", err), l.Stop())
	}
	return l, nil
}

// Stop ends every process of the lab and removes its files.
func (l *Lab) Stop() error {
	l.cancel()
	l.outside.Wait()
	if l.kubelet != nil {
		l.kubelet.Wait()
	}
	if l.controlPlane != nil {
		l.controlPlane.Stop()
	}
	return os.RemoveAll(l.dir)
}

func findBinaries(ctx context.Context, options Options) (map[string]string, error) {
	finder := binaries.Finder{Dir: options.KubeBinDir, Conda: binaries.CondaOnPath(), ReleaseURL: binaries.ReleaseURL, Progress: options.Progress}
	if finder.Dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("no folder to cache the Kubernetes servers in (%w); pass --kube-bin-dir", err)
		}
		finder.Cache = filepath.Join(cache, "upgradecheck", "kubernetes")
	}
	dirs := map[string]string{}
	for _, release := range payload.Releases {
		dir, err := finder.Find(ctx, release.Kubernetes)
		if err != nil {
			return nil, err
		}
		dirs[release.Kubernetes] = dir
	}
	return dirs, nil
}

// Scenario is an entry of the catalogue.
type Scenario struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Scenarios lists the catalogue.
func Scenarios() []Scenario {
	list := make([]Scenario, len(scenario.All))
	for i, s := range scenario.All {
		list[i] = Scenario{s.Name, s.Description}
	}
	return list
}

// Culprit is the answer that a diagnosis should find: the name of what a
// scenario breaks with this seed or, for a pod, the start of its name.
func Culprit(name string, seed uint64) (string, error) {
	plan, err := scenario.Arrange([]string{name}, seed, defaultWorkers)
	if err != nil {
		return "", err
	}
	return plan.Culprits[0], nil
}
