package rules

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// nodeStaysDown tells a node that is a cause from one that happens to be rebooting.
var nodeStaysDown = Rule{Explains: Kinds{nodeMayBeDown}, Look: findLastingDowntime}

func findLastingDowntime(v View, s Symptom) []Finding {
	series := v.Nodes.Series("", s.Subject.Name)
	since := series.Since(v.Now, timeline.NodeUnready)
	if since.IsZero() {
		return nil
	}
	rebooting := drain.Updating(series.At(v.Now)) && v.Now.Sub(since) < v.Span.Length()/3
	if rebooting {
		return nil
	}
	return diagnose.Found(Finding{Since: since, Next: []Symptom{symptom.NodeUnready.Of(s.Subject)}})
}

var podOnDownNode = Rule{Explains: Kinds{podUnready}, Look: askIfPodsNodeIsDown}

func askIfPodsNodeIsDown(v View, s Symptom) []Finding {
	node := facts.Pod(v, s.Subject).Spec.NodeName
	return diagnose.Found(Finding{
		Links: []Link{v.Link(v.CLI.Get(s.Subject), "spec.nodeName", "Pod %s is on node %s.", s.Subject, node)},
		Next:  []Symptom{nodeMayBeDown.Of(ref.Node(node))},
	})
}

// nodeIsSkewed finds a kubelet or a kube-proxy whose version cannot work.
var nodeIsSkewed = Rule{Explains: Kinds{nodeSkewed}, Look: findSkewOnNode}

func findSkewOnNode(v View, s Symptom) []Finding {
	ready := timeline.NodeReadiness(facts.Node(v, s.Subject.Name))
	reporting := ready.Status == corev1.ConditionFalse
	for _, skew := range facts.Skews(v) {
		// A kubelet that is silent and too old has more likely been dead since before the upgrade.
		kubelet := skew.Component == components.Kubelet && (skew.Behind() < 0 || reporting)
		proxy := skew.Component == components.Proxy && reporting && messages.NoNetworkPlugin(ready.Message)
		if skew.Node == s.Subject.Name && (kubelet || proxy) {
			return diagnose.Found(Finding{Next: []Symptom{symptom.VersionsSkewed.Of(skew.Ref()).With(skew.Label())}, Inferred: true})
		}
	}
	return nil
}
