// Package facts reads out of a view what several rules need to know. A fact names no cause, and asks no question.
package facts

import (
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// View is the walker's.
type View = diagnose.View

// Began dates a condition of an object. If it was so when the recording began, the object's own timestamp is all there is.
func Began[T any](series *timeline.Series[T], at time.Time, holds func(*T) bool, stated time.Time) time.Time {
	since := series.Since(at, holds)
	if !since.IsZero() && since.Equal(series.Changes[0].Time) {
		return timeline.Earliest(since, stated.UTC())
	}
	return since
}

// Node is nil for one that is not in the evidence at the view's time.
func Node(v View, name string) *corev1.Node { return v.Nodes.Series("", name).At(v.Now) }

// Pool is nil for one that is not in the evidence at the view's time.
func Pool(v View, name string) *mcfgv1.MachineConfigPool { return v.Pools.Series("", name).At(v.Now) }

// Describe words a condition of ClusterVersion or of an operator.
func Describe(c configv1.ClusterOperatorStatusCondition) string {
	return DescribeState(string(c.Type), string(c.Status), c.Reason, c.Message)
}

// DescribeState words any condition.
func DescribeState(conditionType, status, reason, message string) string {
	text := conditionType + "=" + status
	if reason != "" {
		text += " (" + reason + ")"
	}
	if message != "" {
		text += ": " + message
	}
	return words.Excerpt(text)
}

// Warning returns an object's latest Warning event with one of the reasons, of those seen since a time. Older events are noise.
func Warning(v View, object ref.Object, since time.Time, reasons ...string) (latest *corev1.Event) {
	// The cluster's clock stamps events, to the second.
	notBefore := since.Add(-time.Minute)
	for _, event := range timeline.At(v.Now, v.EventsAbout(object.Kind, object.Namespace, object.Name)) {
		wanted := event.Type == corev1.EventTypeWarning && slices.Contains(reasons, event.Reason)
		if wanted && !kinds.EventTime(event).Before(notBefore) {
			latest = event
			notBefore = kinds.EventTime(event)
		}
	}
	return latest
}

// DescribeEvent gives its message and its count.
func DescribeEvent(event *corev1.Event) string {
	return fmt.Sprintf("%s (%s)", words.Excerpt(event.Message), words.Count(timeline.EventCount(event), "time"))
}

// Uncollected says which of the kinds that a rule needs are not in the evidence, and how to get them. It is "" if all are.
func Uncollected(v View, needed ...*kinds.Kind) string {
	var missing, resources []string
	how := "not collected"
	for _, kind := range needed {
		if v.HasAll(kind) {
			continue
		}
		missing = append(missing, kind.Kind+"s")
		resources = append(resources, kind.Resource)
		if v.Has(kind) {
			how = "not all collected"
		}
	}
	if len(missing) == 0 {
		return ""
	}
	return fmt.Sprintf("%s were %s; get them with: %s", words.List(missing), how, v.CLI.Run("get %s -A -o yaml", strings.Join(resources, ",")))
}

// LogLine returns the last recorded line of some pods' logs that matches. With no container named, any will do.
func LogLine(v View, pods []*corev1.Pod, container string, matches func(line string) bool) string {
	return words.Excerpt(wholeLogLine(v, pods, container, matches))
}

func wholeLogLine(v View, pods []*corev1.Pod, container string, matches func(line string) bool) (found string) {
	for _, log := range v.Logs {
		if !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return isLogOf(log, pod, container) }) {
			continue
		}
		for line := range strings.Lines(log.Text) {
			if strings.TrimSpace(line) != "" && matches(line) {
				found = line
			}
		}
	}
	return found
}

func isLogOf(log recording.Log, pod *corev1.Pod, container string) bool {
	if pod.Namespace != log.Namespace || pod.Name != log.Pod {
		return false
	}
	// kubectl cluster-info dump keeps one file for all of a pod's containers.
	onlyContainer := log.Container == "" && len(pod.Spec.Containers) == 1
	return container == "" || log.Container == container || onlyContainer
}

// Skews are those at the end of the recording.
func Skews(v View) []components.Skew {
	return diagnose.Cached(v, "skews", func() []components.Skew { return components.Skews(components.Instances(v.Timeline)) })
}
