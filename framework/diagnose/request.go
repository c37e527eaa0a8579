package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

// request splits the wait for acceptance into what filled it, and names each large part.
func (s scene) request() []Cause {
	m, hop := s.upgrade.Acknowledgement, s.violation.Hop
	s.at = m.Wait.Last()
	large := func(spans ...timeline.Span) bool {
		excused := s.upgrade.Delay(invariant.Request, "", m.Wait).Spans
		total := timeline.Total(slices.Concat(timeline.Within(m.Wait, spans), excused)) - timeline.Total(excused)
		return total > 0 && total >= min(m.Wait.Length()/3, s.config.Budgets.Acknowledgement.Warn.Duration)
	}
	var causes []Cause
	for i, refusal := range slices.Backward(m.Refusals) {
		if final := i == len(m.Refusals)-1 && hop.Accepted.IsZero(); final || large(refusal.Span) {
			causes = append(causes, s.refusal(refusal))
		}
	}
	for _, absence := range s.absences() {
		// A successor that never reacts leaves the lost lease as the only lead.
		if _, during := absence.Clip(m.Wait); large(absence.Span) || absence.silent || (hop.Estimated && absence.Open) || (during && m.Seen.IsZero() && !absence.before.Released) {
			causes = append(causes, s.leaderAbsent(absence, large(absence.Span) || hop.Estimated))
		}
	}
	if downloads := s.downloads(); len(causes) == 0 && large(downloads...) {
		causes = append(causes, s.retrievalFailed(nil))
	}

	outcome := "has not been accepted after " + words.Duration(m.Wait.Length())
	if !hop.Accepted.IsZero() {
		outcome = "was accepted only after " + words.Duration(m.Wait.Length())
	}
	made := words.Clock(hop.Requested)
	if hop.Undated {
		made, outcome = "a time that the snapshot does not show", "has not been accepted"
	}
	top := s.link(s.get(versionRef()), "spec.desiredUpdate is not in status.desired", "The request for %s, made at %s, %s.", hop.To, made, outcome)
	if len(causes) == 0 {
		cause := s.unknown(versionRef(), "the request "+outcome+", and nothing shows why",
			"the cluster-version operator's log: "+s.cli("-n %s logs deployment/cluster-version-operator", acknowledgement.Namespace))
		cause.ask(acknowledgement.Namespace, s.cvoPods())
		causes = append(causes, cause)
	}
	return under(causes, top)
}

// A missing signature and a failed pull share one reason; only the message differs.
var unverified = regexp.MustCompile(`cannot be verified|unable to verify|valid signature|may not be safe`)

func (s scene) refusal(refusal acknowledgement.Refusal) Cause {
	c := refusal.Condition
	s.at = refusal.Last()
	link := s.link(s.get(versionRef()), describe(c), "ClusterVersion refused it for %s with %s", words.Duration(refusal.Length()), describe(c))
	cause := Cause{Confidence: Confirmed, Subject: versionRef(), urgency: atOnce}
	switch {
	case c.Type == "Invalid" || c.Reason == "VerifyPayloadVersion":
		cause.Code, cause.Summary = RequestInvalid, "spec.desiredUpdate is invalid, so the request for "+s.violation.Hop.To.String()+" is never acted on"
		cause.Remedy = steps(s.cli("adm upgrade")+"   (lists the updates on offer; request one of them, or an image by digest)",
			s.cli("adm upgrade --clear")+"   (withdraws the request; no risk)")
	case c.Reason == "ImageVerificationFailed" || (c.Reason == "RetrievePayload" && unverified.MatchString(c.Message)):
		cause.Code, cause.Summary = PayloadUnverified, "the release's signature cannot be verified, so the request is refused"
		cause.Remedy = steps("check the digest, and that the cluster can reach its signature store or has the signature in a ConfigMap; it retries by itself",
			"request it again with --force   (risk: runs an unverified image with full privileges, and skips every precondition)")
	case slices.Contains([]string{"RetrievePayload", "LoadPayload", "UpdatePayloadRetrievalFailed"}, c.Reason):
		cause = s.retrievalFailed(&c)
	case strings.Contains(c.Reason, "Precondition"):
		cause = s.precondition(refusal.Span, c.Message)
	default:
		cause = s.unknown(versionRef(), "the request is refused for a reason that this release of upgradecheck does not know: "+words.Excerpt(c.Reason), "a rule for this reason")
	}
	return under([]Cause{cause}, link)[0]
}

// downloads are the times in which a retrieval pod had not succeeded.
func (s scene) downloads() (spans []timeline.Span) {
	for _, series := range acknowledgement.Retrievals(s.t, s.violation.Hop) {
		spans = append(spans, series.Spans(s.at, func(pod *corev1.Pod) bool { return !timeline.PodFinished(pod) })...)
	}
	return spans
}

