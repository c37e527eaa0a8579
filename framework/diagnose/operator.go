package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// suspect is an operator at the scene.
type suspect struct {
	scene
	*configv1.ClusterOperator
	series *timeline.Series[configv1.ClusterOperator]
	layout operators.Layout
	work   invariant.Operator
	// complaints are its Available=False and Degraded=True.
	complaints []configv1.ClusterOperatorStatusCondition
}

// operator explains one that is behind, unhealthy or unsettled. The rules go
// from the deepest evidence to the shallowest, and the first that finds anything wins.
func (s scene) operator(name string) []Cause {
	o := suspect{scene: s, series: s.t.Operators.Series("", name)}
	if o.ClusterOperator = o.series.At(s.at); o.ClusterOperator == nil {
		return nil
	}
	o.layout, o.complaints = operators.LayoutOf(o.ClusterOperator), operators.Complaints(o.ClusterOperator)
	if i := slices.IndexFunc(s.upgrade.Operators, func(m invariant.Operator) bool { return m.Name == name }); i >= 0 {
		o.work = s.upgrade.Operators[i]
	}
	var causes []Cause
	for _, rule := range []func() []Cause{
		o.duringOutage, o.namedNodes, o.withoutControllers, o.ownPod, o.pools, o.uncreatedPods, o.operands, o.complaint,
		o.neverReached, o.versionNotReported, o.statusStale, o.slow, o.unexplained,
	} {
		if causes = rule(); len(causes) > 0 {
			break
		}
	}
	for i := range causes {
		if code := causes[i].Code; !strings.HasPrefix(string(code), "Opera") && code != Unknown {
			causes[i].Victims = union(causes[i].Victims, operatorRef(name))
		}
	}
	return under(causes, o.symptom())
}

// behind says whether the hop is waiting for its version.
func (o suspect) behind() bool {
	return !o.upgrade.Accepted.IsZero() && (!o.work.Done || o.at.Before(o.work.Work.To))
}

func (o suspect) ref() Ref { return operatorRef(o.Name) }

func (o suspect) version() string {
	return cmp.Or(words.Excerpt(operators.VersionOf(o.ClusterOperator)), "no version")
}

func (o suspect) progressing() configv1.ClusterOperatorStatusCondition {
	return timeline.Condition(o.Status.Conditions, configv1.OperatorProgressing)
}

// said is all that the operator says is wrong.
func (o suspect) said() string {
	var text []string
	for _, c := range o.complaints {
		text = append(text, c.Reason, c.Message)
	}
	return strings.Join(append(text, o.progressing().Message), " ")
}

func (o suspect) symptom() Link {
	command := o.get(o.ref())
	switch {
	case len(o.complaints) > 0:
		return o.link(command, describe(o.complaints[0]), "Operator %s is %s", o.Name, describe(o.complaints[0]))
	case o.behind() && o.work.Started():
		return o.link(command, "status.versions has "+o.version(), "The upgrade has waited %s for operator %s, which reports %s.", words.Duration(o.work.Work.Length()), o.Name, o.version())
	case o.behind():
		return o.link(command, "status.versions has "+o.version(), "Operator %s reports %s.", o.Name, o.version())
	}
	return o.link(command, describe(o.progressing()), "Operator %s is %s", o.Name, describe(o.progressing()))
}

func (o suspect) duringOutage() []Cause {
	for _, backend := range o.upgrade.Backends {
		for _, outage := range backend.Outages {
			if part, ok := outage.Clip(o.violation.Span); ok && part.Length() > o.violation.Length()/2 {
				return []Cause{o.outage(backend.Name, outage.Span)}
			}
		}
	}
	return nil
}

var unreadyNodeInMessage = regexp.MustCompile(`node \\?"([\w.-]+)\\?" not ready`)

// namedNodes follows a complaint to the unready nodes that it names.
func (o suspect) namedNodes() (causes []Cause) {
	if len(o.complaints) == 0 {
		return nil
	}
	for _, node := range timeline.At(o.at, o.t.Nodes.In("")) {
		if timeline.NodeUnready(node) && mentions(o.said(), node.Name) {
			causes = append(causes, o.nodeDown(node.Name))
		}
	}
	if !o.t.Has("Node") {
		for _, match := range unreadyNodeInMessage.FindAllStringSubmatch(o.said(), -1) {
			causes = append(causes, o.nodeDown(match[1]))
		}
	}
	return causes
}

func (o suspect) withoutControllers() []Cause {
	if slices.ContainsFunc(o.workloads(), func(w *timeline.Series[timeline.Workload]) bool { return !w.At(o.at).RolledOut() }) {
		if cause, ok := o.controllerManager(); ok {
			return []Cause{cause}
		}
	}
	return nil
}

