//go:build linux

package bench

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

const (
	length                                            = 4 * time.Hour
	nodeCount, podsPerNode, podsPerApp, operatorCount = 500, 30, 10, 35
	// The operators take the first hour, and the nodes the rest, ten at a time.
	nodesFrom, nodeBatch = time.Hour, 10
	turn                 = nodesFrom / (operatorCount + 1)
	batchTime            = (length - nodesFrom - 10*time.Minute) / (nodeCount / nodeBatch)
)

// synthetic is a made-up upgrade, as the collector would record it. Its last drain is blocked by a PDB.
type synthetic struct {
	// churn multiplies all that happens: pods' replacements, events, messages, renewals and probes' lines.
	churn int
	// daemonSets is how many of each node's pods are the platform's daemons.
	daemonSets int

	// steps are made first and run in order, so that the entries need not all be in memory.
	steps []step
	emit  func(recording.Entry)
	now   time.Time
	pod   corev1.Pod
}

type step struct {
	at time.Duration
	do func()
}

var epoch = time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)

// play gives each entry in order, as fast as emit takes them.
func (s *synthetic) play(emit func(recording.Entry)) {
	s.emit = emit
	must(0, yaml.Unmarshal([]byte(pod), &s.pod))
	s.pod = *kinds.Pod.Redact(&s.pod).(*corev1.Pod)
	backends := []recording.Backend{{Name: recording.KubeAPI, Connection: "new"}, {Name: recording.KubeAPI, Connection: "reused"}}
	s.entry(0, recording.Entry{Type: recording.TypeHeader, Header: &recording.Header{Version: recording.Version, Command: "watch", Probes: backends,
		Config: []byte(`{"budgets":{"drain":{"warn":"5m","fail":"10m"}}}`)}})
	s.operators()
	s.nodes()
	s.pods()
	for set := range s.daemonSets {
		s.daemonSet(set)
	}
	for _, kind := range kinds.All() {
		s.entry(0, recording.Entry{Type: recording.TypeListed, Listed: &recording.Listed{Kind: kind.Kind}})
	}
	s.every(0, length, time.Second, func(every time.Duration) {
		for _, backend := range backends {
			emit(recording.Entry{Time: s.now, Type: recording.TypeProbe, Probe: &recording.Probe{Backend: backend, From: s.now, To: s.now.Add(every), Result: recording.ProbeUp, Samples: 10}})
		}
	})
	s.entry(length, recording.Entry{Type: recording.TypeEnd, End: &recording.End{Reason: recording.EndTimeout}})
	slices.SortStableFunc(s.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	for _, step := range s.steps {
		s.now = epoch.Add(step.at)
		step.do()
	}
}

func (s *synthetic) at(at time.Duration, do func()) { s.steps = append(s.steps, step{at, do}) }

func (s *synthetic) every(from, to, usually time.Duration, do func(every time.Duration)) {
	every := usually / time.Duration(s.churn)
	for at := from; at < to; at += every {
		s.at(at, func() { do(every) })
	}
}

func (s *synthetic) entry(at time.Duration, entry recording.Entry) {
	s.at(at, func() {
		entry.Time = s.now
		s.emit(entry)
	})
}

func (s *synthetic) put(change recording.Type, kind string, object kinds.Object) {
	object = object.DeepCopyObject().(kinds.Object)
	object.GetObjectKind().SetGroupVersionKind(kinds.Named(kind).GroupVersionKind)
	s.emit(recording.Entry{Time: s.now, Type: change, Object: object})
}

func (s *synthetic) operators() {
	cv := &configv1.ClusterVersion{ObjectMeta: metav1.ObjectMeta{Name: "version"}}
	cv.Status.History = []configv1.UpdateHistory{{State: configv1.CompletedUpdate, Version: "4.20.0"}}
	s.at(0, func() { s.put(recording.TypeAdded, "ClusterVersion", cv) })
	s.at(time.Minute, func() {
		cv.Spec.DesiredUpdate, cv.Status.Desired.Version = &configv1.Update{Version: "4.20.1"}, "4.20.1"
		cv.Status.History = slices.Insert(cv.Status.History, 0, configv1.UpdateHistory{State: configv1.PartialUpdate, Version: "4.20.1"})
	})
	s.every(time.Minute, nodesFrom+15*time.Minute, 15*time.Second, func(time.Duration) {
		since := s.now.Sub(epoch)
		cv.Status.Conditions = []configv1.ClusterOperatorStatusCondition{{Type: configv1.OperatorProgressing, Status: configv1.ConditionTrue,
			Message: fmt.Sprintf("Working towards 4.20.1: %d of 9000 done, waiting on operator-%d", since/time.Second, since/turn-1)}}
		s.put(recording.TypeModified, "ClusterVersion", cv)
	})
	s.at(nodesFrom+15*time.Minute, func() {
		cv.Status.History[0].State, cv.Status.Conditions = configv1.CompletedUpdate, nil
		s.put(recording.TypeModified, "ClusterVersion", cv)
	})
	for i := range operatorCount {
		s.every(0, length, 75*time.Second, func(time.Duration) {
			co, version, progressing := &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("operator-", i)}}, "4.20.0", configv1.ConditionFalse
			if reached := int(s.now.Sub(epoch)/turn) - 1; reached > i {
				version = "4.20.1"
			} else if reached == i {
				progressing = configv1.ConditionTrue
			}
			co.Status.Versions = []configv1.OperandVersion{{Name: "operator", Version: version}}
			co.Status.RelatedObjects = []configv1.ObjectReference{{Resource: "namespaces", Name: fmt.Sprint("openshift-", i)}}
			co.Status.Conditions = []configv1.ClusterOperatorStatusCondition{
				{Type: configv1.OperatorAvailable, Status: configv1.ConditionTrue}, {Type: configv1.OperatorDegraded, Status: configv1.ConditionFalse},
				{Type: configv1.OperatorProgressing, Status: progressing, Message: "last synced at " + s.now.String()},
			}
			s.put(recording.TypeModified, "ClusterOperator", co)
		})
	}
	for name, every := range map[[2]string]time.Duration{{"openshift-cluster-version", "version"}: 26 * time.Second, {"kube-system", "kube-controller-manager"}: 3 * time.Second} {
		s.every(0, length, every, func(time.Duration) {
			s.put(recording.TypeModified, "Lease", &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: name[0], Name: name[1]},
				Spec: coordinationv1.LeaseSpec{HolderIdentity: new("holder"), LeaseDurationSeconds: new(int32(137)), RenewTime: &metav1.MicroTime{Time: s.now}}})
		})
	}
}

