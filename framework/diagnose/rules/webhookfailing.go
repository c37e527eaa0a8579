package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeWebhookFailing = Code{
	Name: "WebhookFailing", Family: diagnose.OperatorFamily, Depth: diagnose.Explains,
	Meaning: "an admission webhook cannot be called, so writes are refused",
}

// webhookFailing comes before the rules for PDBs, since admission comes before any PDB.
var webhookFailing = Rule{Explains: Kinds{writeRefused, podNotEvicted, evictionLogged}, Gives: []Code{codeWebhookFailing}, Look: findFailingWebhook}

func findFailingWebhook(v View, s Symptom) []Finding {
	name := messages.FailedWebhook(s.Detail)
	if name == "" {
		return nil
	}
	hook := facts.WebhookNamed(v, name)
	link := v.Link(hook.Show(v), words.Excerpt(s.Detail), "The API server cannot call webhook %s of %s %s.", name, hook.Configuration.Kind, hook.Configuration)
	if hook.Service != nil {
		link.Statement += fmt.Sprintf(" It is served by Service %s/%s.", hook.Service.Namespace, hook.Service.Name)
	}
	return diagnose.Because(&Cause{
		Code: codeWebhookFailing, Confidence: diagnose.Confirmed, Subject: hook.Configuration, Since: s.From, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("admission webhook %s cannot be called, so the API server refuses writes", name),
		Chain:   []Link{link},
		Remedy: advice.Lines(
			advice.Do("get the webhook's own pods running again"),
			advice.Try("exempt the platform's namespaces, or set failurePolicy: Ignore", "risk: what it enforces is not enforced meanwhile"),
		),
	})
}
