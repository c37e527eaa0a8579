// Package webhooks says which admission webhooks a request meets, and who serves them. It calls none.
package webhooks

import (
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Webhook is what validating and mutating webhooks have in common.
type Webhook struct {
	Name          string
	Configuration ref.Object
	// Service is nil for one that has a URL.
	Service *admissionv1.ServiceReference
	// FailsClosed is set if a request is refused when the webhook cannot be called.
	FailsClosed bool
	// Conditional is set if it has match conditions, which are not recorded. It may then meet fewer requests than Meets says.
	Conditional bool

	rules               []admissionv1.RuleWithOperations
	namespaces, objects labels.Selector
}

// All lists those at a time.
func All(t *timeline.Timeline, at time.Time) (all []Webhook) {
	for _, c := range timeline.At(at, timeline.Of[admissionv1.ValidatingWebhookConfiguration](t).In("")) {
		for _, w := range c.Webhooks {
			all = append(all, newWebhook(ref.Object{Kind: c.Kind, Name: c.Name}, w))
		}
	}
	for _, c := range timeline.At(at, timeline.Of[admissionv1.MutatingWebhookConfiguration](t).In("")) {
		for _, w := range c.Webhooks {
			all = append(all, newWebhook(ref.Object{Kind: c.Kind, Name: c.Name}, admissionv1.ValidatingWebhook{
				Name: w.Name, ClientConfig: w.ClientConfig, Rules: w.Rules, FailurePolicy: w.FailurePolicy,
				NamespaceSelector: w.NamespaceSelector, ObjectSelector: w.ObjectSelector, MatchConditions: w.MatchConditions,
			}))
		}
	}
	return all
}

func newWebhook(configuration ref.Object, w admissionv1.ValidatingWebhook) Webhook {
	return Webhook{
		Name: w.Name, Configuration: configuration, Service: w.ClientConfig.Service,
		FailsClosed: ptr.Deref(w.FailurePolicy, admissionv1.Fail) == admissionv1.Fail,
		Conditional: len(w.MatchConditions) > 0,
		rules:       w.Rules, namespaces: parseSelector(w.NamespaceSelector), objects: parseSelector(w.ObjectSelector),
	}
}

func parseSelector(selector *metav1.LabelSelector) labels.Selector {
	if selector == nil {
		return labels.Everything()
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return labels.Nothing()
	}
	return parsed
}

// Write is a kind of request.
type Write struct {
	// Doing words it, as in "refuses to create pods".
	Doing string

	operation       admissionv1.OperationType
	group, resource string
	scope           admissionv1.ScopeType
}

// The writes that no upgrade can do without.
var (
	CreatePod        = Write{"create pods", admissionv1.Create, "", "pods", admissionv1.NamespacedScope}
	EvictPod         = Write{"evict pods", admissionv1.Create, "", "pods/eviction", admissionv1.NamespacedScope}
	UpdateNode       = Write{"cordon nodes", admissionv1.Update, "", "nodes", admissionv1.ClusterScope}
	UpdateLease      = Write{"renew leases", admissionv1.Update, "coordination.k8s.io", "leases", admissionv1.NamespacedScope}
	UpdateDeployment = Write{"update the platform's Deployments", admissionv1.Update, "apps", "deployments", admissionv1.NamespacedScope}
	UpdateDaemonSet  = Write{"update the platform's DaemonSets", admissionv1.Update, "apps", "daemonsets", admissionv1.NamespacedScope}
	UpdateConfigMap  = Write{"update the platform's ConfigMaps", admissionv1.Update, "", "configmaps", admissionv1.NamespacedScope}
)

// Covers says whether its rules match a write, whatever its selectors say.
func (w Webhook) Covers(write Write) bool { return slices.ContainsFunc(w.rules, write.matchedBy) }

// Meets says whether it is called for a write of an object with some labels, in a namespace with some labels.
func (w Webhook) Meets(write Write, namespace, object labels.Set) bool {
	inNamespace := write.scope == admissionv1.ClusterScope || w.namespaces.Matches(namespace)
	return inNamespace && w.objects.Matches(object) && w.Covers(write)
}

// AimsAtEvictions is false of a policy engine that covers every resource.
func (w Webhook) AimsAtEvictions() bool {
	return slices.ContainsFunc(w.rules, func(rule admissionv1.RuleWithOperations) bool {
		return slices.Contains(rule.Resources, EvictPod.resource) && !slices.Contains(rule.Resources, "*")
	})
}

func (w Write) matchedBy(rule admissionv1.RuleWithOperations) bool {
	scope := ptr.Deref(rule.Scope, admissionv1.AllScopes)
	if scope != admissionv1.AllScopes && scope != w.scope {
		return false
	}
	// The API server demands a list of groups, so only a dump that was cut down lacks one.
	ofGroup := len(rule.APIGroups) == 0 || hasOrAll(rule.APIGroups, w.group)
	return ofGroup && hasOrAll(rule.Operations, w.operation) && slices.ContainsFunc(rule.Resources, w.hasResource)
}

// hasResource follows the API server: "*" is every resource and no subresource, and "*/*" is everything.
func (w Write) hasResource(pattern string) bool {
	resource, subresource, _ := strings.Cut(w.resource, "/")
	wanted, wantedSub, _ := strings.Cut(pattern, "/")
	return (wanted == "*" || wanted == resource) && (wantedSub == "*" || wantedSub == subresource)
}

func hasOrAll[T ~string](list []T, value T) bool {
	return slices.Contains(list, value) || slices.Contains(list, "*")
}
