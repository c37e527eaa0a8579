package disruption

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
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

var methods = map[string]func(*shot) method{
	config.KillCVO:    newKill,
	config.CutAPI:     newCut,
	config.DeletePods: newDeletion,
	config.RebootNode: newReboot,
	config.BlockDrain: newBlock,
	config.Rollback:   newRollback,
}

// shot is one fault of the plan.
type shot struct {
	config.Fault
	in     *Injector
	method method
	random *rand.Rand
	record recording.Fault

	// begun is raised when the fault is in force, or has failed; draining when heldNode's drain is seen.
	fired, begun, draining *signal
	heldNode               string
	ended                  atomic.Bool
}

func (s *shot) stager() stager {
	stager, _ := s.method.(stager)
	return stager
}

func (s *shot) fire() { s.fired.raise() }

func (s *shot) run(ctx context.Context) {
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
	s.record.Stage, s.record.Landed, s.record.Proof = recording.FaultEnded, err == nil, proof
	switch {
	case err != nil && ctx.Err() != nil && s.awaitsDrain():
		s.record.Error = "the drain of " + s.heldNode + " never began"
	case err != nil && ctx.Err() != nil:
		s.record.Error = "the run ended before its proof"
	case err != nil:
		s.record.Error = recording.RedactText(err.Error())
	}
	s.publish()
}

func (s *shot) publish() {
	s.in.out.Append(recording.Entry{Type: recording.TypeFault, Fault: new(s.record)})
}

// hit records that the cluster is about to be hit, after a delay and for a length that may both be zero.
func (s *shot) hit(delay, length time.Duration, nodes ...string) {
	s.record.Stage, s.record.Nodes, s.record.From = recording.FaultInjected, nodes, s.in.out.Now().Add(delay)
	if length > 0 {
		s.record.To = s.record.From.Add(length)
	}
	s.publish()
}

// missed takes a hit back, so that nothing is put down to a fault that did nothing.
func (s *shot) missed() { s.record.From, s.record.To = time.Time{}, time.Time{} }

// until waits for as long as the cluster may take to get over another fault.
func (s *shot) until(ctx context.Context, step func(context.Context) error) error {
	budgets := s.in.Config.Budgets
	return poll.Until(ctx, budgets.Allowances.Reboot.Duration+budgets.Recovery.Duration, step)
}

func (s *shot) operator(ctx context.Context, name string) (*configv1.ClusterOperator, error) {
	co, err := s.in.cluster.Config.ClusterOperators().Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("the cluster has no operator %q; `oc get clusteroperators` lists them", name)
	}
	return co, err
}

func (s *shot) checkOperator(ctx context.Context, name string) (err error) {
	if name != "" {
		_, err = s.operator(ctx, name)
	}
	return err
}

func (s *shot) allNodes(ctx context.Context) ([]*corev1.Node, error) {
	list, err := s.in.cluster.Kubernetes.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	nodes := make([]*corev1.Node, len(list.Items))
	for i := range list.Items {
		nodes[i] = &list.Items[i]
	}
	slices.SortFunc(nodes, func(a, b *corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	return nodes, nil
}

// candidates are the nodes that the fault's node= or role= selects, or else those of a default role.
func (s *shot) candidates(all []*corev1.Node, role string) ([]*corev1.Node, error) {
	if s.Role != "" {
		role = s.Role
	}
	nodes := slices.DeleteFunc(slices.Clone(all), func(node *corev1.Node) bool {
		if s.Node != "" {
			return node.Name != s.Node
		}
		return timeline.ControlPlane(node) == (role == "worker")
	})
	switch {
	case len(nodes) > 0:
		return nodes, nil
	case s.Node != "":
		return nil, fmt.Errorf("the cluster has no node %q", s.Node)
	}
	return nil, fmt.Errorf("the cluster has no %s node; name another with role= or node=", role)
}
