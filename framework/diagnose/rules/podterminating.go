package rules

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codePodStuckTerminating = Code{
	Name: "PodStuckTerminating", Family: diagnose.DrainFamily, Depth: diagnose.Explains,
	Meaning: "an evicted pod does not go away",
}

var podStuckTerminating = Rule{Explains: Kinds{podTerminating}, Gives: []Code{codePodStuckTerminating}, Look: findWhatKeepsPod}

func findWhatKeepsPod(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	since := v.Pods.Series(pod.Namespace, pod.Name).Since(v.Now, func(p *corev1.Pod) bool { return p.UID == pod.UID && p.DeletionTimestamp != nil })
	cause := &Cause{
		Code: codePodStuckTerminating, Confidence: diagnose.Confirmed, Subject: s.Subject, Since: since,
		Group: pod.Namespace + "/" + cmp.Or(timeline.WorkloadOf(pod), pod.Name),
	}
	force := advice.Try(v.CLI.DeletePod(s.Subject)+" --grace-period=0 --force", "risk: its process may still run, and lose or corrupt data")
	grace := time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second
	var keptBy string
	switch {
	case grace > v.Now.Sub(since):
		keptBy = "its grace period of " + words.Duration(grace)
		cause.Remedy = advice.Lines(advice.Do("wait for the grace period to end, and have the application exit sooner on SIGTERM"), force)
	case len(pod.Finalizers) > 0:
		keptBy = "finalizer " + words.List(pod.Finalizers)
		cause.Urgency = diagnose.AfterPatience
		cause.Remedy = advice.Lines(
			advice.Do("get the controller that owns the finalizer running, so that it cleans up and removes it"),
			advice.Try(v.CLI.Run("-n %s patch pod %s --type=merge -p %s", pod.Namespace, pod.Name, `{"metadata":{"finalizers":null}}`),
				"risk: the clean-up that the finalizer guards never happens"),
		)
	default:
		keptBy = "a kubelet that has not stopped it"
		cause.Confidence = diagnose.Likely
		cause.Missing = "why: " + v.CLI.KubeletLog(pod.Spec.NodeName)
		cause.Remedy = advice.Lines(advice.Do("look in the kubelet's log for a volume that will not unmount or a process that will not die"), force)
	}
	cause.Summary = fmt.Sprintf("pod %s is kept from terminating by %s", s.Subject, keptBy)
	cause.Chain = []Link{v.Link(v.CLI.Get(s.Subject), "metadata.deletionTimestamp is set", "Pod %s was evicted %s ago, and is still there, kept by %s.", s.Subject, v.Age(since), keptBy)}
	return diagnose.Found(Finding{Since: since, Cause: cause})
}

var terminationInLog = Rule{Explains: Kinds{terminationLogged}, Gives: []Code{codePodStuckTerminating}, Look: quoteLoggedTermination}

func quoteLoggedTermination(v View, s Symptom) []Finding {
	cause := facts.FromDrainLog(v, s.Subject, s.Detail)
	cause.Code = codePodStuckTerminating
	cause.Summary = fmt.Sprintf("pod %s was evicted but does not go away", s.Subject)
	cause.Remedy = advice.Lines(advice.Try(facts.HowToSeePod(v, s.Subject), "look for a finalizer, or a long grace period"))
	return diagnose.Because(cause)
}
