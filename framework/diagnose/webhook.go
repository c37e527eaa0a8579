package diagnose

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// webhook is what validating and mutating webhooks have in common.
type webhook struct {
	owner               Ref
	name                string
	service             *admissionv1.ServiceReference
	rules               []admissionv1.RuleWithOperations
	namespaces, objects *metav1.LabelSelector
}

func (s scene) webhooks() (all []webhook) {
	for _, c := range timeline.At(s.at, s.t.ValidatingWebhooks.In("")) {
		for _, w := range c.Webhooks {
			all = append(all, webhook{Ref{Kind: c.Kind, Name: c.Name}, w.Name, w.ClientConfig.Service, w.Rules, w.NamespaceSelector, w.ObjectSelector})
		}
	}
	for _, c := range timeline.At(s.at, s.t.MutatingWebhooks.In("")) {
		for _, w := range c.Webhooks {
			all = append(all, webhook{Ref{Kind: c.Kind, Name: c.Name}, w.Name, w.ClientConfig.Service, w.Rules, w.NamespaceSelector, w.ObjectSelector})
		}
	}
	return all
}

func (s scene) webhookNamed(name string) webhook {
	for _, w := range s.webhooks() {
		if w.name == name {
			return w
		}
	}
	return webhook{owner: Ref{Kind: "Webhook", Name: name}, name: name}
}

// evictionWebhooks are those that exist to decide on this pod's eviction. A
// policy engine that covers every resource is no evidence of anything.
func (s scene) evictionWebhooks(pod *corev1.Pod) []webhook {
	namespaceLabels := labels.Set{corev1.LabelMetadataName: pod.Namespace}
	if namespace := s.t.Namespaces.Series("", pod.Namespace).At(s.at); namespace != nil {
		namespaceLabels = namespace.Labels
	}
	return slices.DeleteFunc(s.webhooks(), func(w webhook) bool {
		aimed := slices.ContainsFunc(w.rules, func(rule admissionv1.RuleWithOperations) bool {
			creates := slices.Contains(rule.Operations, admissionv1.Create) || slices.Contains(rule.Operations, admissionv1.OperationAll)
			return creates && slices.Contains(rule.Resources, "pods/eviction") && !slices.Contains(rule.Resources, "*")
		})
		// The object under admission is the Eviction, which has no labels.
		return !aimed || !selects(w.namespaces, namespaceLabels) || !selects(w.objects, nil)
	})
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || (err == nil && parsed.Matches(set))
}

// showWebhook lists them all for a webhook whose configuration was not collected.
func (s scene) showWebhook(w webhook) string {
	if w.owner.Kind == "Webhook" {
		return s.cli("get validatingwebhookconfigurations,mutatingwebhookconfigurations -o yaml")
	}
	return s.get(w.owner)
}
