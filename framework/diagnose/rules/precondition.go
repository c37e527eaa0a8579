package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/release"
)

var codePreconditionFailed = Code{
	Name: "PreconditionFailed", Family: diagnose.RequestFamily, Depth: diagnose.Explains,
	Meaning: "a precondition refuses the upgrade: Upgradeable=False, an admin ack, overrides, a version skip",
}

// preconditionFailed finds what stands behind a refusal. Before an upgrade there is no message of one.
var preconditionFailed = Rule{Explains: Kinds{symptom.RequestRefused}, Gives: []Code{codePreconditionFailed}, Look: findFailedPrecondition}

var forceRequest = advice.Try("request it with --force", "risk: skips every precondition and the signature check; the cluster may break and be unsupported")

func findFailedPrecondition(v View, s Symptom) []Finding {
	cause := &Cause{
		Code: codePreconditionFailed, Confidence: diagnose.Confirmed, Subject: s.Subject, Urgency: diagnose.AtOnce,
		Summary: "a precondition refuses the upgrade",
		Remedy:  advice.Lines(advice.Do("meet the precondition that the message names; a standing request then starts by itself"), forceRequest),
	}
	beforeUpgrade := s.Detail == ""
	if !beforeUpgrade {
		cause.Since = v.Span.From
	}
	if named, found := messages.BlockingPrecondition(s.Detail); found {
		cause.Summary = fmt.Sprintf("precondition %s refuses the upgrade (%s)", named.Name, named.Reason)
		if named.WillLift() {
			cause.Urgency = diagnose.AfterPatience
			cause.Remedy = "wait; this lifts soon after the upgrade before has ended, and a standing request then starts by itself"
		}
		if !named.Upgradeable() || named.WillLift() {
			text := words.Excerpt(named.Text)
			cause.Chain = []Link{v.Link(v.CLI.Get(s.Subject), text, "The precondition that blocks is %s: %s", named.Name, text)}
			return diagnose.Because(cause)
		}
	}
	cv := v.Version().At(v.Now)
	if beforeUpgrade && facts.Applying(v) {
		current := cv.Status.History[0]
		cause.Summary = "the cluster is still moving to " + words.Excerpt(cmp.Or(current.Version, current.Image))
		cause.Chain = []Link{v.Link(v.CLI.Get(s.Subject), "history[0].state is Partial", "ClusterVersion says: %s", v.Headline())}
		cause.Remedy = "let that finish; `upgradecheck explain` says what holds it up"
		return diagnose.Because(cause)
	}
	if plan := v.Upgrade.Plan; plan != nil && release.Refusal(cv, plan.Targets...) != "" {
		cause.Summary = release.Refusal(cv, plan.Targets...)
		cause.Chain = []Link{v.Link(v.CLI.Get(s.Subject), "status.desired and status.history", "The cluster is on %s.", words.Excerpt(cv.Status.Desired.Version))}
		cause.Remedy = advice.Lines(advice.Try(v.CLI.Run("adm upgrade"), "lists the targets that are on offer"))
		return diagnose.Because(cause)
	}
	blockers := slices.Concat(overrideBlockers(v, cv), operatorBlockers(v), gateBlockers(v, cv))
	if len(blockers) > 0 {
		addBlockers(cause, blockers)
		finding := behindBlocker(v, cause, blockers)
		if len(gateBlockers(v, cv)) > 0 && !beforeUpgrade {
			finding.Also = []Symptom{gateIsShut.Of(ref.Version())}
		}
		return diagnose.Found(finding)
	}
	if beforeUpgrade {
		upgradeable := facts.Describe(timeline.Condition(cv.Status.Conditions, configv1.OperatorUpgradeable))
		cause.Chain = []Link{v.Link(v.CLI.Get(s.Subject), upgradeable, "ClusterVersion reports %s", upgradeable)}
	}
	return diagnose.Because(cause)
}

// blocker is one reason for Upgradeable=False.
type blocker struct {
	subject ref.Object
	since   time.Time
	summary string
	link    Link
	remedy  advice.Remedy
	// said is an operator's reason and message.
	said string
}

// behindBlocker asks what trips the precondition. With several blockers, the one cause that lists them all says more.
func behindBlocker(v View, cause *Cause, blockers []blocker) Finding {
	// During an upgrade, operators forbid the next one for what is only unfinished.
	if len(blockers) > 1 || blockers[0].said == "" || facts.Applying(v.At(v.Span.Last())) {
		return Finding{Cause: cause}
	}
	forbidden := minorForbidden.Of(cause.Subject).With(blockers[0].said).During(timeline.Span{From: cause.Since, To: v.Now, Open: true})
	finding := Finding{Links: cause.Chain, Next: []Symptom{forbidden}, Cause: cause}
	cause.Chain = nil
	return finding
}

