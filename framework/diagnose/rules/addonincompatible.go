package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeAddOnIncompatible = Code{
	Name: "AddOnIncompatible", Family: diagnose.TargetFamily, Depth: diagnose.Explains,
	Meaning: "an installed operator's maxOpenShiftVersion is below the target",
}

var addOnIncompatible = Rule{Explains: Kinds{minorForbidden}, Gives: []Code{codeAddOnIncompatible}, Look: findIncompatibleAddOns}

func findIncompatibleAddOns(v View, s Symptom) []Finding {
	var addOns []ref.Object
	for _, named := range messages.IncompatibleAddOns(s.Detail) {
		addOns = append(addOns, ref.Object{Kind: "ClusterServiceVersion", Namespace: named[0], Name: named[1]})
	}
	if len(addOns) == 0 {
		return nil
	}
	first := addOns[0]
	return diagnose.Because(&Cause{
		Code: codeAddOnIncompatible, Confidence: diagnose.Confirmed, Subject: first, Affected: addOns, Group: "add-ons", Since: s.From, Urgency: diagnose.AtOnce,
		Summary: fmt.Sprintf("add-on %s does not support the next minor version, which blocks the upgrade", words.List(ref.Names(addOns))),
		Chain:   []Link{v.Link(v.CLI.Get(first), "olm.maxOpenShiftVersion", "Its maxOpenShiftVersion is below the target.")},
		Remedy: advice.Lines(
			advice.Try(v.CLI.Run("-n %s get subscriptions,installplans", first.Namespace), "update the add-on first; a standing request then starts by itself"),
			advice.Try("uninstall it", "risk: what it manages is left without it"),
		),
	})
}
