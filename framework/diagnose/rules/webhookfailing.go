package rules

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/forecast"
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
	link := v.Link(facts.ShowWebhook(v, hook), words.Excerpt(s.Detail), "The API server cannot call webhook %s of %s %s.", name, hook.Configuration.Kind, hook.Configuration)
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

var webhookWouldFail = Rule{Explains: Kinds{symptom.WebhookWouldFail}, Gives: []Code{codeWebhookFailing}, Look: describeWebhookOutage}

func describeWebhookOutage(v View, s Symptom) []Finding {
	all := v.Upgrade.Plan.Forecast.Webhooks
	outage := all[slices.IndexFunc(all, func(o forecast.WebhookOutage) bool { return o.Configuration == s.Subject && o.Name == s.Detail })]
	name := words.Excerpt(outage.Name)
	service := ref.Object{Kind: kinds.Service.Kind, Namespace: outage.Service.Namespace, Name: outage.Service.Name}
	var refused []string
	for _, write := range outage.Writes {
		refused = append(refused, write.Doing)
	}
	cause := &Cause{
		Code: codeWebhookFailing, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: service.String(),
		Chain: []Link{v.Link(v.CLI.Get(s.Subject), "failurePolicy: Fail", "Webhook %s has failurePolicy: Fail. While it cannot be called, nobody can %s that it selects.", name, words.List(refused))},
	}
	failOpen := advice.Try("set failurePolicy: Ignore for the upgrade", "risk: what it enforces is not enforced meanwhile")
	spread := advice.Try("run two replicas of it on different nodes, with a PDB", "no downtime")
	var server string
	switch {
	case outage.NoService:
		cause.Summary = fmt.Sprintf("admission webhook %s fails closed, and its Service %s does not exist", name, service)
		server = "Its Service does not exist."
		cause.Remedy = advice.Lines(advice.Do("install its server again"), failOpen, advice.Try("delete the configuration, if its product has been removed", "risk: as above, for good"))
	case outage.Dead():
		cause.Summary = fmt.Sprintf("admission webhook %s fails closed, and its Service %s has no ready pod", name, service)
		server = "Its Service has no ready pod." + firstPodState(v, outage.Pods)
		cause.Remedy = advice.Lines(advice.Do("get the webhook's own pods running again"), failOpen)
	case outage.Lasting:
		// The replacement is created in the instant in which the old pod stops serving, so it may just get through.
		cause.Confidence = diagnose.Likely
		cause.Summary = fmt.Sprintf("admission webhook %s is needed to replace its own last pod, which the drain of %s evicts", name, outage.Node)
		server = fmt.Sprintf("The drain of %s evicts the last pod of Service %s. The webhook then refuses that pod's replacement too.", outage.Node, service)
		cause.Remedy = advice.Lines(advice.Try("leave its own namespace out with a namespaceSelector", "risk: its own pods are not checked"), spread, failOpen)
	default:
		cause.Summary = fmt.Sprintf("admission webhook %s fails closed, and has no server while %s drains", name, outage.Node)
		server = fmt.Sprintf("All the pods of Service %s are on %s, and no PDB keeps one of them.", service, outage.Node)
		cause.Remedy = advice.Lines(spread)
	}
	if outage.Conditional {
		cause.Confidence = diagnose.Likely
		cause.Missing = "whether its matchConditions spare these requests"
	}
	cause.Chain = append(cause.Chain, v.Link(v.CLI.Run("-n %s get endpointslices,pods -o wide", service.Namespace), "its Service's pods", "%s", server))
	cause.Affected = nodesBlockedBy(v, outage.Name)
	return diagnose.Because(cause)
}

func firstPodState(v View, pods []*corev1.Pod) string {
	if len(pods) == 0 {
		return ""
	}
	return fmt.Sprintf(" In pod %s, %s.", pods[0].Name, facts.StateOf(v, pods[0]).Text)
}

func nodesBlockedBy(v View, webhook string) (nodes []ref.Object) {
	for _, block := range v.Upgrade.Plan.Forecast.Blocks {
		if block.Webhook == webhook {
			nodes = append(nodes, ref.Node(block.Node))
		}
	}
	return nodes
}