// pools explains the machine-config operator, which waits for its required pools and for any that is Degraded.
func (o suspect) pools() (causes []Cause) {
	if o.Name != "machine-config" {
		return nil
	}
	// With no pool in the evidence, a control-plane node that is known to be down is what it would wait for.
	for _, co := range timeline.At(o.at, o.t.Operators.In("")) {
		degraded := timeline.Condition(co.Status.Conditions, configv1.OperatorDegraded)
		if match := unreadyNodeInMessage.FindStringSubmatch(degraded.Message); match != nil && !o.t.Has("MachineConfigPool") && !o.t.Has("Node") && o.behind() && o.work.Started() {
			return []Cause{o.nodeDown(match[1])}
		}
	}
	for _, pool := range timeline.At(o.at, o.t.Pools.In("")) {
		if drain.Degraded(pool) || (drain.Required(pool) && drain.Behind(pool)) {
			causes = append(causes, slices.DeleteFunc(o.pool(pool.Name), func(c Cause) bool { return c.Code == Unknown && !o.upgrade.Stalled })...)
		}
	}
	return causes
}

func (o suspect) complaint() []Cause {
	if cause, ok := o.webhookFailing(o.said()); ok {
		return []Cause{cause}
	}
	c := o.progressing()
	if len(o.complaints) > 0 {
		c = o.complaints[0]
	} else if o.behind() || c.Status != configv1.ConditionTrue {
		return nil
	}
	since := began(o.series, o.at, func(co *configv1.ClusterOperator) bool {
		return timeline.Condition(co.Status.Conditions, c.Type).Status == c.Status
	}, c.LastTransitionTime.Time)
	// A passing blip does not explain a long wait.
	if o.violation.Topic != invariant.OperatorHealth && !o.lasting(since) {
		return nil
	}
	cause := Cause{
		Code: OperatorUnhealthy, Confidence: Confirmed, Subject: o.ref(), since: since,
		Summary: fmt.Sprintf("operator %s is %s", o.Name, describe(c)),
		Missing: cmp.Or(o.unseenWorkloads(), "none of its pods is seen to fail, so its own message is all there is") + "\n" + o.inspect(),
		Remedy:  "act on the operator's message, with its log beside it; the upgrade goes on by itself once the operator is healthy",
	}
	cause.witness(o.ownPods()...)
	return []Cause{cause}
}

func (o suspect) unseenWorkloads() string {
	if len(o.layout.Namespaces) > 0 && !slices.ContainsFunc(o.layout.Namespaces[:min(2, len(o.layout.Namespaces))], func(namespace string) bool { return !o.t.HasAllIn("Pod", namespace) }) {
		return ""
	}
	return o.uncollected("Pod", "Deployment", "DaemonSet")
}

func (o suspect) inspect() string {
	return "its logs and related objects: " + o.cli("adm inspect %s", "clusteroperator/"+o.Name)
}

// progressed says whether the operator has been Progressing in this hop.
func (o suspect) progressed() bool {
	window := timeline.Span{From: o.upgrade.Accepted, To: o.at, Open: true}
	return !o.series.First(window, operators.Progressing).IsZero() || (o.upgrade.Joined() && o.progressing().LastTransitionTime.After(o.upgrade.Accepted))
}

// stirred says whether there is any sign that the operator was given the new release.
func (o suspect) stirred() bool {
	return o.progressed() || slices.ContainsFunc(o.workloads(), o.changed)
}

// neverReached keeps an operator from being blamed for work that it was never given.
func (o suspect) neverReached() []Cause {
	if !o.behind() || o.stirred() {
		return nil
	}
	if causes := o.cvoBlocked(); len(causes) > 0 {
		return causes
	}
	if cv := o.t.Version().At(o.at); cv != nil {
		for _, override := range cv.Spec.Overrides {
			if override.Unmanaged && override.Namespace == o.layout.Namespace && override.Name == o.layout.Deployment {
				return []Cause{{
					Code: PreconditionFailed, Confidence: Confirmed, Subject: versionRef(), urgency: atOnce,
					Summary: fmt.Sprintf("spec.overrides keeps operator %s on the old release, so the upgrade waits for ever", o.Name),
					Chain:   []Link{o.link(o.get(versionRef()), "spec.overrides", "Its Deployment %s/%s is marked unmanaged, so it is never updated.", override.Namespace, override.Name)},
					Remedy:  o.cli("edit clusterversion version") + "   (remove the override; risk: hand-made changes to that Deployment are overwritten)",
				}}
			}
		}
	}
	return nil
}

func (o suspect) restart() string {
	if pods := o.ownPods(); len(pods) > 0 {
		return o.cli("-n %s delete pod %s", pods[0].Namespace, pods[0].Name) + "   (restarts only the operator; low risk, but save its log first)"
	}
	return "restart the operator by deleting its pod   (low risk, but save its log first)"
}

