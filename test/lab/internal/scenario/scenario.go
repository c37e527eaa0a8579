// Package scenario holds the ways in which the lab can be broken. A scenario
// switches on a defect or plants an object; it never writes a symptom.
package scenario

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/balancer"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/controlplane"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/cvo"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kubelet"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/operator"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// Scenario is one way to set the lab up.
type Scenario struct {
	Name, Description string
	// arrange returns the name of what it broke or, for a pod, of its workload.
	arrange func(*Plan, *rand.Rand) (culprit string)
}

// All is the catalogue.
var All = []Scenario{
	{"healthy", "nothing is wrong", func(*Plan, *rand.Rand) string { return "" }},
	{"healthy-noisy", "tolerated blips, a PDB at zero for a while, a user's crashing app, old Warning events", healthyNoisy},
	{"lease-lost", "the CVO loses its API connection and its lease; its successor waits the lease out", leaseLost},
	{"fragile-cvo", "after taking over an expired lease the CVO does nothing; only a fault shows it", fragileCVO},
	{"version-not-reported", "an operator finishes but does not report its version", versionNotReported},
	{"stale-status", "an operator does not notice that its DaemonSet has rolled out", staleStatus},
	{"slow-predecessor", "an early operator uses the time, and a later one gets the blame", slowPredecessor},
	{"controller-manager-down", "the controller manager dies, so no workload rolls", controllerManagerDown},
	{"drain-blocked-network", "pods get an address that the network does not route, and a PDB then blocks a drain", drainBlockedNetwork},
	{"payload-unsigned", "the release has no signature", payloadUnsigned},
	{"payload-pull-fails", "the registry does not serve the release image", payloadPullFails},
	{"not-upgradeable", "an operator forbids the minor upgrade", notUpgradeable},
	{"operator-crashloop", "the new version of an operator crashes at start", operatorCrashloop},
	{"image-missing", "the registry lacks the new image of an operator", imageMissing},
	{"quota-used-up", "a quota refuses an evicted pod's replacement", quotaUsedUp},
	{"pod-security", "Pod Security refuses an evicted pod's replacement", podSecurity},
	{"budget-impossible", "a PDB needs every replica of its workload", budgetImpossible},
	{"budget-peer-unready", "a PDB protects the only ready replica", budgetPeerUnready},
	{"budget-overlap", "two PDBs select one pod", budgetOverlap},
	{"eviction-webhook", "an admission webhook denies evictions", evictionWebhook},
	{"stuck-finalizer", "an evicted pod has a finalizer that nobody removes", stuckFinalizer},
	{"replacement-unschedulable", "an evicted pod's replacement fits no node", replacementUnschedulable},
	{"node-not-returning", "a control-plane node does not come back from its reboot", nodeNotReturning},
	{"stray-cordon", "a worker was left cordoned", strayCordon},
	{"pool-paused", "the worker pool is paused", poolPaused},
	{"ungraceful-apiserver", "both API servers are killed together and held down", ungracefulAPIServer},
	{"admin-gate", "an admin gate of the minor upgrade is not acknowledged", adminGate},
	{"endpoints", "healthy, with aggregated APIs and the console's and OAuth's routes", endpoints},
	{"route-outage", "the routers are all replaced at once", routeOutage},
	{"platform-noise", "a platform container keeps exiting and an event keeps repeating, and no operator notices", platformNoise},
	{"compact", "healthy, on three nodes that have both roles", compact},
	{"custom-pool", "healthy, with one worker in a pool of its own", customPool},
	{"no-capabilities", "healthy, with no console, image registry or machine API", noCapabilities},
	{"configmap-lock", "healthy, with the CVO's lock in a ConfigMap, as before 4.11", configMapLock},
	{"single-node", "healthy, on one node, whose API goes down when it restarts", singleNode},
	{"hosted", "healthy, with a control plane that is upgraded from outside; for lab up and watch", hosted},
}

