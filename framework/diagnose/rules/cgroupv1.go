package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

var kubeletWouldNotStart = Rule{Explains: Kinds{symptom.TargetNeedsCgroupV2}, Gives: []Code{codeNodeUpdateFailed}, Look: describeCgroupV1}

func describeCgroupV1(v View, s Symptom) []Finding {
	return diagnose.Because(&Cause{
		Code: codeNodeUpdateFailed, Confidence: diagnose.Likely, Subject: s.Subject, Group: "cgroup v1",
		Summary: fmt.Sprintf("%s uses cgroup v1, on which a kubelet from 1.35 does not start", s.Subject),
		Chain:   []Link{v.Link(v.CLI.Run("get events --field-selector %s", "reason=CgroupV1"), "the event CgroupV1", "Its kubelet said so when it started.")},
		Missing: "whether its kubelet's configuration already has failCgroupV1: false",
		Remedy: advice.Lines(
			advice.Do("boot the node with cgroup v2"),
			advice.Try("set failCgroupV1: false in the kubelet's configuration", "risk: cgroup v1 is deprecated"),
		),
	})
}
