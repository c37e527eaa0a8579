package facts

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Webhook is what validating and mutating webhooks have in common.
type Webhook struct {
	Name string
	// Configuration has the kind "Webhook" if it was not collected.
	Configuration ref.Object
	Service       *admissionv1.ServiceReference

	rules               []admissionv1.RuleWithOperations
	namespaces, objects *metav1.LabelSelector
}

func webhooks(v View) (all []Webhook) {
	for _, c := range timeline.At(v.Now, timeline.Of[admissionv1.ValidatingWebhookConfiguration](v.Timeline).In("")) {
		for _, w := range c.Webhooks {
			all = append(all, Webhook{w.Name, ref.Object{Kind: c.Kind, Name: c.Name}, w.ClientConfig.Service, w.Rules, w.NamespaceSelector, w.ObjectSelector})
		}
	}
	for _, c := range timeline.At(v.Now, timeline.Of[admissionv1.MutatingWebhookConfiguration](v.Timeline).In("")) {
		for _, w := range c.Webhooks {
			all = append(all, Webhook{w.Name, ref.Object{Kind: c.Kind, Name: c.Name}, w.ClientConfig.Service, w.Rules, w.NamespaceSelector, w.ObjectSelector})
		}
	}
	return all
}

const uncollectedWebhook = "Webhook"

// WebhookNamed finds the one that an error names.
func WebhookNamed(v View, name string) Webhook {
	for _, w := range webhooks(v) {
		if w.Name == name {
			return w
		}
	}
	return Webhook{Name: name, Configuration: ref.Object{Kind: uncollectedWebhook, Name: name}}
}

// Show lists them all for a webhook whose configuration was not collected.
func (w Webhook) Show(v View) string {
	if w.Configuration.Kind == uncollectedWebhook {
		return v.CLI.Run("get validatingwebhookconfigurations,mutatingwebhookconfigurations -o yaml")
	}
	return v.CLI.Get(w.Configuration)
}

// EvictionWebhooks are those that exist to decide on evictions in a namespace.
func EvictionWebhooks(v View, namespace string) (found []Webhook) {
	namespaceLabels := labels.Set{corev1.LabelMetadataName: namespace}
	if object := timeline.Of[corev1.Namespace](v.Timeline).Series("", namespace).At(v.Now); object != nil {
		namespaceLabels = object.Labels
	}
	for _, w := range webhooks(v) {
		// The object under admission is the Eviction, which has no labels.
		if slices.ContainsFunc(w.rules, aimsAtEvictions) && selects(w.namespaces, namespaceLabels) && selects(w.objects, nil) {
			found = append(found, w)
		}
	}
	return found
}

// aimsAtEvictions is false of a policy engine that covers every resource, which is no evidence of anything.
func aimsAtEvictions(rule admissionv1.RuleWithOperations) bool {
	creates := slices.Contains(rule.Operations, admissionv1.Create) || slices.Contains(rule.Operations, admissionv1.OperationAll)
	return creates && slices.Contains(rule.Resources, "pods/eviction") && !slices.Contains(rule.Resources, "*")
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || (err == nil && parsed.Matches(set))
}
