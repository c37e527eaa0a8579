package rules

import (
	"fmt"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
)

var codePoolPaused = Code{
	Name: "PoolPaused", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "a machine config pool is paused",
}

var poolPaused = Rule{Explains: Kinds{poolIsPaused}, Gives: []Code{codePoolPaused}, Look: describePause}

func describePause(v View, s Symptom) []Finding {
	name := s.Subject.Name
	return diagnose.Because(&Cause{
		Code: codePoolPaused, Confidence: diagnose.Confirmed, Subject: s.Subject, Urgency: diagnose.AtOnce,
		Since:   v.Pools.Series("", name).Since(v.Now, func(pool *mcfgv1.MachineConfigPool) bool { return pool.Spec.Paused }),
		Summary: fmt.Sprintf("pool %s is paused, so its nodes stay on the old release", name),
		Chain:   []Link{v.Link(v.CLI.Get(s.Subject), "spec.paused is true", "It is paused, so no node starts its update.")},
		Remedy: advice.Lines(
			advice.Do("leave it, if the pause is deliberate"),
			advice.Try(v.CLI.Run("patch machineconfigpool %s --type=merge -p %s", name, `{"spec":{"paused":false}}`), "risk: its nodes drain and reboot at once"),
		),
	})
}
