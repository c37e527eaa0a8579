package timeline

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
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

	repeated map[*Series[corev1.Event]]bool
}

// Restart is a rise in a container's count of restarts.
type Restart struct {
	Time time.Time
	// Pod is as it was then, and Container one of its statuses.
	Pod       *corev1.Pod
	Container corev1.ContainerStatus
	Count     int
}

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
	for _, c := range Containers(pod) {
		if more := c.RestartCount - before[c.Name]; more > 0 {
			t.Restarts = append(t.Restarts, Restart{t.End, pod, c, int(more)})
		}
	}
}

func (t *Timeline) noteRepeats(series *Series[corev1.Event]) {
	event := series.Changes[len(series.Changes)-1].Object
	about := event.InvolvedObject.Namespace
	ofUsers := about != "" && !Platform(about)
	if EventCount(event) < 2 || t.repeated[series] || ofUsers {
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
