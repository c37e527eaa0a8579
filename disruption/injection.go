package disruption

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// method is how one kind of fault is done.
type method interface {
	permissions() []cluster.Permission
	// check only reads.
	check(ctx context.Context) error
	// inject returns the evidence that the fault landed.
	inject(ctx context.Context) (proof string, err error)
}

// stager is a method that has pods in place before its trigger, so as not to miss a short phase.
type stager interface {
	stage(ctx context.Context) error
}

// keeper is a stager whose pods need care until ctx ends.
type keeper interface{ keep(ctx context.Context) }

// undoer is a method with something to undo outside the workspace.
type undoer interface {
	undo(ctx context.Context) error
}

// lingerer is a method whose effect may keep the API out of reach for a while, and so hold up the undo.
type lingerer interface{ lingers() time.Duration }

// waiter is a method that, once triggered, waits for something more before it acts.
type waiter interface {
	observe(*timeline.Timeline)
	// awaited is what it still waits for, or "".
	awaited() string
}

// methods has the constructor for each kind of fault. Each kind's file adds its own.
var methods = map[*fault.Kind]func(*injection) method{}

// injection is one fault of the plan.
type injection struct {
	fault.Spec
	in     *Injector
	method method
	random *rand.Rand
	record recording.Fault

	// begun is raised when the fault is in force, or has failed.
	fired, begun *signal
	ended        atomic.Bool
}

func (s *injection) stager() stager {
	stager, _ := s.method.(stager)
	return stager
}

// awaited is what a triggered fault still waits for, or "".
func (s *injection) awaited() string {
	if w, ok := s.method.(waiter); ok {
		return w.awaited()
	}
	return ""
}

func (s *injection) fire() { s.fired.raise() }

func (s *injection) run(ctx context.Context) {
	defer s.begun.raise()
	defer s.ended.Store(true)
	if keeper, ok := s.method.(keeper); ok {
		s.in.running.Go(func() { keeper.keep(ctx) })
	}
	if !s.fired.await(ctx) {
		return
	}
	s.record.Stage = recording.FaultTriggered
	s.publish()
	proof, err := s.method.inject(ctx)
	if now := s.in.out.Now(); !s.record.From.IsZero() {
		s.record.To = timeline.Latest(s.record.From, timeline.Earliest(s.record.To, now))
	}
	s.record.Stage = recording.FaultEnded
	s.record.Landed = err == nil
	s.record.Proof = proof
	switch {
	case err != nil && ctx.Err() != nil && s.awaited() != "":
		s.record.Error = s.awaited() + " never began"
	case err != nil && ctx.Err() != nil:
		s.record.Error = "the run ended before its proof"
	case err != nil:
		s.record.Error = redact.Text(err.Error())
	}
	s.publish()
}

func (s *injection) publish() {
	s.in.out.Append(recording.Entry{Type: recording.TypeFault, Fault: new(s.record)})
}

// hit records that the cluster is about to be hit, after a delay and for a length that may both be zero.
func (s *injection) hit(delay, length time.Duration, nodes ...string) {
	s.record.Stage = recording.FaultInjected
	s.record.Nodes = nodes
	s.record.From = s.in.out.Now().Add(delay)
	if length > 0 {
		s.record.To = s.record.From.Add(length)
	}
	s.publish()
}

// missed takes a hit back, so that nothing is put down to a fault that did nothing.
func (s *injection) missed() { s.record.From, s.record.To = time.Time{}, time.Time{} }

// until waits for as long as the cluster may take to get over another fault.
func (s *injection) until(ctx context.Context, step func(context.Context) error) error {
	budgets := s.in.Config.Budgets
	return poll.Until(ctx, budgets.Allowances.Reboot.Duration+budgets.Recovery.Duration, step)
}
