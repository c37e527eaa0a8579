package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/target"
)

var codeVersionSkew = Code{
	Name: "VersionSkew", Family: diagnose.ControlPlaneFamily, Depth: diagnose.Explains,
	Meaning: "components are further apart than Kubernetes supports",
}

var versionSkew = Rule{Explains: Kinds{symptom.VersionsSkewed}, Gives: []Code{codeVersionSkew}, Look: describeSkews}

func describeSkews(v View, s Symptom) (findings []Finding) {
	for _, skew := range facts.Skews(v) {
		if skew.Ref() == s.Subject && skew.Label() == s.Detail {
			findings = append(findings, Finding{Cause: skewCause(v, skew)})
		}
	}
	return findings
}

func skewCause(v View, skew components.Skew) *Cause {
	show := v.CLI.Get(skew.Ref())
	if skew.Ref() == ref.Backend(recording.KubeAPI) {
		show = v.CLI.Run("version")
	}
	cause := &Cause{
		Code: codeVersionSkew, Confidence: diagnose.Confirmed, Subject: skew.Ref(), Group: skew.Component,
		Summary: skew.String(),
		Chain:   []Link{v.Link(show, "its version is "+words.Excerpt(skew.Version), "By Kubernetes' version skew policy, %s.", skew)},
		Remedy:  fmt.Sprintf("upgrade %s to the version of the control plane, before the control plane goes any further", skew.Component),
	}
	if skew.Behind() < 0 {
		cause.Remedy = advice.Lines(
			advice.Do("upgrade the API servers first, one minor at a time"),
			advice.Try(fmt.Sprintf("put %s back to the API servers' version", skew.Component), "for a kubelet, drain its node first"),
		)
	}
	// If the command changed no version, the skew is older than it.
	if v.Upgrade.Commanded && !components.KubernetesChanged(v.Upgrade.Components) {
		cause.Since = v.Start
	}
	return cause
}

var targetWouldSkew = Rule{Explains: Kinds{symptom.TargetSkews}, Gives: []Code{codeVersionSkew}, Look: describeComingSkew}

func describeComingSkew(v View, s Symptom) []Finding {
	all := v.Upgrade.Plan.Target.Skews
	skew := all[slices.IndexFunc(all, func(own target.Skew) bool { return own.Subject == s.Subject })]
	show := v.CLI.Get(s.Subject)
	if s.Subject == ref.Backend(recording.KubeAPI) {
		show = v.CLI.Run("version")
	}
	return diagnose.Because(&Cause{
		Code: codeVersionSkew, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: skew.Component, Summary: skew.Text, Remedy: skew.Remedy,
		Chain: []Link{v.Link(show, "its version", "The cluster is on %s. By the version skew policy, %s.", words.Excerpt(v.Upgrade.Plan.Target.From.Name), skew.Text)},
	})
}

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
