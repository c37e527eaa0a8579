package components

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

const (
	// flicker is how long a starting API server may answer between two failures.
	flicker = 3 * time.Second
	// ReportLag is how long after the API is back a kubelet may take to tell what happened meanwhile. It was measured at 3 to 10 s.
	ReportLag = time.Minute
	// usualLag replaces it for a recording that has ended, since nothing more will come.
	usualLag = 15 * time.Second
	// longestLag is how long a live run waits for the evidence, which the next outage may hold back.
	longestLag = 2 * time.Minute
	// kubeletLead is how long after a new kubelet has reported it may still restart the static pods.
	kubeletLead = 30 * time.Second
)

// Interruption is a time in which kube-api did not serve. It takes in the 403s with which a starting server answers.
type Interruption struct {
	timeline.Span
	// OnlyServer is set when the cluster had one API server.
	OnlyServer bool
	// Replaced names the components whose replacement accounts for it: Etcd, APIServer, or the Kubelet that runs both.
	Replaced []string
	// Undecided is set while the evidence of a replacement may yet come. Nothing announces one before or during its outage.
	Undecided bool
}

// Interruptions finds them all, in order, and what the only API server was away for.
func Interruptions(t *timeline.Timeline) []Interruption {
	all := fromProbes(t)
	if len(all) == 0 {
		return nil
	}
	for _, r := range replacements(t) {
		if i := r.during(all); i >= 0 && !slices.Contains(all[i].Replaced, r.component) {
			all[i].Replaced = append(all[i].Replaced, r.component)
		}
	}
	lag := longestLag
	if t.Ended != "" {
		lag = usualLag
	}
	for i := range all {
		interruption := &all[i]
		interruption.OnlyServer = onlyServer(t, interruption.From)
		if !interruption.OnlyServer || interruption.Open {
			interruption.Replaced = nil
		}
		if slices.Contains(interruption.Replaced, Kubelet) && !newImage(t, interruption.Span) {
			interruption.Replaced = []string{Kubelet}
		}
		recent := interruption.Open || t.End.Sub(interruption.To) < lag
		interruption.Undecided = interruption.OnlyServer && len(interruption.Replaced) == 0 && recent
	}
	return all
}

// Excused says whether it is put down to a replacement, or may yet be.
func (i Interruption) Excused() bool { return len(i.Replaced) > 0 || i.Undecided }

// Flickers says whether it ended so shortly before a time that it may yet go on.
func (i Interruption) Flickers(now time.Time) bool { return now.Sub(i.To) < usualLag }

// Reason words what was replaced.
func (i Interruption) Reason() string {
	switch {
	case slices.Equal(i.Replaced, []string{Kubelet}):
		return "a new kubelet restarted the control plane"
	case slices.Equal(i.Replaced, []string{Etcd}):
		return "etcd was replaced"
	case slices.Equal(i.Replaced, []string{APIServer}):
		return "kube-apiserver was replaced"
	}
	return "the control plane was replaced"
}

func fromProbes(t *timeline.Timeline) (all []Interruption) {
	var failed, unserved []timeline.Span
	for backend, runs := range t.Probes {
		if backend.Name != recording.KubeAPI {
			continue
		}
		for i, run := range runs {
			span := timeline.Span{From: run.From, To: run.To, Open: i == len(runs)-1}
			if run.Result != recording.ProbeUp {
				unserved = append(unserved, span)
			}
			if run.Result == recording.ProbeDown {
				failed = append(failed, span)
			}
		}
	}
	for _, span := range joinClose(unserved) {
		if len(timeline.Within(span, failed)) > 0 {
			all = append(all, Interruption{Span: span})
		}
	}
	return all
}

// joinClose is Merge for spans that lie no more than a flicker apart.
func joinClose(spans []timeline.Span) (joined []timeline.Span) {
	slices.SortFunc(spans, func(a, b timeline.Span) int { return a.From.Compare(b.From) })
	for _, span := range spans {
		last := len(joined) - 1
		if last < 0 || span.From.Sub(joined[last].To) > flicker {
			joined = append(joined, span)
			continue
		}
		joined[last].To = timeline.Latest(joined[last].To, span.To)
		joined[last].Open = joined[last].Open || span.Open
	}
	return joined
}

