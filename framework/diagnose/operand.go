package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
	"github.com/upgradecheck/upgradecheck/monitors/progress"
)

// owns says whether a workload is the operator's own Deployment. For one that
// is not in the table, the usual naming has to do.
func (o suspect) owns(namespace, key string) bool {
	name, isDeployment := strings.CutPrefix(key, "Deployment/")
	if o.layout.Deployment != "" {
		return isDeployment && namespace == o.layout.Namespace && name == o.layout.Deployment
	}
	return isDeployment && strings.Contains(name, o.Name) && strings.HasSuffix(name, "operator")
}

// concerns leaves out the Deployments of other operators in a shared namespace.
func (o suspect) concerns(namespace, key string) bool {
	owner := operators.OwnerOf(namespace, strings.TrimPrefix(key, "Deployment/"))
	return owner == "" || owner == o.Name
}

func (o suspect) workloads() (all []*timeline.Series[timeline.Workload]) {
	for _, namespace := range o.layout.Namespaces {
		for _, series := range o.t.Workloads.In(namespace) {
			if series.At(o.at) != nil && o.concerns(namespace, series.Name) {
				all = append(all, series)
			}
		}
	}
	return all
}

// changed says whether a workload got a new spec in this hop. For the part of
// a hop that was not recorded, the age of its pods has to tell.
func (o suspect) changed(series *timeline.Series[timeline.Workload]) bool {
	before, now := series.AtOrFirst(o.upgrade.Accepted), series.At(o.at)
	if now == nil || before == nil || before.Generation != now.Generation {
		return now != nil
	}
	return o.upgrade.Joined() && slices.ContainsFunc(o.podsOf(series), func(pod *corev1.Pod) bool { return pod.CreationTimestamp.After(o.upgrade.Accepted) })
}

func (o suspect) podsOf(workload *timeline.Series[timeline.Workload]) []*corev1.Pod {
	return slices.DeleteFunc(timeline.At(o.at, o.t.Pods.In(workload.Namespace)), func(pod *corev1.Pod) bool { return timeline.WorkloadOf(pod) != workload.Name })
}

// updatingNodes says whether it is the machine-config operator, at work on a pool that it waits for.
func (o suspect) updatingNodes() bool {
	return o.Name == "machine-config" && (!o.t.Has("MachineConfigPool") || slices.ContainsFunc(timeline.At(o.at, o.t.Pools.In("")),
		func(pool *mcfgv1.MachineConfigPool) bool { return drain.Required(pool) && drain.Behind(pool) }))
}

// worksElsewhere says whether its workloads are only a part of what it rolls out.
func (o suspect) worksElsewhere() bool {
	return o.updatingNodes() || slices.ContainsFunc(o.pods(false), timeline.Static)
}

func (o suspect) rolling() bool {
	return o.updatingNodes() || slices.ContainsFunc(o.workloads(), func(w *timeline.Series[timeline.Workload]) bool { return o.changed(w) && !w.At(o.at).RolledOut() })
}

// rolledOut is when the last operand finished. It is zero if none rolled, or one still does.
func (o suspect) rolledOut() (link Link, finished time.Time) {
	for _, series := range o.workloads() {
		w := series.At(o.at)
		if !w.RolledOut() && o.changed(series) {
			return Link{}, time.Time{}
		}
		var lastReady time.Time
		for _, pod := range o.podsOf(series) {
			lastReady = timeline.Latest(lastReady, timeline.PodCondition(pod, corev1.PodReady).LastTransitionTime.Time)
		}
		if since := began(series, o.at, (*timeline.Workload).RolledOut, lastReady); o.changed(series) && !o.owns(w.Namespace, w.Key()) && since.After(finished) {
			ref := Ref{w.Kind, w.Namespace, w.Name}
			finished = since
			link = o.link(o.get(ref), fmt.Sprintf("%d of %d pods updated and available", w.Available, w.Wanted),
				"Its operands have rolled out; the last, %s %s, at %s.", w.Kind, ref, words.Clock(since))
		}
	}
	return link, finished
}

func (o suspect) lastStep() (last time.Time) {
	if o.worksElsewhere() && o.upgrade.Quiet.From.After(timeline.Latest(o.work.Work.From, o.upgrade.Window.From).Add(settleTime)) {
		return o.upgrade.Quiet.From
	}
	for _, series := range o.workloads() {
		last = timeline.Latest(last, progress.Rollout(series, timeline.Span{From: o.work.Work.From, To: o.at}))
	}
	return last
}

func (o suspect) pods(own bool) (pods []*corev1.Pod) {
	for _, namespace := range o.layout.Namespaces {
		for _, pod := range timeline.At(o.at, o.t.Pods.In(namespace)) {
			key := timeline.WorkloadOf(pod)
			// Installers, jobs and catalogs fail often, and no operator waits for them to be ready.
			if (key != "" || timeline.Static(pod)) && !timeline.PodFinished(pod) && o.concerns(namespace, key) && o.owns(namespace, key) == own {
				pods = append(pods, pod)
			}
		}
	}
	return pods
}

func (o suspect) ownPods() []*corev1.Pod { return o.pods(true) }

func (o suspect) ownPod() (causes []Cause) {
	for _, pod := range o.ownPods() {
		if cause, ok := o.failingPod(pod, OperatorPodFailing, "operator "+o.Name); ok {
			causes = append(causes, cause)
		}
	}
	return causes
}

