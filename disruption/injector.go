// Package disruption injects faults into an upgrade: aimed at a phase, proven to land, and always undone.
package disruption

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	utilrand "k8s.io/apimachinery/pkg/util/rand"

	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
)

// undoTimeout is how long an undo outwaits an API outage that is not of our making.
const undoTimeout = 2 * time.Minute

// Options say what to inject.
type Options struct {
	// Config holds the plan, with nothing left to draw.
	Config config.Config
	// Seed picks the victims.
	Seed uint64
	// Image, if set, is that of the fault pods.
	Image string
	// Request is the upgrade that a rollback reverses, if it can be.
	Request *upgrade.Request
}

// Injector carries out one plan. Its methods are for one goroutine; each fault runs in one of its own.
type Injector struct {
	Options
	cluster    *cluster.Cluster
	workspace  *workspace.Workspace
	injections []*injection
	out        *recording.Writer

	cancel  context.CancelFunc
	running sync.WaitGroup
	// completed is closed when ClusterVersion has completed.
	completed *signal
}

// Prepare checks a plan against the cluster, and changes nothing.
func Prepare(ctx context.Context, c *cluster.Cluster, o Options) (*Injector, error) {
	in := &Injector{Options: o, cluster: c, cancel: func() {}, completed: newSignal()}
	run := utilrand.String(8)
	in.workspace = workspace.New(c.Kubernetes, run, o.Image)
	var needs []cluster.Permission
	for i, spec := range o.Config.Faults {
		s := &injection{
			Spec: spec, in: in, random: rand.New(rand.NewPCG(o.Seed, fault.Identity(o.Config.Faults, i))), fired: newSignal(), begun: newSignal(),
			record: recording.Fault{ID: i + 1, Spec: spec.String(), Kind: spec.Kind.Name, Stage: recording.FaultPlanned, Run: run},
		}
		s.method = methods[spec.Kind](s)
		in.injections = append(in.injections, s)
		for _, need := range s.method.permissions() {
			if !slices.Contains(needs, need) {
				needs = append(needs, need)
			}
		}
	}
	if err := c.Require(ctx, needs...); err != nil {
		return nil, err
	}
	for _, s := range in.injections {
		if s.Trigger.Phase == "percent" && !c.Serves(kinds.ClusterOperator) {
			return nil, fmt.Errorf("fault %s: the cluster has no operators to count; aim it at request, accepted, drain or after:DURATION", s.record.Spec)
		}
		if err := errors.Join(s.checkOperator(ctx, s.Trigger.Operator), s.method.check(ctx)); err != nil {
			return nil, fmt.Errorf("fault %s: %w", s.record.Spec, err)
		}
	}
	return in, nil
}

func (in *Injector) usesWorkspace() bool {
	return slices.ContainsFunc(in.injections, func(s *injection) bool { return s.stager() != nil })
}

// Stage records the plan and puts its pods in place. Undo must follow, also after an error.
func (in *Injector) Stage(ctx context.Context, out *recording.Writer) error {
	in.out = out
	for _, s := range in.injections {
		s.publish()
	}
	if in.usesWorkspace() {
		if err := in.workspace.Open(ctx, workspace.Privileged); err != nil {
			return fmt.Errorf("creating the namespace for fault pods: %w", err)
		}
	}
	group, staging := errgroup.WithContext(ctx)
	for _, s := range in.injections {
		if stager := s.stager(); stager != nil {
			group.Go(func() error {
				if err := stager.stage(staging); err != nil {
					return fmt.Errorf("staging fault %s: %w", s.record.Spec, err)
				}
				return nil
			})
		}
	}
	if err := group.Wait(); err != nil {
		return errors.Join(ctx.Err(), err)
	}
	ctx, in.cancel = context.WithCancel(ctx)
	for _, s := range in.injections {
		in.running.Go(func() { s.run(ctx) })
	}
	return nil
}

// BeforeRequest fires the faults that are aimed at the request, in order, and returns when they are in force.
func (in *Injector) BeforeRequest(ctx context.Context) {
	for _, s := range in.injections {
		if s.beforeRequest() {
			s.fire()
			s.begun.await(ctx)
		}
	}
}

// Waiting says whether a trigger has yet to come.
func (in *Injector) Waiting() bool {
	return slices.ContainsFunc(in.injections, func(s *injection) bool { return !s.fired.raised() || s.awaited() != "" })
}

// Busy says whether a fault is being injected, or its proof is outstanding.
func (in *Injector) Busy() bool {
	return slices.ContainsFunc(in.injections, func(s *injection) bool { return s.fired.raised() && !s.ended.Load() && s.awaited() == "" })
}

// Undo stops every fault and removes all that was created for them.
func (in *Injector) Undo(ctx context.Context) (err error) {
	if in.out == nil {
		return nil // nothing was staged
	}
	in.cancel()
	in.running.Wait()
	limit := undoTimeout
	for _, s := range in.injections {
		if l, ok := s.method.(lingerer); ok && s.fired.raised() {
			limit = max(limit, undoTimeout+l.lingers())
		}
		if undoer, ok := s.method.(undoer); ok {
			err = errors.Join(err, undoer.undo(ctx))
		}
	}
	if in.usesWorkspace() {
		err = errors.Join(err, in.workspace.Remove(ctx, limit))
		if err == nil {
			_ = in.workspace.AwaitGone(ctx, 20*time.Second) // the cluster finishes it with or without us
		}
	}
	for _, s := range in.injections {
		s.record.Undone = err == nil
		s.publish()
	}
	return err
}

// signal is raised once, and stays so.
type signal struct {
	done  chan struct{}
	raise func()
}

func newSignal() *signal {
	done := make(chan struct{})
	return &signal{done, sync.OnceFunc(func() { close(done) })}
}

func (s *signal) raised() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

// await is false if ctx ends first.
func (s *signal) await(ctx context.Context) bool {
	select {
	case <-s.done:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