// addBlockers lets the first lead.
func addBlockers(cause *Cause, blockers []blocker) {
	cause.Subject = blockers[0].subject
	if !blockers[0].since.IsZero() {
		cause.Since = blockers[0].since
	}
	cause.Summary = blockers[0].summary
	var remedies []advice.Remedy
	for _, b := range blockers {
		cause.Chain = append(cause.Chain, b.link)
		remedies = append(remedies, b.remedy)
		if b.subject != cause.Subject && b.subject != ref.Version() {
			cause.Affected = append(cause.Affected, b.subject)
		}
	}
	cause.Remedy = advice.Lines(append(remedies, forceRequest)...)
}

func overrideBlockers(v View, cv *configv1.ClusterVersion) []blocker {
	unmanaged := 0
	for _, override := range cv.Spec.Overrides {
		if override.Unmanaged {
			unmanaged++
		}
	}
	if unmanaged == 0 {
		return nil
	}
	return []blocker{{
		subject: ref.Version(),
		summary: "spec.overrides marks parts of the cluster as unmanaged, which blocks upgrades",
		link:    v.Link(v.CLI.Get(ref.Version()), "spec.overrides", "ClusterVersion has %s.", words.Count(unmanaged, "unmanaged override")),
		remedy:  advice.Try(v.CLI.Run("edit clusterversion version"), "remove spec.overrides; risk: hand-made changes to those objects are overwritten"),
	}}
}

func operatorBlockers(v View) (blockers []blocker) {
	upgradeable := func(co *configv1.ClusterOperator) configv1.ClusterOperatorStatusCondition {
		return timeline.Condition(co.Status.Conditions, configv1.OperatorUpgradeable)
	}
	forbids := func(co *configv1.ClusterOperator) bool { return upgradeable(co).Status == configv1.ConditionFalse }
	for _, series := range v.Operators.In("") {
		spans := timeline.Within(v.Span, series.Spans(v.Span.To, forbids))
		if len(spans) == 0 {
			continue
		}
		then := v.At(spans[0].Last())
		condition := upgradeable(series.At(then.Now))
		operator := ref.Operator(series.Name)
		blockers = append(blockers, blocker{
			subject: operator,
			said:    condition.Reason + " " + condition.Message,
			since:   series.Since(then.Now, forbids),
			summary: fmt.Sprintf("operator %s is Upgradeable=False (%s), which blocks minor upgrades", operator, words.Excerpt(condition.Reason)),
			link:    then.Link(v.CLI.Get(operator), facts.Describe(condition), "Operator %s reports %s", operator, facts.Describe(condition)),
			remedy:  advice.Do(fmt.Sprintf("put right what operator %s's message names; a standing request then starts by itself", operator)),
		})
	}
	return blockers
}

func gateBlockers(v View, cv *configv1.ClusterVersion) []blocker {
	upgradeable := timeline.Condition(cv.Status.Conditions, configv1.OperatorUpgradeable)
	gate := timeline.Condition(cv.Status.Conditions, "UpgradeableAdminAckRequired")
	if gate.Status != configv1.ConditionFalse && upgradeable.Reason != "AdminAckRequired" {
		return nil
	}
	// The gate has a condition of its own only beside other reasons.
	if gate.Status == "" {
		gate = upgradeable
	}
	return []blocker{{
		subject: ref.Version(),
		summary: "an administrator's acknowledgement is pending, which blocks minor upgrades",
		link: v.Link(v.CLI.Run("-n openshift-config-managed get configmap admin-gates -o yaml"), facts.Describe(gate),
			"An admin gate is not acknowledged: %s", words.Excerpt(gate.Message)),
		remedy: advice.Try(`read each gate, then set its key to "true" in ConfigMap openshift-config/admin-acks`, "risk: you confirm that its warning does not apply"),
	}}
}

// operatorOverridden explains an operator that the cluster-version operator has been told to leave alone.
var operatorOverridden = Rule{Explains: operatorTrouble, Gives: []Code{codePreconditionFailed}, Look: findOperatorOverride}

func findOperatorOverride(v View, s Symptom) []Finding {
	o := facts.OperatorNamed(v, s.Subject.Name)
	cv := v.Version().At(v.Now)
	if cv == nil || !o.Behind() {
		return nil
	}
	overridden := slices.ContainsFunc(cv.Spec.Overrides, func(override configv1.ComponentOverride) bool {
		return override.Unmanaged && override.Namespace == o.Layout.Namespace && override.Name == o.Layout.Deployment
	})
	if !overridden || o.GotRelease() {
		return nil
	}
	return diagnose.Because(&Cause{
		Code: codePreconditionFailed, Confidence: diagnose.Confirmed, Subject: ref.Version(), Urgency: diagnose.AtOnce,
		Summary: fmt.Sprintf("spec.overrides keeps operator %s on the old release, so the upgrade waits for ever", o.Name),
		Chain: []Link{v.Link(v.CLI.Get(ref.Version()), "spec.overrides",
			"Its Deployment %s/%s is marked unmanaged, so it is never updated.", o.Layout.Namespace, o.Layout.Deployment)},
		Remedy: advice.Lines(advice.Try(v.CLI.Run("edit clusterversion version"), "remove the override; risk: hand-made changes to that Deployment are overwritten")),
	})
}
