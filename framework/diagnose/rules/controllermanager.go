package rules

import (
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

var codeControllerManagerUnavailable = Code{
	Name: "ControllerManagerUnavailable", Family: diagnose.OperatorFamily, Depth: diagnose.Explains,
	Meaning: "the controller manager is down, so no workload rolls",
}

var controllerManagerUnavailable = Rule{Explains: Kinds{controllersIdle}, Gives: []Code{codeControllerManagerUnavailable}, Look: findDeadControllerManager}

var controllerManagerLease = ref.Object{Kind: "Lease", Namespace: metav1.NamespaceSystem, Name: components.ControllerManager}

func findDeadControllerManager(v View, _ Symptom) []Finding {
	lease := v.Leases.Series(controllerManagerLease.Namespace, controllerManagerLease.Name)
	collected := lease.At(v.Now) != nil
	var renewed, due time.Time
	if collected {
		renewed, due = expiry(v, lease)
		if renewed.IsZero() {
			return nil
		}
	}
	ignored, since := ignoredWorkloads(v)
	// Without the lease, one workload that nobody acts on may have a reason of its own.
	if !collected && len(ignored) < 2 {
		return nil
	}
	cause := newControllerManagerCause(v)
	if len(ignored) > 0 {
		cause.Chain = append(cause.Chain, v.Link(v.CLI.Run("get deployments,daemonsets -A -o wide"), "status.observedGeneration is behind metadata.generation",
			"No controller has acted on the change to %s for %s.", words.List(ignored), v.Age(since)))
	}
	if collected {
		cause.Since = due
		cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(controllerManagerLease), "renewTime does not move", "The controller manager's lease has not been renewed for %s.", v.Age(renewed)))
	} else {
		cause.Since = since
		cause.Confidence = diagnose.Likely
		cause.Missing = "the controller manager's lease: " + v.CLI.Get(controllerManagerLease)
	}
	addFailingControllerManagers(v, cause)
	return diagnose.Found(Finding{Since: cause.Since, Cause: cause})
}

func newControllerManagerCause(v View) *Cause {
	cause := &Cause{
		Code: codeControllerManagerUnavailable, Confidence: diagnose.Confirmed, Subject: controllerManagerLease, Urgency: diagnose.AfterPatience,
		Summary: "kube-controller-manager is not running, so no Deployment or DaemonSet rolls",
		Missing: "why it stopped: " + v.CLI.Run("-n %s get pods", v.CLI.NamespaceOf(components.ControllerManager)),
		Remedy:  "get kube-controller-manager running again, starting from its pods' logs; the waiting operators then go on by themselves, so leave them alone",
	}
	if v.Plain() {
		cause.Group = components.ControllerManager // as for its static pod
		cause.Remedy = "get kube-controller-manager running again, starting from its pod's log; workloads then roll by themselves"
	}
	return cause
}

// ignoredWorkloads are those whose latest spec no controller has seen for some time.
func ignoredWorkloads(v View) (names []string, since time.Time) {
	for _, series := range v.Workloads.All() {
		first := series.Since(v.Now, (*timeline.Workload).Unobserved)
		if first.IsZero() || !v.Lasted(first) {
			continue
		}
		workload := ref.Workload(series.Namespace, series.Name)
		names = append(names, workload.Kind+" "+workload.String())
		since = timeline.Earliest(since, first)
	}
	return names, since
}

// expiry is when an expired lease was last seen renewed, and from when a renewal was due. Both are zero for one that is live.
func expiry(v View, series *timeline.Series[coordinationv1.Lease]) (renewed, due time.Time) {
	lease := series.At(v.Now)
	duration := time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second
	renewed = series.Since(v.Now, func(l *coordinationv1.Lease) bool { return l.Spec.RenewTime.Equal(lease.Spec.RenewTime) })
	// An outage of the API can cost a holder its lease, and its successor then waits a whole one out.
	due = renewed
	for _, outage := range apiOutages(v, timeline.Span{From: renewed, To: v.Now}) {
		if outage.From.Before(due.Add(duration)) {
			due = outage.To.Add(duration)
		}
	}
	silence := timeline.Span{From: timeline.Earliest(due, v.Now), To: v.Now}
	if facts.SeenPart(v, kinds.Lease, silence) <= duration {
		return time.Time{}, time.Time{}
	}
	return renewed, due
}

func apiOutages(v View, window timeline.Span) (spans []timeline.Span) {
	for _, backend := range availability.Measure(v.Timeline, window) {
		for _, outage := range backend.Outages {
			if backend.Name == recording.KubeAPI {
				spans = append(spans, outage.Span)
			}
		}
	}
	return timeline.Merge(spans)
}

func addFailingControllerManagers(v View, cause *Cause) {
	var failing []*corev1.Pod
	for _, namespace := range []string{"openshift-kube-controller-manager", metav1.NamespaceSystem} {
		for _, pod := range facts.PodsNamed(v, namespace, "kube-controller-manager-") {
			state := facts.StateOf(v, pod)
			if !state.Failed || strings.Contains(pod.Name, "-guard-") {
				continue
			}
			failing = append(failing, pod)
			cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(ref.Pod(pod)), state.Text, "Pod %s fails: %s.", ref.Pod(pod), state.Text))
			cause.Missing = ""
		}
	}
	cause.Logs = diagnose.LogsOf(failing...)
}
