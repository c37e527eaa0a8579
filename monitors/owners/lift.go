package owners

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/kinds/addons"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/webhooks"
)

// Answer is whether an operator lets a pod go that its PDB holds.
type Answer int

// The answers.
const (
	No Answer = iota
	Maybe
	Yes
)

// Lift is an answer, with its reason as a sentence. That is "" where there is nothing to add to the PDB's own figures.
type Lift struct {
	Answer Answer
	Why    string
}

// Lift answers for the drain of a pod's node, as the cluster is at a time.
func (o Owner) Lift(t *timeline.Timeline, pod *corev1.Pod, at time.Time) Lift {
	switch o.Lifts {
	case config.LiftsAlways:
		return Lift{Answer: Yes}
	case config.LiftsMaybe:
		return Lift{Maybe, fmt.Sprintf("The PDB belongs to %s, which may lift it.", o)}
	case config.LiftsWithStandby:
		return o.withStandby(t, pod, at)
	case config.LiftsWithWebhook:
		return o.withWebhook(t, at)
	case config.LiftsByMigration:
		if vm, _ := VMOf(t, pod, at); vm.AtEviction == Refuses {
			return Lift{No, "Its VM cannot migrate."}
		}
		return Lift{Answer: Yes}
	case config.LiftsWhenReplicated:
		return whenReplicated(t, pod, at)
	}
	return Lift{}
}

// Standbys lists the other pods that could take a pod's place, wherever they are.
func (o Owner) Standbys(t *timeline.Timeline, pod *corev1.Pod, at time.Time) []*corev1.Pod {
	peers := t.PodsSelected(pod.Namespace, labels.SelectorFromSet(labels.Set{o.StandbyLabel: pod.Labels[o.StandbyLabel]}), at)
	// A database's poolers and jobs have the label too, and other owners.
	return slices.DeleteFunc(peers, func(peer *corev1.Pod) bool { return peer.Name == pod.Name || controllerOf(peer) != controllerOf(pod) })
}

func controllerOf(pod *corev1.Pod) string {
	if controller := metav1.GetControllerOfNoCopy(pod); controller != nil {
		return controller.Kind + "/" + controller.Name
	}
	return ""
}

func (o Owner) withStandby(t *timeline.Timeline, pod *corev1.Pod, at time.Time) Lift {
	standbys := o.Standbys(t, pod, at)
	if len(standbys) == 0 {
		return Lift{No, fmt.Sprintf("%s lifts the PDB only by switching over to a replica, and there is none.", o)}
	}
	for _, standby := range standbys {
		node := t.Nodes.Series("", standby.Spec.NodeName).At(at)
		cordoned := node != nil && node.Spec.Unschedulable
		if timeline.PodReady(standby) && standby.Spec.NodeName != pod.Spec.NodeName && !cordoned {
			return Lift{Answer: Yes}
		}
	}
	return Lift{Maybe, fmt.Sprintf("%s lifts the PDB only by switching over to a ready replica on another schedulable node, and there is none.", o)}
}

func (o Owner) withWebhook(t *timeline.Timeline, at time.Time) Lift {
	for _, hook := range webhooks.All(t, at) {
		if hook.Name != o.Webhook {
			continue
		}
		if webhooks.ServersOf(t, hook, at).Dead() {
			return Lift{No, fmt.Sprintf("%s moves the pod only through webhook %s, which has no ready pod.", o, o.Webhook)}
		}
		return Lift{Answer: Yes}
	}
	if !t.HasAll(kinds.ValidatingWebhookConfiguration) {
		return Lift{Maybe, fmt.Sprintf("%s moves the pod only through webhook %s, and no webhook is in the evidence.", o, o.Webhook)}
	}
	return Lift{No, fmt.Sprintf("%s moves the pod only through webhook %s, which is not installed.", o, o.Webhook)}
}

// whenReplicated follows Longhorn's node-drain-policy. Under its other values, Longhorn moves the replica or lets it go.
func whenReplicated(t *timeline.Timeline, pod *corev1.Pod, at time.Time) Lift {
	const blocksForLast, blocksForLastRunning = "block-if-contains-last-replica", "allow-if-replica-is-stopped"
	policy := blocksForLast
	if setting := timeline.Of[addons.LonghornSetting](t).Series(pod.Namespace, kinds.LonghornDrainPolicy).At(at); setting != nil {
		policy = cmp.Or(setting.Value, policy)
	}
	var here []*addons.LonghornReplica
	elsewhere := map[string]bool{}
	for _, replica := range timeline.At(at, timeline.Of[addons.LonghornReplica](t).In(pod.Namespace)) {
		switch {
		case replica.Spec.HealthyAt == "" || replica.Spec.FailedAt != "":
		case replica.Spec.NodeID == pod.Spec.NodeName:
			here = append(here, replica)
		default:
			elsewhere[replica.Spec.VolumeName] = true
		}
	}
	for _, replica := range here {
		running := replica.Status.CurrentState == "running"
		if !elsewhere[replica.Spec.VolumeName] && (policy == blocksForLast || (policy == blocksForLastRunning && running)) {
			why := fmt.Sprintf("Longhorn keeps the PDB, since %s has the last healthy replica of volume %s.", pod.Spec.NodeName, replica.Spec.VolumeName)
			if policy == blocksForLastRunning {
				return Lift{Maybe, why + " It lifts it if the drain detaches that volume."}
			}
			return Lift{No, why}
		}
	}
	return Lift{Answer: Yes}
}
