package timeline

import (
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
)

// Signs are the signs of trouble that are picked out as entries arrive, so that nobody need search all pods and events for them.
type Signs struct {
	// Restarts are those of platform containers.
	Restarts []Restart
	// Repeated are the events about the platform that have happened more than once.
	Repeated []*Series[corev1.Event]
	// Alerts has the times in which each one fired.
	Alerts map[recording.Alert][]Span
	// AlertQuery is the latest, or nil.
	AlertQuery *recording.Alerts

	repeated      map[*Series[corev1.Event]]bool
	restartCounts map[container]*int
}

type container struct {
	pod  *Series[corev1.Pod]
	name string
}

// Restart is a rise in a container's count of restarts.
type Restart struct {
	Time      time.Time
	Subject   ref.Object
	Container string
	// Exit is nil if the kubelet does not say how the container ended.
	Exit *corev1.ContainerStateTerminated
	// Count is the rise, and Total what it rose to.
	Count, Total int

	pod Change[corev1.Pod]
	// recorded is shared by the restarts of one container.
	recorded *int
}

// Recorded is how often the container has restarted in the whole recording.
func (r Restart) Recorded() int { return *r.recorded }

// Pod is as it was then.
func (r Restart) Pod() *corev1.Pod { return r.pod.object() }

// Platform tells the cluster's own namespaces from its users'.
func Platform(namespace string) bool {
	return namespace == "kube-system" || namespace == "openshift" || strings.HasPrefix(namespace, "openshift-")
}

func (t *Timeline) noteRestarts(series *Series[corev1.Pod]) {
	if !Platform(series.Namespace) {
		return
	}
	n := len(series.Changes)
	pod := series.Changes[n-1].Object
	before := map[string]int32{}
	if n > 1 && !series.Changes[n-2].Deleted && series.Changes[n-2].object().UID == pod.UID {
		for _, c := range Containers(series.Changes[n-2].object()) {
			before[c.Name] = c.RestartCount
		}
	} else if !t.HasAll(kinds.Pod) {
		return // the opening list shows restarts of any age
	}
	then := series.Changes[n-1]
	for _, c := range Containers(pod) {
		more := c.RestartCount - before[c.Name]
		if more <= 0 {
			continue
		}
		// A reboot restarts every daemon, so there are many.
		then.pack()
		key := container{series, c.Name}
		t.restartCounts[key] = cmp.Or(t.restartCounts[key], new(int))
		*t.restartCounts[key] += int(more)
		t.Restarts = append(t.Restarts, Restart{
			Time: t.End, Subject: ref.Pod(pod), Container: c.Name, Exit: c.LastTerminationState.Terminated, Count: int(more), Total: int(c.RestartCount),
			pod: then, recorded: t.restartCounts[key],
		})
	}
}

func aboutUsers(event *corev1.Event) bool {
	about := event.InvolvedObject.Namespace
	return about != "" && !Platform(about)
}

func (t *Timeline) noteRepeats(series *Series[corev1.Event]) {
	event := series.Changes[len(series.Changes)-1].Object
	if EventCount(event) < 2 || t.repeated[series] || aboutUsers(event) {
		return
	}
	if t.repeated == nil {
		t.repeated = map[*Series[corev1.Event]]bool{}
	}
	t.repeated[series] = true
	t.Repeated = append(t.Repeated, series)
}

func (t *Timeline) addAlerts(query *recording.Alerts) {
	t.AlertQuery = query
	if t.Alerts == nil {
		t.Alerts = map[recording.Alert][]Span{}
	}
	for _, firing := range query.Firing {
		t.Alerts[firing.Alert] = Merge(append(t.Alerts[firing.Alert], Span{From: firing.From, To: firing.To}))
	}
}
