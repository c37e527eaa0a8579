package rules

import (
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// kubeletsAreBehind follows kube-apiserver's refusal of a skew to the paused pools that hold the kubelets back.
var kubeletsAreBehind = Rule{Explains: Kinds{minorForbidden}, Gives: []Code{codeVersionSkew}, Look: findKubeletsBehind}

func findKubeletsBehind(v View, s Symptom) (findings []Finding) {
	if !strings.Contains(s.Detail, "KubeletMinorVersion") {
		return nil
	}
	for _, pool := range timeline.At(v.Now, v.Pools.In("")) {
		if drain.Paused(pool) {
			findings = append(findings, Finding{
				Links: []Link{facts.PoolLink(v, pool)}, Next: []Symptom{poolIsPaused.Of(ref.Pool(pool.Name))},
				Consequence: ", and their kubelets would be too old for the next minor version",
			})
		}
	}
	if len(findings) > 0 {
		return findings
	}
	return diagnose.Because(&Cause{
		Code: codeVersionSkew, Confidence: diagnose.Confirmed, Subject: s.Subject, Since: s.From, Urgency: diagnose.AtOnce,
		Summary: "some kubelets would be too old for the next minor version",
		Chain:   []Link{v.Link(v.CLI.Run("get nodes"), "status.nodeInfo.kubeletVersion", "The operator's message names their nodes.")},
		Remedy:  "bring those nodes to the cluster's present version first; a standing request then starts by itself",
	})
}

// poolForbidsMinor follows the machine-config operator's refusal to the pool that it is about.
var poolForbidsMinor = Rule{Explains: Kinds{minorForbidden}, Look: findDegradedPools}

func findDegradedPools(v View, s Symptom) (findings []Finding) {
	if s.Subject.Name != "machine-config" {
		return nil
	}
	for _, pool := range timeline.At(v.Now, v.Pools.In("")) {
		if drain.Degraded(pool) {
			findings = append(findings, Finding{Next: []Symptom{symptom.PoolBehind.Of(ref.Pool(pool.Name))}, Ignore: []Code{diagnose.Unknown}})
		}
	}
	return findings
}

var laterRequestWasRefused = Rule{Explains: Kinds{symptom.LaterRequestRefused}, Look: describeLaterRequest}

func describeLaterRequest(v View, s Symptom) []Finding {
	return diagnose.Found(Finding{
		Links: []Link{v.Link(v.CLI.Get(s.Subject), "spec.desiredUpdate is not in status.desired", "%s was requested during the upgrade to %s.", words.Excerpt(s.Detail), v.Upgrade.To)},
		Next:  []Symptom{refused.Of(s.Subject)},
	})
}