func drainOf(node int) time.Duration { return nodesFrom + time.Duration(node/nodeBatch)*batchTime }

func (s *synthetic) nodes() {
	pool := &mcfgv1.MachineConfigPool{ObjectMeta: metav1.ObjectMeta{Name: "worker"}}
	pool.Spec.NodeSelector, pool.Spec.MaxUnavailable = &metav1.LabelSelector{MatchLabels: map[string]string{"worker": ""}}, new(intstr.FromInt32(nodeBatch))
	pool.Status.MachineCount, pool.Status.UpdatedMachineCount = nodeCount, nodeCount
	s.at(0, func() { s.put(recording.TypeAdded, "MachineConfigPool", pool) })
	s.at(nodesFrom, func() {
		pool.Spec.Configuration.Name, pool.Status.UpdatedMachineCount = "new", 0
		s.put(recording.TypeModified, "MachineConfigPool", pool)
	})
	for i := range nodeCount {
		state := func(at time.Duration, current, desired, drain, applied string, ready corev1.ConditionStatus) {
			s.at(at, func() {
				node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", i), Labels: map[string]string{"worker": ""}, Annotations: map[string]string{}}}
				for key, value := range map[string]string{"currentConfig": current, "desiredConfig": desired, "desiredDrain": drain, "lastAppliedDrain": applied} {
					node.Annotations["machineconfiguration.openshift.io/"+key] = value
				}
				node.Spec.Unschedulable, node.Status.Conditions = current != desired, []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}
				if s.put(recording.TypeModified, "Node", node); current == "new" {
					pool.Status.UpdatedMachineCount++
					s.put(recording.TypeModified, "MachineConfigPool", pool)
				}
			})
		}
		state(0, "old", "old", "uncordon-old", "uncordon-old", corev1.ConditionTrue)
		if state(drainOf(i), "old", "new", "drain-new", "uncordon-old", corev1.ConditionTrue); i < nodeCount-1 {
			state(drainOf(i)+time.Minute, "old", "new", "drain-new", "drain-new", corev1.ConditionUnknown)
			state(drainOf(i)+3*time.Minute, "new", "new", "uncordon-new", "uncordon-new", corev1.ConditionTrue)
		}
	}
}
