package diagnose

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// skew explains a component, named by its label, whose version is too far from another's.
func (s scene) skew(label string) (causes []Cause) {
	for _, skew := range components.Skews(components.Instances(s.t)) {
		if skew.Label() == label {
			causes = append(causes, s.skewCause(skew))
		}
	}
	return causes
}

func (s scene) skewCause(skew components.Skew) Cause {
	subject := instanceRef(skew.Instance)
	show := s.cli("version")
	if subject.Kind != "Backend" {
		show = s.get(subject)
	}
	what := invariant.DescribeSkew(skew)
	cause := Cause{
		Code: VersionSkew, Confidence: Confirmed, Subject: subject, group: skew.Component, Summary: what,
		Chain:  []Link{s.link(show, "its version is "+words.Excerpt(skew.Version), "By Kubernetes' version skew policy, %s.", what)},
		Remedy: fmt.Sprintf("upgrade %s to the version of the control plane, before the control plane goes any further", skew.Component),
	}
	if skew.Behind() < 0 {
		cause.Remedy = steps("upgrade the API servers first, one minor at a time",
			fmt.Sprintf("put %s back to the API servers' version   (for a kubelet, drain its node first)", skew.Component))
	}
	if s.upgrade.Commanded && !components.KubernetesChanged(s.upgrade.Components) {
		cause.since = s.t.Start
	}
	return cause
}

func instanceRef(instance components.Instance) Ref {
	switch {
	case instance.Pod != "":
		return Ref{Kind: "Pod", Namespace: components.Namespace, Name: instance.Pod}
	case instance.Node != "":
		return nodeRef(instance.Node)
	}
	return Ref{Kind: "Backend", Name: recording.KubeAPI}
}
