package rules

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeQuotaExceeded = Code{
	Name: "QuotaExceeded", Family: diagnose.PodFamily, Depth: diagnose.Explains,
	Meaning: "a quota or a limit range refuses a pod",
}

var quotaExceeded = Rule{Explains: Kinds{writeRefused}, Gives: []Code{codeQuotaExceeded}, Look: findRefusingQuota}

func findRefusingQuota(v View, s Symptom) []Finding {
	if messages.LimitRangeRefuses(s.Detail) && s.Subject.Namespace != "" {
		return diagnose.Because(refusingLimitRange(v, s))
	}
	name := messages.RefusingQuota(s.Detail)
	// A quota is in the namespace of what it refuses, which an operator's own message does not give.
	if name == "" || s.Subject.Namespace == "" {
		return nil
	}
	quota := ref.Object{Kind: kinds.ResourceQuota.Kind, Namespace: s.Subject.Namespace, Name: name}
	link := v.Link(v.CLI.Get(quota), words.Excerpt(s.Detail), "The API server names quota %s.", quota)
	if object := timeline.Of[corev1.ResourceQuota](v.Timeline).Series(quota.Namespace, name).At(v.Now); object != nil {
		link.Statement += " It has used " + words.List(quotaUse(object)) + "."
	}
	return diagnose.Because(&Cause{
		Code: codeQuotaExceeded, Confidence: diagnose.Confirmed, Subject: quota, Affected: []ref.Object{s.Subject}, Since: s.From, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("quota %s refuses what %s %s needs", quota, s.Subject.Kind, s.Subject),
		Chain:   []Link{link},
		Remedy: advice.Lines(
			advice.Do("if the error says \"must specify\", give the pods those requests and limits, or add a LimitRange with defaults; creation is retried by itself"),
			advice.Try(v.CLI.Run("-n %s edit resourcequota %s", quota.Namespace, name), "raise it; risk: the namespace may then use more than was agreed"),
		),
	})
}

func refusingLimitRange(v View, s Symptom) *Cause {
	show := v.CLI.Run("-n %s get limitranges -o yaml", s.Subject.Namespace)
	return &Cause{
		Code: codeQuotaExceeded, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: "limit range " + s.Subject.Namespace, Since: s.From, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("a limit range refuses the pods of %s %s", s.Subject.Kind, s.Subject),
		Chain:   []Link{v.Link(show, words.Excerpt(s.Detail), "That error is a LimitRange's, in namespace %s.", s.Subject.Namespace)},
		Remedy:  advice.Lines(advice.Try(show, "widen it, or remove it from a namespace of the platform; creation is retried by itself")),
	}
}

func quotaUse(quota *corev1.ResourceQuota) (uses []string) {
	for _, resource := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
		used := quota.Status.Used[resource]
		hard := quota.Spec.Hard[resource]
		uses = append(uses, fmt.Sprintf("%s of %s %s", &used, &hard, resource))
	}
	return uses
}