func (o suspect) versionNotReported() []Cause {
	idle := func(co *configv1.ClusterOperator) bool { return !operators.Unsettled(co) }
	since := began(o.series, o.at, idle, o.progressing().LastTransitionTime.Time)
	if o.upgrade.Estimated && !since.IsZero() {
		since = timeline.Latest(since, o.progressing().LastTransitionTime.UTC())
	}
	if !o.behind() || since.IsZero() || !o.stirred() || o.rolling() {
		return nil
	}
	cause := Cause{
		Code: OperatorVersionNotReported, Confidence: Confirmed, Subject: o.ref(), urgency: afterPatience,
		Summary: fmt.Sprintf("operator %s says that it is finished, but reports %s instead of %s", o.Name, o.version(), o.upgrade.To),
		Remedy:  steps("read the operator's log for why it withholds the version, such as an operand without its version annotation", o.restart()),
	}
	rollout, rolledOut := o.rolledOut()
	if cause.Missing = o.unseenWorkloads(); cause.Missing != "" && o.upgrade.Estimated {
		cause.Confidence = Likely // its operands may still be rolling
	}
	if !o.progressed() {
		// Some operators never set Progressing, so its silence proves less.
		cause.Confidence, cause.urgency, since = Likely, whenChecked, timeline.Latest(o.work.Work.From, rolledOut)
	}
	if cause.since = since; !o.lasting(since) {
		return nil
	}
	if !rolledOut.IsZero() {
		cause.Chain = append(cause.Chain, rollout)
	}
	cause.Chain = append(cause.Chain, o.link(o.get(o.ref()), "status.conditions and status.versions",
		"For %s it has been Available, not Progressing and not Degraded, yet the version that the upgrade waits for is not in status.versions.", o.age(since)))
	cause.witness(o.ownPods()...)
	return []Cause{cause}
}

func (o suspect) statusStale() []Cause {
	rollout, rolledOut := o.rolledOut()
	written := o.series.Since(o.at, func(co *configv1.ClusterOperator) bool { return co == o.ClusterOperator })
	since := timeline.Latest(rolledOut, written)
	movedSince := written.After(timeline.Latest(rolledOut, o.series.Changes[0].Time).Add(settleTime))
	if !o.behind() || !operators.Progressing(o.ClusterOperator) || o.worksElsewhere() || rolledOut.IsZero() || movedSince || !o.lasting(since) {
		return nil
	}
	cause := Cause{
		Code: OperatorStatusStale, Confidence: Likely, Subject: o.ref(), since: since, urgency: afterPatience,
		Summary: fmt.Sprintf("operator %s has not noticed that its operands finished rolling out at %s", o.Name, words.Clock(rolledOut)),
		Chain: []Link{rollout, o.link(o.get(o.ref()), describe(o.progressing()),
			"Its status has not moved since %s, %s ago, and is still %s", words.Clock(written), o.age(written), describe(o.progressing()))},
		Missing: "whether it waits for something other than its workloads; " + o.inspect(),
		Remedy:  o.restart(),
	}
	cause.witness(o.ownPods()...)
	return []Cause{cause}
}

func (o suspect) slow() []Cause {
	if !o.behind() || !o.work.Started() {
		return nil
	}
	cause := Cause{
		Code: OperatorSlow, Confidence: Confirmed, Subject: o.ref(),
		Summary: fmt.Sprintf("operator %s used the time: it worked for %s", o.Name, words.Duration(o.work.Work.Length())),
		Missing: "why each step takes so long; " + o.inspect(),
		Remedy:  "nothing is broken: look into this operator, not those after it, or raise budgets.operators." + o.Name + " if this is normal for the cluster",
	}
	if !o.work.Done {
		if cause.Confidence = Likely; o.upgrade.Stalled || o.lastStep().IsZero() || o.lasting(o.lastStep()) {
			return nil // no recent step shows that it is moving
		}
	} else if o.prompt(o.work) {
		cause.Confidence = Likely
	}
	// Those whom ClusterVersion blamed afterwards were only next in the queue.
	for _, change := range o.t.Version().Changes {
		failing := timeline.Condition(change.Object.Status.Conditions, "Failing")
		if !o.work.Done || change.Time.Before(o.work.Work.To) || change.Time.After(o.upgrade.Window.To) || !strings.Contains(failing.Message, "still updating") {
			continue
		}
		if blamed := operators.NamedIn(o.t, failing.Message); len(blamed) == 1 && o.blameless(blamed[0], change.Time) {
			cause.Victims = union(cause.Victims, operatorRef(blamed[0]))
			cause.Headline = cmp.Or(cause.Headline, o.headline(change.Time))
		}
	}
	cause.Chain = []Link{o.timeTable(cause.Victims)}
	cause.witness(o.ownPods()...)
	return []Cause{cause}
}

func (o suspect) blameless(name string, at time.Time) bool {
	return slices.ContainsFunc(o.upgrade.Operators, func(m invariant.Operator) bool { return m.Name == name && m.Work.Contains(at) && o.prompt(m) })
}

func (o suspect) unexplained() []Cause {
	summary := fmt.Sprintf("operator %s does not finish, and nothing shows why", o.Name)
	if !o.behind() {
		summary = fmt.Sprintf("operator %s is not at rest, and nothing shows why", o.Name)
	}
	cause := o.unknown(o.ref(), summary, strings.TrimSpace(o.unseenWorkloads()+"\n"+o.inspect()))
	cause.witness(o.ownPods()...)
	return []Cause{cause}
}
