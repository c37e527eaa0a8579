package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var nodeInNoPool = Rule{Explains: Kinds{symptom.NodeInNoPool}, Gives: []Code{codeNodeUpdateFailed}, Look: describeNodeWithoutPool}

func describeNodeWithoutPool(v View, s Symptom) []Finding {
	node := facts.Node(v, s.Subject.Name)
	if node == nil {
		return nil
	}
	why := "no pool selects it"
	remedy := advice.Do("give it the role label of one pool; it is then drained and updated")
	if custom := drain.CustomPools(v.Timeline, node, v.Now); len(custom) > 1 {
		why = "it matches the custom pools " + words.List(custom)
		remedy = advice.Do("remove the role labels of all but one of those pools from it; it is then drained and updated")
	}
	return diagnose.Because(&Cause{
		Code: codeNodeUpdateFailed, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: why, Urgency: diagnose.AtOnce,
		Summary: fmt.Sprintf("node %s is in no pool and is never updated, since %s", node.Name, why),
		Chain: []Link{v.Link(v.CLI.Run("get node %s --show-labels", node.Name), "its labels, and the pools' spec.nodeSelector",
			"The controller counts node %s in no pool: %s. It stays on config %s.", node.Name, why, words.Excerpt(drain.Annotation(node, "currentConfig")))},
		Remedy: advice.Lines(remedy),
	})
}
