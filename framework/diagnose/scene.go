package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// scene is the cluster at one moment of one violation.
type scene struct {
	t         *timeline.Timeline
	config    config.Config
	upgrade   *invariant.Upgrade // empty before an upgrade
	violation invariant.Violation
	at        time.Time
}

func newScene(t *timeline.Timeline, c config.Config, upgrades []*invariant.Upgrade, v invariant.Violation) scene {
	s := scene{t: t, config: c, upgrade: &invariant.Upgrade{}, violation: v, at: v.Last()}
	if i := slices.IndexFunc(upgrades, func(u *invariant.Upgrade) bool { return u.Hop == v.Hop }); i >= 0 {
		s.upgrade = upgrades[i]
	}
	return s
}

// lasting says whether something that has been so since a time can account for
// the violation, and is not a passing state that happens to be there now.
func (s scene) lasting(since time.Time) bool {
	needed := s.violation.Length() / 3
	if s.violation.Open {
		needed = min(needed, s.config.Patience.Duration)
	}
	return !since.IsZero() && s.sight().Sub(since) >= needed
}

// sight is the scene's time or, if we were blind then, when we last saw the cluster.
func (s scene) sight() time.Time {
	last := s.at
	for _, kind := range []string{"ClusterOperator", "Pod", "Node"} {
		for _, gap := range s.t.Gaps(kind, timeline.Span{From: s.at, To: s.at}) {
			last = timeline.Earliest(last, gap.From)
		}
	}
	return last
}

func (s scene) age(since time.Time) string { return words.Duration(s.at.Sub(since)) }

// began dates a condition of an object. If it was so when the recording began,
// the object's own timestamp is all there is.
func began[T any](series *timeline.Series[T], at time.Time, holds func(*T) bool, stated time.Time) time.Time {
	since := series.Since(at, holds)
	if !since.IsZero() && since.Equal(series.Changes[0].Time) {
		return timeline.Earliest(since, stated.UTC())
	}
	return since
}

// link stamps evidence with the moment at which the recording shows it.
func (s scene) link(command, evidence, format string, args ...any) Link {
	return Link{Statement: fmt.Sprintf(format, args...), Evidence: fmt.Sprintf("at %s: %s", words.Clock(s.at), evidence), Command: command}
}

// cli builds a command line for the cluster's usual client.
func (s scene) cli(format string, args ...string) string {
	selection := ""
	if s.t.Header != nil {
		selection = s.t.Header.Client.Flags()
	}
	if s.t.Plain() {
		if node, ok := strings.CutPrefix(format, "adm node-logs %s"); ok {
			return words.Command("ssh %s journalctl"+strings.TrimSuffix(node, " -u crio"), args...)
		}
		return "kubectl" + selection + " " + words.Command(strings.TrimPrefix(format, "adm "), args...)
	}
	return "oc" + selection + " " + words.Command(format, args...)
}

// get is the command that shows an object.
func (s scene) get(ref Ref) string {
	if ref.Namespace == "" {
		return s.cli("get %s %s -o yaml", strings.ToLower(ref.Kind), ref.Name)
	}
	return s.cli("-n %s get %s %s -o yaml", ref.Namespace, strings.ToLower(ref.Kind), ref.Name)
}

func describe(c configv1.ClusterOperatorStatusCondition) string {
	return describeState(string(c.Type), string(c.Status), c.Reason, c.Message)
}

func describeState(kind, status, reason, message string) string {
	text := kind + "=" + status
	if reason != "" {
		text += " (" + reason + ")"
	}
	if message != "" {
		text += ": " + message
	}
	return words.Excerpt(text)
}

// headline is the message that a person would have read on ClusterVersion.
func (s scene) headline(at time.Time) string {
	cv := s.t.Version().At(at)
	if cv == nil {
		return ""
	}
	progressing, failing := timeline.Condition(cv.Status.Conditions, configv1.OperatorProgressing), timeline.Condition(cv.Status.Conditions, "Failing")
	if failing.Message == "" || strings.Contains(progressing.Message, failing.Message) {
		return words.Excerpt(progressing.Message)
	}
	return words.Excerpt(failing.Message + "; " + progressing.Message)
}

