package diagnose

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// WatchLag is how long the watches of different kinds may take to catch up with each other.
const WatchLag = 2 * time.Second

// Established returns the causes that hold at the end of a timeline: those of
// the checks that warn or fail now, and those with evidence so hard that there
// is no need to wait for a budget to run out.
func (w *Walker) Established(u *measure.Upgrade, results []check.Result) (causes []Cause) {
	d := w.newDiagnosis([]*measure.Upgrade{u})
	d.addResults(ongoing(results))
	for _, wait := range waits(u) {
		v := d.view(wait)
		for _, cause := range d.explain(wait) {
			age := v.lastSeen().Sub(timeline.Latest(cause.Since, wait.From))
			if cause.Urgency.isDue(age, v.Patience()) {
				d.add(cause)
			}
		}
	}
	for _, e := range d.entries {
		mayDeepen := (e.Code.Provisional && e.Urgency == WhenChecked) || e.Urgency == NotYet
		// Every drain takes some single replica down, which is no news.
		routine := e.Code.Family == WorkloadFamily && !e.failed
		if !e.Healed && !mayDeepen && !routine {
			causes = append(causes, e.cause())
		}
	}
	return causes
}

func (u Urgency) isDue(age, patience time.Duration) bool {
	switch u {
	case AtOnce:
		return age >= min(WatchLag, patience)
	case AfterPatience:
		return age >= patience
	}
	return false
}

// ongoing keeps the symptoms that have not ended.
func ongoing(results []check.Result) (kept []check.Result) {
	for _, result := range results {
		open := check.Result{Outcome: result.Outcome}
		for _, s := range result.Symptoms {
			if s.Open {
				open.Symptoms = append(open.Symptoms, s)
			}
		}
		kept = append(kept, open)
	}
	return kept
}

// waits are all that the upgrade is waiting for, whether or not that is late yet.
func waits(u *measure.Upgrade) (open []symptom.Symptom) {
	for _, wait := range slices.Concat(failingPods(u), awaitedSteps(u)) {
		// While a fault explains a wait, what is seen of it is our own doing.
		for _, excused := range u.Delay(wait).Spans {
			wait.From = timeline.Latest(wait.From, excused.To)
			wait.Open = wait.Open && excused.To.Before(wait.To)
		}
		wait.Hop = u.Index
		if wait.Open {
			open = append(open, wait)
		}
	}
	return open
}

func awaitedSteps(u *measure.Upgrade) []symptom.Symptom {
	if u.None || !u.Finished.IsZero() {
		return nil
	}
	steps := []symptom.Symptom{u.Unaccepted()}
	if !u.Accepted.IsZero() && !u.Commanded {
		steps = append(steps, measure.Unfinished(u.Quiet))
	}
	for _, operator := range u.Operators {
		steps = append(steps, symptom.OperatorBehind.Of(ref.Operator(operator.Name)).During(operator.Work))
	}
	for _, pool := range u.Pools {
		steps = append(steps, symptom.PoolBehind.Of(ref.Pool(pool.Name)).During(pool.Work))
	}
	for _, node := range u.Nodes {
		for _, span := range node.Drains {
			if span.Open {
				steps = append(steps, symptom.DrainSlow.Of(ref.Node(node.Name)).During(span))
			}
		}
	}
	return steps
}

// announceAfter is how long a pod of kube-system has to have failed for a live run to name it before any check does.
const announceAfter = time.Minute

// failingPods are the static pods and add-ons that keep failing now, unless an outage of the API may be why.
func failingPods(u *measure.Upgrade) (symptoms []symptom.Symptom) {
	t := u.Timeline
	if u.APIAway() || u.AfterReplacement(t.End) {
		return nil
	}
	failing := func(pod *corev1.Pod) bool { return pod != nil && components.Failing(pod, t.End) }
	for _, trouble := range u.Troubles {
		last := trouble.Last()
		switch {
		case trouble.Older || !last.Open || last.Length() < announceAfter:
		case trouble.Kind == components.StaticPod && failing(t.Pods.Series(components.Namespace, trouble.Name).At(t.End)):
			symptoms = append(symptoms, symptom.StaticPodUnready.Of(ref.PodNamed(components.Namespace, trouble.Name)).During(trouble.Ongoing()))
		case trouble.Kind == components.AddOn && slices.ContainsFunc(components.AwaitedPods(t, trouble.Name, t.End), failing):
			symptoms = append(symptoms, symptom.AddOnUnready.Of(ref.Workload(components.Namespace, trouble.Name)).During(trouble.Ongoing()))
		}
	}
	return symptoms
}
