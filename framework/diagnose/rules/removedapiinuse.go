package rules

import (
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/target"
)

var codeRemovedAPIInUse = Code{
	Name: "RemovedAPIInUse", Family: diagnose.TargetFamily, Depth: diagnose.Explains,
	Meaning: "a client uses an API that the target removes",
}

var removedAPIInUse = Rule{Explains: Kinds{symptom.TargetRemovesAPI, gateIsShut}, Gives: []Code{codeRemovedAPIInUse}, Look: findRemovedAPIs}

func findRemovedAPIs(v View, s Symptom) (findings []Finding) {
	if s.Kind == gateIsShut {
		for _, api := range target.Measure(v.Timeline, nil).RemovedAPIs {
			findings = append(findings, Finding{Cause: removedAPI(v, api)})
		}
		return findings
	}
	all := v.Upgrade.Plan.Target.RemovedAPIs
	return diagnose.Because(removedAPI(v, all[slices.IndexFunc(all, func(api target.RemovedAPI) bool { return api.Name == s.Subject.Name })]))
}

func removedAPI(v View, api target.RemovedAPI) *Cause {
	subject := ref.Object{Kind: kinds.APIRequestCount.Kind, Name: api.Name}
	var callers []string
	for _, caller := range api.Callers {
		callers = append(callers, caller.String())
	}
	cause := &Cause{
		Code: codeRemovedAPIInUse, Confidence: diagnose.Confirmed, Subject: subject,
		Summary: fmt.Sprintf("%s calls %s, which Kubernetes %s removes", words.List(callers), api.Name, api.Release),
		Chain:   []Link{v.Link(v.CLI.Get(subject), "status.last24h", "It was called in the last 24 hours. The cluster remembers no more, so a weekly job would not show.")},
		Remedy:  "update each caller to a version that uses the API's successor; after the upgrade its requests would fail",
	}
	if len(callers) == 0 {
		cause.Confidence = diagnose.Likely
		cause.Summary = fmt.Sprintf("something calls %s, which Kubernetes %s removes", api.Name, api.Release)
		cause.Missing = "who, since it may be a controller that lists every API: the audit log's entries with the annotation k8s.io/deprecated"
	}
	if api.FromMetric {
		cause.Chain = []Link{v.Link(v.CLI.Run("get --raw /metrics"), "apiserver_requested_deprecated_apis", "One API server has been asked for it since it started.")}
	}
	return cause
}
