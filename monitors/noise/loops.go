package noise

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Loop is a crash loop of a platform container that began in a window, and goes on at its end.
type Loop struct {
	Pod       ref.Object
	Container string
	Restarts  int
	timeline.Span
}

type container struct {
	pod  ref.Object
	name string
}

// longestPause is the kubelet's longest back-off, with time for the container to fail again.
const longestPause = 10 * time.Minute

// fewestInLoop is how many restarts make a crash loop that the kubelet does not call one.
const fewestInLoop = 3

// Loops counts every exit, since a container that is killed for its liveness probe often exits with 0.
func Loops(t *timeline.Timeline, window timeline.Span) (loops []Loop) {
	var order []container
	chains := map[container][]timeline.Restart{}
	for _, r := range t.Restarts {
		if !window.Contains(r.Time) || r.Exit == nil {
			continue
		}
		// Most restarts are the one of a reboot.
		if r.Recorded() < fewestInLoop && timeline.Settled(t.Pods.Series(r.Subject.Namespace, r.Subject.Name), window.To) {
			continue
		}
		k := container{r.Subject, r.Container}
		chain := chains[k]
		if len(chain) == 0 {
			order = append(order, k)
		} else if r.Time.Sub(chain[len(chain)-1].Time) > longestPause {
			chain = nil
		}
		chains[k] = append(chain, r)
	}
	before := newEarlierLoops(t, window.From)
	for _, k := range order {
		chain := chains[k]
		loop := Loop{Pod: k.pod, Container: k.name, Span: timeline.Span{From: chain[0].Time, To: window.To, Open: true}}
		for _, r := range chain {
			loop.Restarts += r.Count
		}
		if goesOn(t, loop, chain[len(chain)-1]) && !before.include(chain[0]) {
			loops = append(loops, loop)
		}
	}
	return loops
}

func goesOn(t *timeline.Timeline, loop Loop, last timeline.Restart) bool {
	pod := t.Pods.Series(loop.Pod.Namespace, loop.Pod.Name).At(loop.To)
	if pod == nil || pod.UID != last.Pod().UID || pod.DeletionTimestamp != nil || timeline.PodFinished(pod) {
		return false
	}
	statuses := timeline.Containers(pod)
	i := slices.IndexFunc(statuses, func(c corev1.ContainerStatus) bool { return c.Name == loop.Container })
	if i < 0 {
		return false
	}
	status := statuses[i]
	sinceRestart := loop.To.Sub(last.Time)
	switch {
	case timeline.BackingOff(status):
		return true
	case loop.Restarts < fewestInLoop || sinceRestart > longestPause:
		return false
	case !status.Ready:
		return true
	}
	// It is ready for a moment after each restart, so it has to run for longer than it did before.
	return sinceRestart < 2*last.Exit.FinishedAt.Sub(last.Exit.StartedAt.Time) && sinceRestart < time.Minute
}

// earlierLoops are the crash loops at one time. Each namespace is searched once, when it is first asked about.
type earlierLoops struct {
	t           *timeline.Timeline
	at          time.Time
	byNamespace map[string][]*corev1.Pod
}

func newEarlierLoops(t *timeline.Timeline, at time.Time) earlierLoops {
	return earlierLoops{t: t, at: at, byNamespace: map[string][]*corev1.Pod{}}
}

// include says whether the container, or its namesake in an earlier pod of the workload, was in one.
func (e earlierLoops) include(r timeline.Restart) bool {
	isNamesake := func(c corev1.ContainerStatus) bool { return c.Name == r.Container && Looping(c) }
	for _, pod := range e.in(r.Subject.Namespace) {
		if !slices.ContainsFunc(timeline.Containers(pod), isNamesake) {
			continue
		}
		workload := timeline.WorkloadOf(pod)
		if pod.Name == r.Subject.Name || (workload != "" && workload == timeline.WorkloadOf(r.Pod())) {
			return true
		}
	}
	return false
}

func (e earlierLoops) in(namespace string) []*corev1.Pod {
	looping, searched := e.byNamespace[namespace]
	if searched {
		return looping
	}
	for _, series := range e.t.Pods.In(namespace) {
		if timeline.Settled(series, e.at) {
			continue
		}
		if pod := series.At(e.at); pod != nil && slices.ContainsFunc(timeline.Containers(pod), Looping) {
			looping = append(looping, pod)
		}
	}
	e.byNamespace[namespace] = looping
	return looping
}
