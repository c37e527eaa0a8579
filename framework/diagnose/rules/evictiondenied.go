package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/owners"
	"github.com/upgradecheck/upgradecheck/monitors/webhooks"
)

var codeEvictionDenied = Code{
	Name: "EvictionDenied", Family: diagnose.DrainFamily, Depth: diagnose.Explains,
	Meaning: "an admission webhook denies the eviction",
}

var evictionDenied = Rule{Explains: Kinds{podNotEvicted, evictionLogged}, Gives: []Code{codeEvictionDenied}, Look: findLoggedDenial}

func findLoggedDenial(v View, s Symptom) []Finding {
	name := messages.DenyingWebhook(s.Detail)
	if name == "" {
		return nil
	}
	cause := denial(v, s.Subject, facts.WebhookNamed(v, name))
	cause.Chain = append(cause.Chain, v.Link(v.CLI.DrainLog(), s.Detail, "The drain's log has its answer: %s", s.Detail))
	return diagnose.Because(cause)
}

// evictionWebhookSuspected is for a pod that no PDB holds, with no error in any log, and with one webhook that decides on its eviction.
var evictionWebhookSuspected = Rule{Explains: Kinds{podNotEvicted}, Gives: []Code{codeEvictionDenied}, Look: findEvictionWebhook}

func findEvictionWebhook(v View, s Symptom) []Finding {
	if s.Detail != "" || !v.HasAllIn(kinds.PodDisruptionBudget, s.Subject.Namespace) {
		return nil
	}
	hooks := facts.EvictionWebhooks(v, s.Subject.Namespace)
	if len(hooks) != 1 {
		return nil
	}
	cause := denial(v, s.Subject, hooks[0])
	cause.Confidence = diagnose.Likely
	cause.Missing = "the webhook's answer: " + v.CLI.DrainLog()
	cause.Chain[0].Statement += " No PDB holds that pod, yet it has not been evicted."
	return diagnose.Because(cause)
}

func denial(v View, pod ref.Object, hook webhooks.Webhook) *Cause {
	return &Cause{
		Code: codeEvictionDenied, Confidence: diagnose.Confirmed, Subject: hook.Configuration, Affected: []ref.Object{pod}, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("admission webhook %s denies the eviction of pod %s", hook.Name, pod),
		Chain: []Link{v.Link(facts.ShowWebhook(v, hook), "its rules cover pods/eviction",
			"Webhook %s of %s %s decides on the eviction of pod %s.", hook.Name, hook.Configuration.Kind, hook.Configuration, pod)},
		Remedy: advice.Lines(
			advice.Do("check the operator behind the webhook: such a webhook usually moves the pod itself, and denies evictions until it has"),
			advice.Try(v.CLI.DeletePod(pod), "risk: goes around the webhook, and whatever it protects"),
		),
	}
}

// vmCannotMigrate needs no log and no PDB, since the VM's own status says so.
var vmCannotMigrate = Rule{Explains: Kinds{podNotEvicted, podHeld}, Gives: []Code{codeEvictionDenied}, Look: findUnmigratableVM}

func findUnmigratableVM(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	if pod == nil {
		return nil
	}
	vm, runsOne := owners.VMOf(v.Timeline, pod, v.Now)
	if !runsOne || vm.AtEviction != owners.Refuses {
		return nil
	}
	obstacle := words.Excerpt(vm.Obstacle)
	return diagnose.Because(&Cause{
		Code: codeEvictionDenied, Confidence: diagnose.Confirmed, Subject: vm.Object, Affected: []ref.Object{s.Subject}, Urgency: diagnose.AtOnce,
		Summary: fmt.Sprintf("VM %s must migrate and cannot, so KubeVirt refuses its eviction", vm.Object),
		Chain:   []Link{v.Link(v.CLI.Get(vm.Object), "LiveMigratable=False", "Its eviction strategy is LiveMigrate, and it runs on %s. KubeVirt says: %s", pod.Spec.NodeName, obstacle)},
		Remedy: advice.Lines(
			advice.Do("remove what KubeVirt names; a disk has to be ReadWriteMany"),
			advice.Try("set the VM's evictionStrategy to LiveMigrateIfPossible and restart it, or stop it for the upgrade", "risk: it is down while its node is updated"),
		),
	})
}