func (s scene) retrievalFailed(refusal *configv1.ClusterOperatorStatusCondition) Cause {
	cause := Cause{
		Code: PayloadRetrievalFailed, Confidence: Likely, Subject: versionRef(), group: "release",
		Summary: "the release image could not be retrieved",
		Missing: "the retrieval pod and its events: " + s.cli("-n %s get pods,events", acknowledgement.Namespace),
		Remedy:  "check that control-plane nodes can pull the image: registry, pull secret, mirrors, proxy; it retries by itself, and --force does not help",
	}
	if refusal != nil {
		cause.Confidence, cause.urgency = Confirmed, atOnce
	} else {
		cause.Summary = "the release image is slow to retrieve"
	}
	for _, series := range acknowledgement.Retrievals(s.t, s.violation.Hop) {
		// The attempt that took longest is the one to show; a later one may have worked.
		spans := timeline.Within(s.upgrade.Window, series.Spans(s.at, func(pod *corev1.Pod) bool { return pod.Status.Phase != corev1.PodSucceeded }))
		if len(spans) == 0 {
			continue
		}
		then := s
		then.at = spans[0].Last()
		pod := series.At(then.at)
		trouble := then.trouble(pod)
		cause.Subject, cause.Missing = podRef(pod), ""
		cause.Chain = []Link{then.link(s.cli("-n %s describe pod %s", pod.Namespace, pod.Name), trouble.text,
			"Pod %s, which downloads the release, had not finished after %s: %s.", podRef(pod), words.Duration(spans[0].Length()), trouble.text)}
		if trouble.hard {
			cause.Confidence, cause.urgency, cause.since = Confirmed, max(cause.urgency, afterPatience), spans[0].From
			cause.Summary = fmt.Sprintf("pod %s cannot retrieve the release image: %s", podRef(pod), trouble.brief)
			break
		}
		cause.Missing = "why the pod does not finish; the kubelet's log would say: " + s.cli("adm node-logs %s -u kubelet", cmp.Or(pod.Spec.NodeName, "NODE"))
		if s.lasting(s.at.Add(-spans[0].Length())) {
			break
		}
	}
	return cause
}

// precondition finds what stood behind a refusal in a span. Before an upgrade there is no refusal message.
func (s scene) precondition(span timeline.Span, message string) Cause {
	const force = "request it with --force   (risk: skips every precondition and the signature check; the cluster may break and be unsupported)"
	cause := Cause{Code: PreconditionFailed, Confidence: Confirmed, Subject: versionRef(), urgency: atOnce, Summary: "a precondition refuses the upgrade"}
	cause.Remedy = steps("meet the precondition that the message names; a standing request then starts by itself", force)
	if failed := preconditionName.FindStringSubmatch(message); failed != nil {
		cause.Summary = fmt.Sprintf("precondition %s refuses the upgrade (%s)", failed[1], failed[2])
		if !strings.Contains(message, "ClusterVersionUpgradeable") {
			return cause
		}
	}
	var remedies []string
	blocks := func(summary, remedy string, link Link) {
		if len(remedies) == 0 {
			cause.Summary = summary
		}
		remedies, cause.Chain = append(remedies, remedy), append(cause.Chain, link)
	}
	cv := s.t.Version().At(s.at)
	if history := cv.Status.History; message == "" && len(history) > 0 && history[0].State != configv1.CompletedUpdate {
		cause.Summary, cause.Remedy = "the cluster is still moving to "+words.Excerpt(cmp.Or(history[0].Version, history[0].Image)), "let that finish; `upgradecheck explain` says what holds it up"
		cause.Chain = []Link{s.link(s.get(versionRef()), "history[0].state is Partial", "ClusterVersion says: %s", s.headline(s.at))}
		return cause
	}
	upgradeable := timeline.Condition(cv.Status.Conditions, configv1.OperatorUpgradeable)
	if n := len(slices.DeleteFunc(slices.Clone(cv.Spec.Overrides), func(o configv1.ComponentOverride) bool { return !o.Unmanaged })); n > 0 {
		blocks("spec.overrides marks parts of the cluster as unmanaged, which blocks upgrades",
			s.cli("edit clusterversion version")+"   (remove spec.overrides; risk: hand-made changes to those objects are overwritten)",
			s.link(s.get(versionRef()), "spec.overrides", "ClusterVersion has %s.", words.Count(n, "unmanaged override")))
	}
	for _, series := range s.t.Operators.In("") {
		forbids := timeline.Within(span, series.Spans(span.To, func(co *configv1.ClusterOperator) bool {
			return timeline.Condition(co.Status.Conditions, configv1.OperatorUpgradeable).Status == configv1.ConditionFalse
		}))
		if len(forbids) == 0 {
			continue
		}
		then := s
		then.at = forbids[0].Last()
		c := timeline.Condition(series.At(then.at).Status.Conditions, configv1.OperatorUpgradeable)
		if len(remedies) == 0 {
			cause.Subject = operatorRef(series.Name)
			cause.since = series.Since(then.at, func(co *configv1.ClusterOperator) bool {
				return timeline.Condition(co.Status.Conditions, configv1.OperatorUpgradeable).Status == configv1.ConditionFalse
			})
		} else {
			cause.Affected = append(cause.Affected, operatorRef(series.Name))
		}
		blocks(fmt.Sprintf("operator %s is Upgradeable=False (%s), which blocks minor upgrades", series.Name, words.Excerpt(c.Reason)),
			fmt.Sprintf("put right what operator %s's message names; a standing request then starts by itself", series.Name),
			then.link(s.get(operatorRef(series.Name)), describe(c), "Operator %s reports %s", series.Name, describe(c)))
	}
	if ack := timeline.Condition(cv.Status.Conditions, "UpgradeableAdminAckRequired"); ack.Status == configv1.ConditionFalse || upgradeable.Reason == "AdminAckRequired" {
		if ack.Status == "" {
			ack = upgradeable
		}
		blocks("an administrator's acknowledgement is pending, which blocks minor upgrades",
			"read each gate, then set its key to \"true\" in ConfigMap openshift-config/admin-acks   (risk: you confirm that its warning does not apply)",
			s.link(s.cli("-n openshift-config-managed get configmap admin-gates -o yaml"), describe(ack), "An admin gate is not acknowledged: %s", words.Excerpt(ack.Message)))
	}
	if len(remedies) > 0 {
		cause.Remedy = steps(append(remedies, force)...)
	} else if message == "" {
		cause.Chain = []Link{s.link(s.get(versionRef()), describe(upgradeable), "ClusterVersion reports %s", describe(upgradeable))}
	}
	return cause
}

var preconditionName = regexp.MustCompile(`Precondition "(\w+)" failed because of "(\w+)"`)