// warning returns an object's latest Warning event with one of the reasons, of
// those seen since a time. Older events are noise.
func (s scene) warning(ref Ref, since time.Time, reasons ...string) *corev1.Event {
	var latest *corev1.Event
	for _, series := range s.t.EventsAbout(ref.Kind, ref.Namespace, ref.Name) {
		event := series.At(s.at)
		if event == nil || event.Type != corev1.EventTypeWarning || !slices.Contains(reasons, event.Reason) {
			continue
		}
		// The cluster's clock stamps events, to the second.
		if !timeline.EventTime(event).Before(since.Add(-time.Minute)) && (latest == nil || !timeline.EventTime(event).Before(timeline.EventTime(latest))) {
			latest = event
		}
	}
	return latest
}

func describeEvent(event *corev1.Event) string {
	return fmt.Sprintf("%s (%s)", words.Excerpt(event.Message), words.Count(timeline.EventCount(event), "time"))
}

// logLine returns the last recorded line of some pods' logs that matches.
func (s scene) logLine(pods []*corev1.Pod, container string, matches func(line string) bool) (found string) {
	for _, log := range s.t.Logs {
		if !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return isLogOf(log, pod, container) }) {
			continue
		}
		for line := range strings.Lines(log.Text) {
			if strings.TrimSpace(line) != "" && matches(line) {
				found = line
			}
		}
	}
	return words.Excerpt(found)
}

// isLogOf takes any of the pod's containers if none is named.
func isLogOf(log recording.Log, pod *corev1.Pod, container string) bool {
	if pod.Namespace != log.Namespace || pod.Name != log.Pod {
		return false
	}
	// kubectl cluster-info dump keeps one file for all of a pod's containers.
	onlyContainer := log.Container == "" && len(pod.Spec.Containers) == 1
	return container == "" || log.Container == container || onlyContainer
}

// podsNamed lists the pods of a namespace whose names have a prefix.
func (s scene) podsNamed(namespace, prefix string) []*corev1.Pod {
	return slices.DeleteFunc(timeline.At(s.at, s.t.Pods.In(namespace)), func(pod *corev1.Pod) bool { return !strings.HasPrefix(pod.Name, prefix) })
}

// uncollected says which of the kinds that a rule needs are not in the evidence, or is "".
func (s scene) uncollected(kinds ...string) string {
	var missing, resources []string
	how := "not collected"
	for _, kind := range kinds {
		if !s.t.HasAll(kind) {
			missing, resources = append(missing, kind+"s"), append(resources, strings.ToLower(kind)+"s")
			if s.t.Has(kind) {
				how = "not all collected"
			}
		}
	}
	if len(missing) == 0 {
		return ""
	}
	return fmt.Sprintf("%s were %s; get them with: %s", words.List(missing), how, s.cli("get %s -A -o yaml", strings.Join(resources, ",")))
}

func (s scene) unknown(subject Ref, summary, missing string, links ...Link) Cause {
	gather := s.cli("adm must-gather") + " (it only reads, but runs a pod on the cluster)"
	if s.t.Plain() {
		gather = s.cli("cluster-info dump -A --output-directory dump") + " (it only reads)"
	}
	return Cause{Code: Unknown, Confidence: Unsure, Subject: subject, Summary: summary, Chain: links, Missing: missing, Remedy: "collect more before changing anything: " + gather}
}

func steps(lines ...string) string { return strings.Join(lines, "\n") }

// mentions says whether text holds a name as a whole word.
func mentions(text, name string) bool {
	return slices.Contains(strings.FieldsFunc(strings.ReplaceAll(text+" ", ". ", " "), func(r rune) bool {
		return r != '-' && r != '.' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}), name)
}
