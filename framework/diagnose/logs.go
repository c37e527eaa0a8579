package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Logs names the logs that a cause asks for. No other log is read.
type Logs struct {
	Pods []types.NamespacedName
	// Namespaces are those whose logs are wanted even where their pods were not collected.
	Namespaces []string
}

// LogsOf asks for those of some pods.
func LogsOf(pods ...*corev1.Pod) (logs Logs) {
	for _, pod := range pods {
		logs.Pods = append(logs.Pods, types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name})
	}
	return logs
}

// LogsIn also asks for any log of a namespace whose pod was not collected.
func LogsIn(namespace string, pods []*corev1.Pod) Logs {
	logs := LogsOf(pods...)
	logs.Namespaces = []string{namespace}
	return logs
}

// Include says whether a log is one of them.
func (l Logs) Include(t *timeline.Timeline, log recording.Log) bool {
	if slices.Contains(l.Pods, types.NamespacedName{Namespace: log.Namespace, Name: log.Pod}) {
		return true
	}
	return slices.ContainsFunc(l.Namespaces, func(namespace string) bool { return MayBeFrom(t, log, namespace) })
}

// MayBeFrom says whether a log may be that of a namespace's pod which was not collected. A loose file may be anyone's.
func MayBeFrom(t *timeline.Timeline, log recording.Log, namespace string) bool {
	if log.Namespace == "" {
		return true
	}
	return log.Namespace == namespace && len(t.Pods.Series(namespace, log.Pod).Changes) == 0
}

func (l Logs) with(more Logs) Logs {
	return Logs{Pods: slices.Concat(l.Pods, more.Pods), Namespaces: slices.Concat(l.Namespaces, more.Namespaces)}
}
