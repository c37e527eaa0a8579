package rules

import (
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeNodeDiskFull = Code{
	Name: "NodeDiskFull", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "a node's disk, boot partition or inodes are used up",
}

// nodeDiskFull goes by the words of whatever failed on the node, and else by the node's own condition.
var nodeDiskFull = Rule{Explains: Kinds{failsOnNode, nodeIsDown}, Gives: []Code{codeNodeDiskFull}, Look: findFullDisk}

func findFullDisk(v View, s Symptom) []Finding {
	name := s.Subject.Name
	cause := &Cause{
		Code: codeNodeDiskFull, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: "nodes", Urgency: diagnose.AfterPatience,
		Summary: "a disk of node " + name + " is full",
		Remedy: advice.Lines(
			advice.Do("on the node, df -h and df -i show which filesystem; free space there, or grow it"),
			advice.Try("crictl rmi --prune for /var, or rpm-ostree cleanup -r for /boot", "risk: images are pulled again, and the OS cannot be rolled back"),
		),
	}
	if v.Plain() {
		cause.Remedy = advice.Lines(advice.Do("on the node, df -h and df -i show which filesystem; free space there, or grow it"),
			advice.Try("crictl rmi --prune", "risk: images are pulled again"))
	}
	describe := v.CLI.Run("describe node %s", name)
	if messages.NoSpace(s.Detail) {
		said := words.Excerpt(s.Detail)
		cause.Summary += ": " + said
		cause.Chain = []Link{v.Link(describe, said, "That error is of a full disk on %s.", name)}
		return diagnose.Because(cause)
	}
	node := facts.Node(v, name)
	if node == nil {
		return nil
	}
	pressure, underPressure := facts.DiskPressure(node)
	if !underPressure {
		return nil
	}
	cause.Since = pressure.LastTransitionTime.UTC()
	state := facts.DescribeState(string(pressure.Type), string(pressure.Status), pressure.Reason, pressure.Message)
	cause.Chain = []Link{v.Link(describe, state, "For %s node %s has reported %s", v.Age(cause.Since), name, state)}
	return diagnose.Found(Finding{Since: cause.Since, Cause: cause})
}
