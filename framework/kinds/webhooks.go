package kinds

import admissionv1 "k8s.io/api/admissionregistration/v1"

// ValidatingWebhookConfiguration keeps no webhook's URL, which may hold credentials.
var ValidatingWebhookConfiguration = &Kind{
	GroupVersionKind: admissionv1.SchemeGroupVersion.WithKind("ValidatingWebhookConfiguration"),
	Resource:         "validatingwebhookconfigurations",
	Required:         true,
	ComesAndGoes:     true,
	Signatures:       []Path{{"webhooks"}},
	Keep: allow(func(from, to *admissionv1.ValidatingWebhookConfiguration) {
		for _, w := range from.Webhooks {
			to.Webhooks = append(to.Webhooks, admissionv1.ValidatingWebhook{
				Name:              w.Name,
				ClientConfig:      admissionv1.WebhookClientConfig{Service: w.ClientConfig.Service},
				Rules:             w.Rules,
				NamespaceSelector: w.NamespaceSelector,
				ObjectSelector:    w.ObjectSelector,
				MatchPolicy:       w.MatchPolicy,
				FailurePolicy:     w.FailurePolicy,
				TimeoutSeconds:    w.TimeoutSeconds,
				MatchConditions:   namesOnly(w.MatchConditions),
			})
		}
	}),
}

// MutatingWebhookConfiguration keeps the same fields.
var MutatingWebhookConfiguration = &Kind{
	GroupVersionKind: admissionv1.SchemeGroupVersion.WithKind("MutatingWebhookConfiguration"),
	Resource:         "mutatingwebhookconfigurations",
	Required:         true,
	ComesAndGoes:     true,
	Signatures:       []Path{{"webhooks", "reinvocationPolicy"}},
	Keep: allow(func(from, to *admissionv1.MutatingWebhookConfiguration) {
		for _, w := range from.Webhooks {
			to.Webhooks = append(to.Webhooks, admissionv1.MutatingWebhook{
				Name:              w.Name,
				ClientConfig:      admissionv1.WebhookClientConfig{Service: w.ClientConfig.Service},
				Rules:             w.Rules,
				NamespaceSelector: w.NamespaceSelector,
				ObjectSelector:    w.ObjectSelector,
				MatchPolicy:       w.MatchPolicy,
				FailurePolicy:     w.FailurePolicy,
				TimeoutSeconds:    w.TimeoutSeconds,
				MatchConditions:   namesOnly(w.MatchConditions),
			})
		}
	}),
}

// namesOnly drops the expressions, which may name users.
func namesOnly(conditions []admissionv1.MatchCondition) (kept []admissionv1.MatchCondition) {
	for _, condition := range conditions {
		kept = append(kept, admissionv1.MatchCondition{Name: condition.Name})
	}
	return kept
}