// Plan is what the lab starts from.
type Plan struct {
	Masters, Workers []string
	Target           payload.Release
	Culprits         []string

	Shape payload.Shape
	// Topology is that of the control plane.
	Topology configv1.TopologyMode
	// CustomNode, if set, is a worker that is in the custom pool.
	CustomNode string

	CVO       cvo.Defects
	Kubelet   kubelet.Defects
	Operators map[string]operator.Defects
	// APIOutage, if not zero, replaces the graceful roll of the API servers.
	APIOutage time.Duration
	// Short are the lab's timers, and Budgets the lines of the suite's config, that the scenarios need tight.
	Short   ShortTimers
	Budgets []string
	// UnderFaults tighten more, for a defect that only a fault brings out.
	UnderFaults []func()
	// Plants run in order on the installed lab, before it is called ready.
	Plants []Plant

	// Lab is set before any pod's fate is asked for.
	Lab *Lab
	// victim is the worker that planted workloads prefer, so that combined scenarios block one drain.
	victim string
	// servesRoutes keeps combined scenarios to one router.
	servesRoutes bool
}

// plantTimeout bounds each wait of a Plant.
const plantTimeout = 5 * time.Minute

// Plant changes the installed lab. Whatever it leaves running ends with ctx.
type Plant func(ctx context.Context, lab *Lab) error

// Lab is what a scenario can reach.
type Lab struct {
	*kube.Cluster
	ControlPlane *controlplane.ControlPlane
	// CVORoute carries the cluster-version operator's connections, and only those.
	CVORoute *balancer.Route
}

// Arrange combines scenarios. Each draws from a generator of its own, so that
// for one seed it breaks the same thing alone and in company.
func Arrange(names []string, seed uint64, workers int) (*Plan, error) {
	random := generator(seed, "nodes")
	plan := &Plan{
		Masters: nodeNames(random, "master", 3), Workers: nodeNames(random, "worker", workers),
		Target: payload.Patch, Topology: configv1.HighlyAvailableTopologyMode, Operators: map[string]operator.Defects{},
	}
	plan.victim = pick(random, plan.Workers...)
	for n, name := range names {
		i := slices.IndexFunc(All, func(s Scenario) bool { return s.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown scenario %q; `upgradecheck list scenarios` names them all", name)
		}
		if (name == "single-node" || name == "hosted") && len(names) > 1 {
			return nil, fmt.Errorf("scenario %s cannot be combined with others", name)
		}
		if slices.Index(names, name) == n {
			plan.Culprits = append(plan.Culprits, All[i].arrange(plan, generator(seed, name)))
		}
	}
	return plan, nil
}

// The scenarios that need no operators, and those that need nothing of the lab's own nodes and servers.
var (
	Plain     = []string{"healthy", "budget-impossible", "budget-peer-unready", "budget-overlap", "eviction-webhook", "stuck-finalizer", "replacement-unschedulable", "node-not-returning"}
	OnCluster = []string{"healthy", "fragile-cvo", "version-not-reported", "stale-status", "payload-unsigned", "not-upgradeable"}
)

// Only refuses the scenarios that a kind of lab cannot play.
func Only(playable, names []string) error {
	for _, name := range names {
		if !slices.Contains(playable, name) {
			return fmt.Errorf("this kind of lab cannot play scenario %q; it can play %s", name, strings.Join(playable, ", "))
		}
	}
	return nil
}

func generator(seed uint64, purpose string) *rand.Rand {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(purpose))
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}

func nodeNames(random *rand.Rand, role string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%s-%d-%s", role, i, suffix(random))
	}
	return names
}

func suffix(random *rand.Rand) string {
	var name strings.Builder
	for range 4 {
		name.WriteByte(pick(random, []byte("bcdfghjklmnpqrstvwxz")...))
	}
	return name.String()
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func between(random *rand.Rand, low, high time.Duration) time.Duration {
	return low + time.Duration(random.Int64N(int64(high-low)))
}

func (p *Plan) breakOperator(name string, change func(*operator.Defects)) {
	defects := p.Operators[name]
	change(&defects)
	p.Operators[name] = defects
}

// doom gives a fate to the new pods of a workload, when the condition holds.
func (p *Plan) doom(workload string, fate kubelet.Fate, when func(*corev1.Pod) bool) {
	p.Kubelet.Fates = append(p.Kubelet.Fates, func(pod *corev1.Pod) *kubelet.Fate {
		if pod.Labels[kube.AppLabel] == workload && when(pod) {
			return &fate
		}
		return nil
	})
}

func always(*corev1.Pod) bool { return true }

func upgraded(pod *corev1.Pod) bool {
	return payload.VersionOf(kube.Image(pod.Spec)) != payload.Initial.Version
}

// afterFirst holds for every pod but the first n.
func afterFirst(n int) func(*corev1.Pod) bool {
	return func(*corev1.Pod) bool {
		n--
		return n < 0
	}
}