// onlyServer counts the API servers' pods or, where they have none, as on k3s, the control-plane nodes.
func onlyServer(t *timeline.Timeline, at time.Time) bool {
	if servers := Pods(t, APIServer, at); len(servers) > 0 {
		return len(servers) == 1
	}
	nodes := 0
	for _, node := range timeline.At(at, t.Nodes.In("")) {
		if timeline.ControlPlane(node) {
			nodes++
		}
	}
	return nodes == 1
}

// newImage says whether etcd or the API server came out of an interruption on another version.
func newImage(t *timeline.Timeline, span timeline.Span) bool {
	later := timeline.Earliest(span.To.Add(usualLag), t.End)
	for _, name := range []string{Etcd, APIServer} {
		before := Pods(t, name, span.From)
		after := Pods(t, name, later)
		if len(before) == 1 && len(after) == 1 && VersionOf(before[0]) != VersionOf(after[0]) {
			return true
		}
	}
	return false
}

// replacement is the evidence that a component was replaced.
type replacement struct {
	component string
	// seen is when the API first told of it, and started when the new container began, if that is known.
	seen, started time.Time
}

// during finds the interruption that a replacement made, or is -1.
func (r replacement) during(all []Interruption) int {
	for i, interruption := range all {
		// A container's start is stamped to the second, and by its node's clock.
		around := timeline.Span{From: interruption.From.Add(-flicker), To: interruption.To.Add(flicker)}
		if around.Contains(r.started) {
			return i
		}
	}
	for i, interruption := range all {
		before := timeline.Span{From: interruption.From.Add(-kubeletLead), To: interruption.From}
		if r.component == Kubelet && before.Contains(r.seen) {
			return i
		}
	}
	for i, interruption := range slices.Backward(all) {
		if interruption.From.Before(r.seen) && r.seen.Sub(interruption.To) < ReportLag {
			return i
		}
	}
	return -1
}

func replacements(t *timeline.Timeline) (all []replacement) {
	for _, name := range []string{Etcd, APIServer} {
		for _, series := range t.StaticPods {
			if first := series.AtOrFirst(time.Time{}); first != nil && Of(first) == name {
				all = append(all, podReplacements(series, name)...)
			}
		}
	}
	for _, series := range t.Nodes.In("") {
		for i := 1; i < len(series.Changes); i++ {
			before := series.Changes[i-1].Object
			after := series.Changes[i].Object
			if timeline.ControlPlane(after) && kubeletVersion(before) != kubeletVersion(after) {
				all = append(all, replacement{component: Kubelet, seen: series.Changes[i].Time})
			}
		}
	}
	return all
}

// podReplacements has one for each mirror pod that was deleted, and for each clean restart of etcd. A container that crashes is neither.
func podReplacements(series *timeline.Series[corev1.Pod], component string) (all []replacement) {
	var current *corev1.Pod
	for _, change := range series.Changes {
		pod := series.At(change.Time)
		inService := pod != nil && pod.DeletionTimestamp == nil
		if current != nil && (!inService || pod.UID != current.UID) {
			all = append(all, replacement{component: component, seen: change.Time})
		}
		if current != nil && inService && component == Etcd && restartedCleanly(current, pod) {
			all = append(all, replacement{component: component, seen: change.Time})
		}
		current = nil
		if !inService {
			continue
		}
		current = pod
		if last := len(all) - 1; last >= 0 && all[last].started.IsZero() {
			all[last].started = containerStart(pod)
		}
	}
	return all
}

// restartedCleanly finds what kubeadm does to an etcd whose manifest stays the same: it stops it, to renew its certificates.
func restartedCleanly(before, after *corev1.Pod) bool {
	if before.UID != after.UID || len(before.Status.ContainerStatuses) == 0 || len(after.Status.ContainerStatuses) == 0 {
		return false
	}
	was := before.Status.ContainerStatuses[0]
	is := after.Status.ContainerStatuses[0]
	exit := is.LastTerminationState.Terminated
	return is.RestartCount > was.RestartCount && exit != nil && exit.ExitCode == 0
}

func containerStart(pod *corev1.Pod) time.Time {
	for _, c := range pod.Status.ContainerStatuses {
		if c.State.Running != nil {
			return c.State.Running.StartedAt.Time
		}
	}
	return time.Time{}
}
