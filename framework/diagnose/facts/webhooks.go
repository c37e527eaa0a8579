package facts

import (
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/monitors/webhooks"
)

const uncollectedWebhook = "Webhook"

// WebhookNamed finds the one that an error names. Its configuration has the kind "Webhook" if that was not collected.
func WebhookNamed(v View, name string) webhooks.Webhook {
	for _, w := range webhooks.All(v.Timeline, v.Now) {
		if w.Name == name {
			return w
		}
	}
	return webhooks.Webhook{Name: name, Configuration: ref.Object{Kind: uncollectedWebhook, Name: name}}
}

// ShowWebhook is the command that shows one. It lists them all if its configuration was not collected.
func ShowWebhook(v View, w webhooks.Webhook) string {
	if w.Configuration.Kind == uncollectedWebhook {
		return v.CLI.Run("get validatingwebhookconfigurations,mutatingwebhookconfigurations -o yaml")
	}
	return v.CLI.Get(w.Configuration)
}

// EvictionWebhooks are those that exist to decide on evictions in a namespace.
func EvictionWebhooks(v View, namespace string) (found []webhooks.Webhook) {
	for _, w := range webhooks.All(v.Timeline, v.Now) {
		if w.AimsAtEvictions() && w.Meets(webhooks.EvictPod, v.NamespaceLabels(namespace, v.Now), nil) {
			found = append(found, w)
		}
	}
	return found
}
