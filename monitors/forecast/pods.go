package forecast

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/owners"
)

// pod is one in a play. It stands for its replacements too.
type pod struct {
	*corev1.Pod
	// spec is that of its replacement.
	spec *corev1.PodSpec
	fate fate
	// home is where it was when the play began, and node where it is now. Either is nil if that is nowhere.
	home, node *node
	// evictedFrom is the node whose drain last evicted it.
	evictedFrom *node
	// sound is false for a pod that is not ready now. Its replacement is taken to be no better.
	sound bool
	// vm is nil for a pod that runs none.
	vm *owners.VM

	needs
	budgets []*budget
	family  *family
	// serves are the webhooks that it answers for. The other two are called for its creation and its eviction.
	serves, atCreation, atEviction []*hook
	// refusedBy is the webhook that keeps its replacement from being created.
	refusedBy *hook
}

// fate is what becomes of a pod at its node's drain.
type fate int

const (
	// recreated pods are replaced, wherever the replacement fits.
	recreated fate = iota
	// returns pods are recreated on the same node, once that is back.
	returns
	// lost pods have no controller.
	lost
	// stays pods are not evicted.
	stays
	// stuck pods have been deleted, and do not go.
	stuck
)

// family is the pods of one workload.
type family struct {
	workload ref.Object
	// watched is set for a user's workload whose outage is worth a warning.
	watched bool
	members []*pod
	ready   int
	// reported is set once it has had an outage.
	reported bool
}

func (p *play) addPods() {
	families := map[ref.Object]*family{}
	for _, object := range timeline.At(p.now, p.t.Pods.All()) {
		home := p.nodeNamed[object.Spec.NodeName]
		onUnknownNode := home == nil && object.Spec.NodeName != ""
		goingAway := object.DeletionTimestamp != nil && p.now.Sub(object.DeletionTimestamp.Time) < p.Patience
		if timeline.PodFinished(object) || onUnknownNode || goingAway {
			continue
		}
		own := &pod{Pod: object, spec: p.replacementSpec(object), fate: fateOf(object), home: home}
		own.sound = timeline.PodReady(object) && own.fate != stuck
		if vm, runsOne := owners.VMOf(p.t, object, p.now); runsOne {
			own.vm = &vm
			if !vm.Collected {
				p.found.UnseenVMs++
			}
		}
		workload, scalable := workloadOf(object)
		if families[workload] == nil {
			families[workload] = &family{workload: workload, watched: scalable && !timeline.Platform(object.Namespace)}
		}
		own.family = families[workload]
		own.family.members = append(own.family.members, own)
		p.pods = append(p.pods, own)
		p.podNamed[ref.Pod(object)] = own
		p.elastic = p.elastic || isAutoscaler(object)
	}
}

func fateOf(object *corev1.Pod) fate {
	controller := metav1.GetControllerOfNoCopy(object)
	switch {
	case !timeline.Drainable(object):
		return stays
	case object.DeletionTimestamp != nil:
		return stuck
	case controller == nil && timeline.Platform(object.Namespace) && strings.Contains(object.Name, "-guard-"):
		return returns
	// Some operators own their pods without being their controller.
	case len(object.OwnerReferences) == 0:
		return lost
	case object.OwnerReferences[0].Kind == "InstanceManager":
		return returns // Longhorn runs one on each node
	}
	return recreated
}

// workloadOf says too whether that is of a kind with replicas. A custom owner's pods may be parts of a larger whole.
func workloadOf(object *corev1.Pod) (workload ref.Object, scalable bool) {
	controller := metav1.GetControllerOfNoCopy(object)
	if controller == nil {
		return ref.Pod(object), false
	}
	workload = ref.Object{Kind: controller.Kind, Namespace: object.Namespace, Name: controller.Name}
	if controller.Kind == "ReplicaSet" && object.Labels[appsv1.DefaultDeploymentUniqueLabelKey] != "" {
		workload = ref.Workload(object.Namespace, timeline.WorkloadOf(object))
	}
	return workload, slices.Contains([]string{"ReplicaSet", "StatefulSet", "ReplicationController"}, controller.Kind)
}

func isAutoscaler(object *corev1.Pod) bool {
	named := strings.Contains(object.Name, "cluster-autoscaler") || strings.HasPrefix(object.Name, "karpenter-")
	// OpenShift always runs the operator, and an autoscaler only when asked to.
	return named && !strings.Contains(object.Name, "cluster-autoscaler-operator") && timeline.PodReady(object)
}

// replacementSpec lays the workload's template over the pod's own spec, which has what admission added.
func (p *play) replacementSpec(object *corev1.Pod) *corev1.PodSpec {
	spec := object.Spec
	spec.NodeName = ""
	workload := p.t.Workloads.Series(object.Namespace, timeline.WorkloadOf(object)).At(p.now)
	if workload == nil || workload.Template == nil || len(workload.Template.Containers) == 0 {
		return &spec
	}
	template := *workload.Template
	switch outdated := workload.Updated < workload.Total; {
	case outdated && workload.Kind == "StatefulSet":
		template.Volumes = spec.Volumes
		template.Priority = spec.Priority
		return &template
	case outdated:
		return &spec // an old ReplicaSet makes its own pods anew
	}
	spec.NodeName = template.NodeName
	spec.Affinity = cmp.Or(spec.Affinity, template.Affinity)
	if len(template.NodeSelector) > 0 {
		spec.NodeSelector = labels.Merge(spec.NodeSelector, template.NodeSelector)
	}
	if len(spec.TopologySpreadConstraints) == 0 {
		spec.TopologySpreadConstraints = template.TopologySpreadConstraints
	}
	return &spec
}

// playing gives the pods of the play that stand for some of the timeline's.
func (p *play) playing(objects []*corev1.Pod) (pods []*pod) {
	for _, object := range objects {
		if own := p.podNamed[ref.Pod(object)]; own != nil {
			pods = append(pods, own)
		}
	}
	return pods
}

// bind puts a pod on a node, where it runs at once.
func (own *pod) bind(n *node) {
	own.node = n
	n.pods = append(n.pods, own)
	own.count(1)
}

func (own *pod) unbind() {
	own.count(-1)
	own.node.pods = slices.DeleteFunc(own.node.pods, func(other *pod) bool { return other == own })
	own.node = nil
}

// count adds a pod to all the sums that it is in, or takes it out of them.
func (own *pod) count(change int) {
	for i, amount := range own.requests {
		own.node.used[i] += int64(change) * amount
	}
	for _, g := range own.memberOf {
		g.add(g.members, own.node, change)
		g.total += change
	}
	for _, g := range own.avoids {
		g.add(g.avoiders, own.node, change)
	}
	if !own.sound {
		return
	}
	own.family.ready += change
	for _, b := range own.budgets {
		b.healthy += change
	}
	for _, h := range own.serves {
		h.ready += change
	}
}

func (own *pod) serving() bool { return own.sound && own.node != nil }

// allOn says whether all the sound ones of some pods were on a node when the play began.
func allOn(n *node, pods []*pod) bool {
	return !slices.ContainsFunc(pods, func(own *pod) bool { return own.sound && own.home != n })
}
