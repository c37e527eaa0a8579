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

// longestPause is the kubelet's longest back-off, with time for the container to fail again.
const longestPause = 10 * time.Minute

// Loops counts every exit, since a container that is killed for its liveness probe often exits with 0.
func Loops(t *timeline.Timeline, window timeline.Span) (loops []Loop) {
	type key struct {
		pod       ref.Object
		container string
	}
	var order []key
	chains := map[key][]timeline.Restart{}
	for _, r := range t.Restarts {
		if !window.Contains(r.Time) || r.Container.LastTerminationState.Terminated == nil {
			continue
		}
		k := key{ref.Pod(r.Pod), r.Container.Name}
		chain := chains[k]
		if len(chain) == 0 {
			order = append(order, k)
		} else if r.Time.Sub(chain[len(chain)-1].Time) > longestPause {
			chain = nil
		}
		chains[k] = append(chain, r)
	}
	for _, k := range order {
		chain := chains[k]
		loop := Loop{Pod: k.pod, Container: k.container, Span: timeline.Span{From: chain[0].Time, To: window.To, Open: true}}
		for _, r := range chain {
			loop.Restarts += r.Count
		}
		if goesOn(t, loop, chain[len(chain)-1]) && !crashLooped(t, chain[0], window.From) {
			loops = append(loops, loop)
		}
	}
	return loops
}

func goesOn(t *timeline.Timeline, loop Loop, last timeline.Restart) bool {
	pod := t.Pods.Series(loop.Pod.Namespace, loop.Pod.Name).At(loop.To)
	if pod == nil || pod.UID != last.Pod.UID || pod.DeletionTimestamp != nil || timeline.PodFinished(pod) {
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
	case status.State.Waiting != nil && status.State.Waiting.Reason == "CrashLoopBackOff":
		return true
	case loop.Restarts < 3 || sinceRestart > longestPause:
		return false
	case !status.Ready:
		return true
	}
	// It is ready for a moment after each restart, so it has to run for longer than it did before.
	exit := last.Container.LastTerminationState.Terminated
	return sinceRestart < 2*exit.FinishedAt.Sub(exit.StartedAt.Time) && sinceRestart < time.Minute
}