func (o suspect) operands() (causes []Cause) {
	for _, pod := range o.pods(false) {
		related, certain := o.waitsFor(pod)
		if !related {
			continue
		}
		if cause, ok := o.failingPod(pod, OperandFailing, "an operand of "+o.Name); ok {
			if !certain {
				cause.Confidence = Likely
			}
			causes = append(causes, cause)
		}
	}
	return causes
}

// reactionTime is the longest that an operator takes to complain about a failing pod.
const reactionTime = 30 * time.Minute

// waitsFor says whether a pod has anything to do with the operator's state. Its
// namespace alone is not enough: there may be a pod that has been failing for weeks.
func (o suspect) waitsFor(pod *corev1.Pod) (related, certain bool) {
	key := timeline.WorkloadOf(pod)
	_, workload, _ := strings.Cut(key, "/")
	if mentions(o.said(), pod.Name) || (workload != "" && mentions(o.said(), workload)) {
		return true, true
	}
	since := o.unreadySince(pod)
	if len(o.complaints) > 0 {
		complained := o.complaints[0].LastTransitionTime.Time
		return timeline.Span{From: complained.Add(-reactionTime), To: complained.Add(time.Second)}.Contains(since), false
	}
	if series := o.t.Workloads.Series(pod.Namespace, key); o.behind() && o.changed(series) {
		return true, true
	}
	return since.After(o.upgrade.Accepted), false
}

func (o suspect) failingPod(pod *corev1.Pod, code Code, role string) (Cause, bool) {
	since := o.unreadySince(pod)
	if pod.DeletionTimestamp != nil || !o.lasting(o.failingSince(pod)) {
		return Cause{}, false
	}
	if cause, ok := o.beneath(pod); ok {
		return cause, true
	}
	trouble := o.trouble(pod)
	cause := Cause{
		Code: code, Confidence: Confirmed, Subject: podRef(pod), group: pod.Namespace + "/" + timeline.WorkloadOf(pod), since: since, urgency: afterPatience,
		Summary: fmt.Sprintf("%s fails in pod %s: %s", role, podRef(pod), trouble.brief),
		Chain:   []Link{o.link(trouble.command, trouble.text, "Pod %s on %s has been unready for %s: %s.", podRef(pod), pod.Spec.NodeName, o.age(since), trouble.text)},
		Remedy: steps(trouble.command+"   (put right what it shows; the upgrade then goes on by itself)",
			o.cli("-n %s delete pod %s", pod.Namespace, pod.Name)+"   (starts it afresh; low risk, but its logs go with it)"),
	}
	cause.witness(pod)
	if !trouble.hard {
		// A pod that is only starting is slow, until nothing moves or its operator complains.
		cause.Confidence, cause.urgency = Likely, whenChecked
		return cause, o.upgrade.Stalled || len(o.complaints) > 0
	}
	return cause, true
}

// uncreatedPods explains a workload whose pods the API server refuses.
func (o suspect) uncreatedPods() (causes []Cause) {
	for _, series := range o.workloads() {
		w := series.At(o.at)
		ref := Ref{w.Kind, w.Namespace, w.Name}
		since := series.Since(o.at, func(w *timeline.Workload) bool { return !w.RolledOut() })
		failure := words.Excerpt(w.CreateFailure)
		if event := o.warning(ref, since, "FailedCreate"); failure == "" && event != nil && w.Total < w.Wanted {
			failure = describeEvent(event)
		}
		if failure == "" || !o.lasting(since) {
			continue
		}
		cause, ok := o.webhookFailing(failure)
		if !ok {
			cause = creationRefused(ref)
			if o.owns(w.Namespace, w.Key()) {
				cause.Code = OperatorPodFailing
			}
		}
		cause.since = since
		causes = append(causes, under([]Cause{cause}, o.link(o.get(ref), failure, "%s %s cannot create its pods: %s", w.Kind, ref, failure))...)
	}
	return causes
}

func creationRefused(workload Ref) Cause {
	return Cause{
		Code: OperandFailing, Confidence: Confirmed, Subject: workload, urgency: afterPatience,
		Summary: fmt.Sprintf("the pods of %s %s cannot be created", workload.Kind, workload),
		Remedy:  "remove what refuses them (a quota, an admission policy, a security constraint); creation is retried by itself",
	}
}

var failedWebhook = regexp.MustCompile(`failed calling webhook \\*"([\w.-]+)\\*"`)

// webhookFailing reads the API server's own error, the only record of a webhook call.
func (s scene) webhookFailing(message string) (Cause, bool) {
	match := failedWebhook.FindStringSubmatch(message)
	if match == nil {
		return Cause{}, false
	}
	hook := s.webhookNamed(match[1])
	cause := Cause{
		Code: WebhookFailing, Confidence: Confirmed, Subject: hook.owner, urgency: afterPatience,
		Summary: fmt.Sprintf("admission webhook %s cannot be called, so the API server refuses writes", match[1]),
		Chain:   []Link{s.link(s.showWebhook(hook), words.Excerpt(message), "The API server cannot call webhook %s of %s %s.", match[1], hook.owner.Kind, hook.owner)},
		Remedy: steps("get the webhook's own pods running again",
			"exempt the platform's namespaces, or set failurePolicy: Ignore   (risk: what it enforces is not enforced meanwhile)"),
	}
	if hook.service != nil {
		cause.Chain[0].Statement += fmt.Sprintf(" It is served by Service %s/%s.", hook.service.Namespace, hook.service.Name)
	}
	return cause, true
}
