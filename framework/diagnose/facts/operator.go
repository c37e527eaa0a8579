package facts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Operator is a cluster operator at the view's time.
type Operator struct {
	*configv1.ClusterOperator
	Ref     ref.Object
	History *timeline.Series[configv1.ClusterOperator]
	Layout  operators.Layout
	// Measured is its part in the whole hop.
	Measured operators.Operator
	// Complaints are its Available=False and Degraded=True.
	Complaints []configv1.ClusterOperatorStatusCondition

	v View
}

// OperatorNamed is nil for one that is not in the evidence at the view's time.
func OperatorNamed(v View, name string) *Operator {
	history := v.Operators.Series("", name)
	co := history.At(v.Now)
	if co == nil {
		return nil
	}
	return &Operator{
		ClusterOperator: co, Ref: ref.Operator(name), History: history, Layout: operators.LayoutOf(co),
		Measured: v.Upgrade.Operator(name), Complaints: operators.Complaints(co), v: v,
	}
}

// Behind says whether the hop is waiting for its version.
func (o *Operator) Behind() bool {
	return !o.v.Upgrade.Accepted.IsZero() && (!o.Measured.Done || o.v.Now.Before(o.Measured.Work.To))
}

// Version words the one that it reports.
func (o *Operator) Version() string {
	return cmp.Or(words.Excerpt(operators.VersionOf(o.ClusterOperator)), "no version")
}

// Progressing is that condition.
func (o *Operator) Progressing() configv1.ClusterOperatorStatusCondition {
	return timeline.Condition(o.Status.Conditions, configv1.OperatorProgressing)
}

// Messages is all that the operator says is wrong.
func (o *Operator) Messages() string {
	var text []string
	for _, c := range o.Complaints {
		text = append(text, c.Reason, c.Message)
	}
	return strings.Join(append(text, o.Progressing().Message), " ")
}

// ComplainedSince is when its oldest complaint began, or zero.
func (o *Operator) ComplainedSince() (since time.Time) {
	for _, c := range o.Complaints {
		since = timeline.Earliest(since, c.LastTransitionTime.UTC())
	}
	return since
}

// LastLogLine has a link to the end of its own log, if that was written in this upgrade.
func (o *Operator) LastLogLine() []diagnose.Link {
	v := o.v
	for _, pod := range o.OwnPods() {
		line := LogLine(v, []*corev1.Pod{pod}, "", anyLine)
		written := messages.LoggedAt(line, v.End)
		if !written.IsZero() && written.After(v.Upgrade.Accepted) && !written.After(v.Now) {
			show := v.CLI.Run("-n %s logs %s --all-containers", pod.Namespace, pod.Name)
			return []diagnose.Link{v.Link(show, line, "Its log ends, %s ago, with: %s", v.Age(written), messages.WithoutStamp(line))}
		}
	}
	return nil
}

// OperatorServing finds the operator that a namespace of operands belongs to, if there is just one.
func OperatorServing(v View, namespace string) (only *Operator) {
	for _, series := range v.Operators.In("") {
		o := OperatorNamed(v, series.Name)
		if o == nil || !slices.Contains(o.Layout.Namespaces, namespace) {
			continue
		}
		if only != nil {
			return nil
		}
		only = o
	}
	return only
}

// HasProgressed says whether it has been Progressing in this hop.
func (o *Operator) HasProgressed() bool {
	u := o.v.Upgrade
	seen := !o.History.First(timeline.Span{From: u.Accepted, To: o.v.Now, Open: true}, operators.Progressing).IsZero()
	return seen || (u.Joined() && o.Progressing().LastTransitionTime.After(u.Accepted))
}

// GotRelease says whether there is any sign that it was given the new release.
func (o *Operator) GotRelease() bool {
	return o.HasProgressed() || slices.ContainsFunc(o.Workloads(), o.GotNewSpec)
}

// Inspect says how to get its logs.
func (o *Operator) Inspect() string {
	return "its logs and related objects: " + o.v.CLI.Run("adm inspect %s", "clusteroperator/"+o.Name)
}

// Restart is the remedy for an operator that has stopped noticing things.
func (o *Operator) Restart() advice.Remedy {
	if pods := o.OwnPods(); len(pods) > 0 {
		return advice.Try(o.v.CLI.DeletePod(ref.Pod(pods[0])), "restarts only the operator; low risk, but save its log first")
	}
	return advice.Try("restart the operator by deleting its pod", "low risk, but save its log first")
}

// UncollectedWorkloads says how to get its pods, or is "" if they are in the evidence.
func (o *Operator) UncollectedWorkloads() string {
	// Its own namespace and that of its operands come first.
	main := o.Layout.Namespaces[:min(2, len(o.Layout.Namespaces))]
	uncollected := func(namespace string) bool { return !o.v.HasAllIn(kinds.Pod, namespace) }
	if len(main) > 0 && !slices.ContainsFunc(main, uncollected) {
		return ""
	}
	return Uncollected(o.v, kinds.Pod, kinds.Deployment, kinds.DaemonSet)
}

// WithinBudget says whether an operator kept under the warning level for its work.
func WithinBudget(v View, o operators.Operator) bool {
	return o.Work.Length() < v.Upgrade.Limits.Operator(o.Name).Warn.Duration
}

const tableRows = 5

// TimeTable shows the operators that worked longest, and any others that are named.
func TimeTable(v View, also []ref.Object) diagnose.Link {
	var rows []operators.Operator
	for _, o := range v.Upgrade.Operators {
		if o.Started() {
			rows = append(rows, o)
		}
	}
	slices.SortStableFunc(rows, func(a, b operators.Operator) int { return cmp.Compare(b.Work.Length(), a.Work.Length()) })
	table := fmt.Sprintf("Where the time went:\n%-30s %8s %8s", "operator", "queued", "working")
	for i, o := range rows {
		if i < tableRows || slices.Contains(also, ref.Operator(o.Name)) {
			table += fmt.Sprintf("\n%-30s %8s %8s", o.Name, words.Duration(o.Queued.Length()), words.Duration(o.Work.Length()))
		}
	}
	return diagnose.Link{Statement: table, Evidence: "each ClusterOperator's changes of Progressing and version", Command: v.CLI.Run("get clusteroperators")}
}
