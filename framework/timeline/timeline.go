// Package timeline turns a recording into the state of the cluster at any
// time. It uses no client and no clock: its "now" is the end of the recording.
package timeline

import (
	"io"
	"reflect"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// Timeline is a recording, indexed. The zero value is an empty one. It is not
// safe for use by several goroutines.
type Timeline struct {
	Start, End time.Time
	// Header is nil for a bare stream of objects.
	Header *recording.Header
	// Ended is empty while there is no end line.
	Ended recording.EndReason
	// Resumed is set once a second runner has taken the recording over.
	Resumed bool
	// Failure is the error that ended the recording, if one did.
	Failure string
	// Unjudged says what was given with the recording, and could not be judged with it.
	Unjudged string

	// These kinds are indexed further, or get an estimated past in a snapshot. Of gives the others.
	Operators Store[configv1.ClusterOperator]
	Pools     Store[mcfgv1.MachineConfigPool]
	Nodes     Store[corev1.Node]
	Pods      Store[corev1.Pod]
	Events    Store[corev1.Event]
	Budgets   Store[policyv1.PodDisruptionBudget]
	Leases    Store[coordinationv1.Lease]
	Workloads Store[Workload]

	// StaticPods are those of Pods that are mirror pods in kube-system.
	StaticPods []*Series[corev1.Pod]
	// Emptied are those of Workloads that have lost their last available pod at some time.
	Emptied []*Series[Workload]

	Probes map[recording.Backend][]recording.Probe
	// NodeProbes are those from inside the cluster, by backend and then by node.
	NodeProbes map[string]map[string][]recording.Probe
	Logs       []recording.Log
	Preflight  []recording.Finding
	// Outcomes are those of each of the user's own checks, by its name and in the order of their times.
	Outcomes map[string][]recording.Outcome
	// Faults holds the latest entry of each.
	Faults []recording.Fault
	Signs
	// Canaries has each look at them, and Servers each answer about the API servers' versions.
	Canaries []Change[recording.Canaries]
	Servers  []Change[[]string]
	// Command is nil unless an upgrade command has been started.
	Command *recording.Command
	// Hosted clusters have their control plane, with the cluster-version operator, elsewhere.
	Hosted bool
	// SingleNode clusters lose their API whenever its only server restarts.
	SingleNode bool
	// Platform and Topology are as Infrastructure has them, or "".
	Platform, Topology string

	turns        Store[configv1.ClusterOperator]
	versions     Store[configv1.ClusterVersion]
	versionTurns Store[configv1.ClusterVersion]
	tenures      Store[coordinationv1.Lease]
	others       map[reflect.Type]*otherKind
	pods         podIndex
	selection    selectionIndex
	eventsAbout  map[corev1.ObjectReference][]*Series[corev1.Event]
	seen         map[string]bool
	listed       map[[2]string]recording.Listed
	listedAt     map[string]time.Time
	gaps         map[string][]Span
	requests     []recording.Request
}

// Read builds the timeline of a whole recording.
func Read(name string, source io.Reader) (*Timeline, error) {
	t := &Timeline{}
	return t, recording.Read(name, source, t.Add)
}

// Advance moves the end forward although nothing has happened.
func (t *Timeline) Advance(now time.Time) { t.End = Latest(t.End, now) }

func (t *Timeline) begin(start time.Time) {
	t.Start = start
	t.Probes = map[recording.Backend][]recording.Probe{}
	t.NodeProbes = map[string]map[string][]recording.Probe{}
	t.Outcomes = map[string][]recording.Outcome{}
	t.restartCounts = map[container]*int{}
	t.seen = map[string]bool{}
	t.listed = map[[2]string]recording.Listed{}
	t.listedAt = map[string]time.Time{}
	t.gaps = map[string][]Span{}
	t.others = map[reflect.Type]*otherKind{}
	t.eventsAbout = map[corev1.ObjectReference][]*Series[corev1.Event]{}
	t.selection = selectionIndex{pods: map[label][]*Series[corev1.Pod]{}, budgets: map[label][]*Series[policyv1.PodDisruptionBudget]{}}
	t.pods = podIndex{left: map[string][]Departure{}, on: map[string][]*Series[corev1.Pod]{}, sibling: map[[2]string]*corev1.Pod{}}
}

// Add takes the next entry. One whose time runs backwards is put at the end.
func (t *Timeline) Add(entry recording.Entry) {
	if t.seen == nil {
		t.begin(entry.Time)
	}
	t.Advance(entry.Time)
	switch {
	case entry.Object != nil:
		t.addObject(entry.Object, entry.Type == recording.TypeDeleted)
	case entry.Header != nil:
		t.Header = entry.Header
	case entry.Listed != nil:
		t.listed[[2]string{entry.Listed.Kind, entry.Listed.Namespace}] = *entry.Listed
		t.listedAt[entry.Listed.Kind] = Earliest(t.listedAt[entry.Listed.Kind], t.End)
		t.seen[entry.Listed.Kind] = t.seen[entry.Listed.Kind] || !entry.Listed.Absent
	case entry.Gap != nil:
		if entry.Type == recording.TypeResume {
			t.resume()
		}
		t.addGap(entry.Gap)
	case entry.Probe != nil:
		t.addProbe(*entry.Probe)
	case entry.Request != nil:
		if !slices.Contains(t.requests, *entry.Request) {
			t.requests = append(t.requests, *entry.Request)
		}
	case entry.Fault != nil:
		if i := slices.IndexFunc(t.Faults, func(f recording.Fault) bool { return f.ID == entry.Fault.ID }); i >= 0 {
			t.Faults[i] = *entry.Fault
		} else {
			t.Faults = append(t.Faults, *entry.Fault)
		}
	case entry.Outcome != nil:
		t.addOutcome(*entry.Outcome)
	case entry.Log != nil:
		t.Logs = append(t.Logs, *entry.Log)
	case entry.Alerts != nil:
		t.addAlerts(entry.Alerts)
	case entry.Canaries != nil && len(t.Canaries) == 1 && t.Canaries[0].Time.Equal(entry.Time): // how they were made, twice
	case entry.Canaries != nil:
		t.Canaries = append(t.Canaries, Change[recording.Canaries]{Time: t.End, Object: entry.Canaries})
	case entry.Servers != nil:
		t.Servers = append(t.Servers, Change[[]string]{Time: t.End, Object: new(entry.Servers)})
	case entry.Command != nil:
		t.Command = entry.Command
	case entry.End != nil:
		t.Ended = entry.End.Reason
		t.Failure = entry.End.Error
		if t.Snapshot() {
			t.estimatePast()
		}
	default:
		t.Preflight = append(t.Preflight, entry.Preflight...)
	}
}

// addOutcome lets an answer about the past replace what was unknown since then.
func (t *Timeline) addOutcome(outcome recording.Outcome) {
	known := slices.DeleteFunc(t.Outcomes[outcome.Check], func(other recording.Outcome) bool { return other.Unknown && !other.At.Before(outcome.At) })
	t.Outcomes[outcome.Check] = append(known, outcome)
}

func (t *Timeline) addEvent(event *corev1.Event, deleted bool) {
	series := put(&t.Events, event, event, t.End, deleted)
	if about := event.InvolvedObject; len(series.Changes) == 1 {
		key := corev1.ObjectReference{Kind: about.Kind, Namespace: event.Namespace, Name: about.Name}
		t.eventsAbout[key] = append(t.eventsAbout[key], series)
	}
	// Only the platform's events are counted over time, and so read in every round.
	t.noteRepeats(series)
	if t.Watched() && aboutUsers(event) && !Platform(event.Namespace) && !t.repeated[series] {
		series.Changes[len(series.Changes)-1].pack()
	}
}

// EventsAbout lists those of one object, in its own namespace.
func (t *Timeline) EventsAbout(kind, namespace, name string) []*Series[corev1.Event] {
	return t.eventsAbout[corev1.ObjectReference{Kind: kind, Namespace: namespace, Name: name}]
}

func put[T any](store *Store[T], meta kinds.Object, object *T, at time.Time, deleted bool) *Series[T] {
	return store.add(meta.GetNamespace(), meta.GetName(), Change[T]{Time: at, Object: object, Deleted: deleted})
}

func (t *Timeline) addObject(object kinds.Object, deleted bool) {
	t.seen[object.GetObjectKind().GroupVersionKind().Kind] = true
	switch o := object.(type) {
	case *configv1.ClusterVersion:
		t.addVersion(o, deleted)
	case *configv1.ClusterOperator:
		put(&t.Operators, o, o, t.End, deleted)
		if last := t.turns.Series("", o.Name).At(t.End); last == nil || deleted || !sameState(last, o) {
			put(&t.turns, o, o, t.End, deleted)
		}
	case *configv1.Infrastructure:
		t.SingleNode = o.Status.ControlPlaneTopology == configv1.SingleReplicaTopologyMode
		t.Hosted = o.Status.ControlPlaneTopology == configv1.ExternalTopologyMode
		t.Topology = string(o.Status.ControlPlaneTopology)
		if o.Status.PlatformStatus != nil {
			t.Platform = string(o.Status.PlatformStatus.Type)
		}
	case *mcfgv1.MachineConfigPool:
		put(&t.Pools, o, o, t.End, deleted)
	case *corev1.Node:
		t.addNode(o, deleted)
	case *corev1.Pod:
		t.addPod(o, deleted)
	case *corev1.Event:
		t.addEvent(o, deleted)
	case *policyv1.PodDisruptionBudget:
		t.addBudget(o, deleted)
	case *coordinationv1.Lease:
		t.addLease(o, deleted)
	case *appsv1.Deployment, *appsv1.DaemonSet, *appsv1.StatefulSet:
		t.addWorkload(NewWorkload(o), deleted)
	default:
		t.addOther(o, deleted)
	}
}

// Version is the history of the cluster's one ClusterVersion.
func (t *Timeline) Version() *Series[configv1.ClusterVersion] {
	return t.versions.Series("", "version")
}

// Has says whether there is any evidence about a kind.
func (t *Timeline) Has(kind *kinds.Kind) bool { return t.seen[kind.Kind] }

// HasAll says whether an object of a kind that is not here did not exist.
func (t *Timeline) HasAll(kind *kinds.Kind) bool {
	listed, ok := t.listed[[2]string{kind.Kind}]
	return ok && !listed.Absent
}

// ListedAt is when a kind was first complete, or zero.
func (t *Timeline) ListedAt(kind *kinds.Kind) time.Time { return t.listedAt[kind.Kind] }

// HasAllIn is HasAll for one namespace.
func (t *Timeline) HasAllIn(kind *kinds.Kind, namespace string) bool {
	_, listed := t.listed[[2]string{kind.Kind, namespace}]
	return t.HasAll(kind) || (listed && namespace != "")
}

// HasAllAround is HasAll for a dump that lists a kind namespace by namespace, and is true if it does so for every one.
func (t *Timeline) HasAllAround(kind *kinds.Kind) bool {
	lacks := func(namespace *Series[corev1.Namespace]) bool { return !t.HasAllIn(kind, namespace.Name) }
	return t.HasAll(kind) || (t.HasAll(kinds.Namespace) && !slices.ContainsFunc(Of[corev1.Namespace](t).In(""), lacks))
}

// Snapshot says whether the timeline is of one moment, with a past that is only estimated.
func (t *Timeline) Snapshot() bool { return t.Header != nil && t.Header.Snapshot != nil }

// Watched says whether it was recorded by us as it happened, with every kind and with probes.
func (t *Timeline) Watched() bool { return t.Header != nil && !t.Snapshot() }

// Absent says whether the cluster is known to have no such API.
func (t *Timeline) Absent(kind *kinds.Kind) bool { return t.listed[[2]string{kind.Kind}].Absent }
