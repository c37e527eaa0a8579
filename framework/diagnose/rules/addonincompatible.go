package rules

import (
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/target"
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
		Remedy:  addOnRemedy(v, first),
	})
}

func addOnRemedy(v View, addOn ref.Object) string {
	return advice.Lines(
		advice.Try(v.CLI.Run("-n %s get subscriptions,installplans", addOn.Namespace), "update the add-on first; a standing request then starts by itself"),
		advice.Try("uninstall it", "risk: what it manages is left without it"),
	)
}

// addOnBelowTarget goes by the add-on's own limit, which may lie further ahead than OLM looks.
var addOnBelowTarget = Rule{Explains: Kinds{symptom.TargetOutrunsAddOn}, Gives: []Code{codeAddOnIncompatible}, Look: describeAddOnLimit}

func describeAddOnLimit(v View, s Symptom) []Finding {
	all := v.Upgrade.Plan.Target.AddOns
	addOn := all[slices.IndexFunc(all, func(a target.AddOn) bool { return a.Object == s.Subject })]
	limit := words.Excerpt(addOn.Limit)
	return diagnose.Because(&Cause{
		Code: codeAddOnIncompatible, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: "add-ons",
		Summary: fmt.Sprintf("add-on %s supports %s at most, which blocks the upgrade to %s", s.Subject, limit, addOn.Beyond.Name),
		Chain:   []Link{v.Link(v.CLI.Get(s.Subject), "olm.maxOpenShiftVersion", "Its maxOpenShiftVersion is %s. On that version, OLM forbids the next minor upgrade.", limit)},
		Remedy:  addOnRemedy(v, s.Subject),
	})
}
