package webhooks

import (
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Servers is what stands behind a webhook's Service.
type Servers struct {
	// Known is false if the evidence does not show them all. The rest is then empty.
	Known bool
	// Pods are all that the Service selects, and Ready those that serve.
	Pods, Ready []*corev1.Pod
	// NoService is set if the Service does not exist.
	NoService bool
}

// Dead says whether nothing serves it.
func (s Servers) Dead() bool { return s.Known && len(s.Ready) == 0 }

// ServersOf goes by the Service's EndpointSlices where those are current, and else by its selector.
func ServersOf(t *timeline.Timeline, w Webhook, at time.Time) Servers {
	if w.Service == nil {
		return Servers{}
	}
	namespace := w.Service.Namespace
	if own := slicesOf(t, w.Service, at); len(own) > 0 && t.Snapshot() {
		return fromEndpoints(t, own, at)
	}
	service := timeline.Of[corev1.Service](t).Series(namespace, w.Service.Name).At(at)
	if service == nil {
		gone := t.HasAllIn(kinds.Service, namespace)
		return Servers{Known: gone, NoService: gone}
	}
	if len(service.Spec.Selector) == 0 || !t.HasAllIn(kinds.Pod, namespace) {
		return Servers{}
	}
	servers := Servers{Known: true, Pods: t.PodsSelected(namespace, labels.SelectorFromSet(service.Spec.Selector), at)}
	for _, pod := range servers.Pods {
		if timeline.PodReady(pod) && pod.DeletionTimestamp == nil {
			servers.Ready = append(servers.Ready, pod)
		}
	}
	return servers
}

func slicesOf(t *timeline.Timeline, service *admissionv1.ServiceReference, at time.Time) (own []*discoveryv1.EndpointSlice) {
	for _, slice := range timeline.At(at, timeline.Of[discoveryv1.EndpointSlice](t).In(service.Namespace)) {
		if slice.Labels[discoveryv1.LabelServiceName] == service.Name {
			own = append(own, slice)
		}
	}
	return own
}

func fromEndpoints(t *timeline.Timeline, own []*discoveryv1.EndpointSlice, at time.Time) Servers {
	servers := Servers{Known: true}
	for _, slice := range own {
		for _, endpoint := range slice.Endpoints {
			ready := ptr.Deref(endpoint.Conditions.Ready, true)
			var pod *corev1.Pod
			if endpoint.TargetRef != nil {
				pod = t.Pods.Series(slice.Namespace, endpoint.TargetRef.Name).At(at)
			}
			if pod == nil && ready {
				return Servers{}
			}
			// A Service of two address families has each pod twice.
			if pod == nil || slices.Contains(servers.Pods, pod) {
				continue
			}
			servers.Pods = append(servers.Pods, pod)
			if ready {
				servers.Ready = append(servers.Ready, pod)
			}
		}
	}
	return servers
}
