// Package lab runs a local cluster to upgrade: a real control plane, kwok
// nodes, and stand-ins for OpenShift's operators. It needs Linux, but neither
// root nor a container engine.
package lab

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/binaries"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/controlplane"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kubelet"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/pace"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/scenario"
)

//go:embed config.yaml
var budgets string

// ErrTooSlow is wrapped by the errors that blame the machine.
var ErrTooSlow = pace.ErrTooSlow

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
	// Faults says that faults may be aimed at the lab, so that the CVO's lease must be short.
	Faults bool
	// StepLimit, if set, is how long the lab's own steps may take once it is ready. After a longer one it is TooSlow.
	StepLimit time.Duration
	// CVOCommand is a command line that passes "cvo" and its one further argument to RunPod.
	CVOCommand []string
	// Progress gets a line for each step of the start.
	Progress io.Writer
}

func (o Options) plan() (*scenario.Plan, error) {
	workers := cmp.Or(o.Workers, defaultWorkers)
	if workers < defaultWorkers {
		return nil, fmt.Errorf("the lab needs at least %d workers, to keep two replicas apart while one node drains", defaultWorkers)
	}
	plan, err := scenario.Arrange(o.Scenarios, o.Seed, workers)
	if err == nil && o.Faults {
		plan.ExpectFaults()
	}
	return plan, err
}

// Config is the suite's config file for a lab: wide budgets, and then the tight ones that its scenarios are aimed at.
func Config(options Options) ([]byte, error) {
	plan, err := options.plan()
	if err != nil {
		return nil, err
	}
	text := []byte(budgets)
	for _, line := range plan.Budgets {
		text = fmt.Appendf(text, "---\n%s\n", line)
	}
	return text, nil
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
	pace         *pace.Monitor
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
	plan, err := options.plan()
	if err != nil {
		return nil, err
	}
	l := &Lab{Target: plan.Target.Image()}
	if options.Plain {
		l.Target = plan.Target.Kubernetes
		err = scenario.Only(scenario.Plain, options.Scenarios)
		if err != nil {
			return nil, err
		}
	}
	l.binDirs, err = findBinaries(ctx, options)
	if err != nil {
		return nil, err
	}
	l.dir, err = os.MkdirTemp("", "upgradecheck-lab-")
	if err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	l.cancel = cancel
	l.pace = pace.Start(life)
	detach := context.AfterFunc(ctx, cancel)
	installed := make(chan struct{})
	go func() {
		select {
		case <-l.pace.TooSlow():
			cancel()
		case <-installed:
		}
	}()
	err = l.install(life, plan, options)
	close(installed)
	if interrupted := !detach(); interrupted {
		err = ctx.Err()
	} else if slow := l.pace.Err(); slow != nil {
		err = slow
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the lab: %w", err), l.Stop())
	}
	if options.StepLimit > 0 {
		l.pace.SetLimit(options.StepLimit)
	}
	return l, nil
}

// TooSlow is closed once the machine has made the lab so late that a check could blame the cluster for it.
func (l *Lab) TooSlow() <-chan struct{} { return l.pace.TooSlow() }

// Slowness says what was late, or is nil.
func (l *Lab) Slowness() error { return l.pace.Err() }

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

// FetchServers fills the cache, for a lab that will start where there is no network.
func FetchServers(ctx context.Context, progress io.Writer) error {
	_, err := findBinaries(ctx, Options{Progress: progress})
	return err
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
