package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// absence is a time in which no live cluster-version operator held the lease.
type absence struct {
	timeline.Span
	before acknowledgement.Holder
	after  *acknowledgement.Holder
	// silent is set when the successor has work to do and, for a whole lease, has shown no sign of doing it.
	silent bool
	// logged is the line that shows it, where the Lease does not.
	logged string
}

func (s scene) absences() []absence {
	holders := s.upgrade.Acknowledgement.Holders
	var all []absence
	for i, holder := range holders {
		a := absence{Span: timeline.Span{From: holder.Renewed, To: s.t.End, Open: true}, before: holder}
		if holder.Released {
			a.From = holder.To
		}
		if i+1 < len(holders) {
			a.after, a.To, a.Open = &holders[i+1], holders[i+1].From, false
			since := timeline.Span{From: a.To, To: s.t.End}
			a.silent = !holder.Released && a.after.Open && since.Length()-timeline.Total(s.t.Gaps("ClusterVersion", since)) > holder.Duration &&
				acknowledgement.Led(s.t, a.To).IsZero()
		}
		// Renewals that we could not have seen are no evidence.
		seen := a.Length() - timeline.Total(timeline.Within(a.Span, s.t.Gaps("Lease", a.Span)))
		if holder.Released || (a.after != nil && seen > a.Length()/2) || (holder.Open && seen > holder.Duration) {
			all = append(all, a)
		}
	}
	if s.t.Snapshot() && len(all) == 0 && len(holders) == 0 {
		if a, found := s.loggedAbsence(); found {
			return []absence{a}
		}
	}
	return all
}

func (s scene) cvoLock() Ref {
	ref := Ref{Kind: "Lease", Namespace: acknowledgement.Namespace, Name: "version"}
	if lease := s.t.Leases.Series(ref.Namespace, ref.Name).At(s.at); lease != nil && timeline.InConfigMap(lease) {
		ref.Kind = "ConfigMap"
	}
	return ref
}

func (s scene) cvoPods() []*corev1.Pod {
	return s.podsNamed(acknowledgement.Namespace, "cluster-version-operator-")
}

func (s scene) leaderAbsent(a absence, accountsForIt bool) Cause {
	s.at = a.Last()
	lease := s.cvoLock()
	cause := Cause{
		Code: CVOLeaderAbsent, Confidence: Confirmed, Subject: lease, urgency: afterPatience,
		Summary: fmt.Sprintf("no live cluster-version operator held the lease for %s, so nothing acted on ClusterVersion", words.Duration(a.Length())),
		Remedy: steps("allow for it: a successor waits out a lease that was not released (its duration plus jitter), then goes on by itself",
			s.cli("-n %s logs deployment/cluster-version-operator --previous", lease.Namespace)+"   (shows why the holder went away)"),
	}
	cause.ask(acknowledgement.Namespace, s.cvoPods())
	add := func(command, evidence, format string, args ...any) {
		cause.Chain = append(cause.Chain, s.link(command, evidence, format, args...))
	}
	holder := words.Excerpt(a.before.Identity)
	switch {
	case a.logged != "":
		add(s.cli("-n %s logs deployment/cluster-version-operator", lease.Namespace), a.logged, "Its log has not shown it holding the lease since %s: %s", words.Clock(a.From), a.logged)
	case a.before.Released:
		add(s.get(lease), "holderIdentity is empty", "%s released the lease at %s.", holder, words.Clock(a.From))
	default:
		add(s.get(lease), "renewTime does not move", "%s last renewed the lease at %s, and never released it.", holder, words.Clock(a.From))
	}
	around := timeline.Span{From: a.From.Add(-a.before.Duration), To: a.To}
	for _, backend := range availability.Measure(s.t, around) {
		if len(backend.Outages) > 0 && backend.Name == recording.KubeAPI {
			add(s.cli("get --raw %s", "/readyz?verbose"), words.Excerpt(backend.Outages[0].Errors[0]), "The API was unavailable for %s from %s.", words.Duration(backend.Down), words.Clock(backend.Outages[0].From))
			break
		}
	}
	logs := s.cli("-n %s logs deployment/cluster-version-operator --previous", lease.Namespace)
	if line := s.logLine(s.cvoPods(), "", func(line string) bool { return strings.Contains(strings.ToLower(line), "failed to renew lease") }); line != "" && line != a.logged && !s.loggedAt(line).Before(a.From.Add(-time.Minute)) {
		add(logs, line, "Its log shows that it could not renew the lease: %s", line)
	}
	restarts := slices.DeleteFunc(slices.Clone(s.upgrade.Acknowledgement.Restarts), func(r acknowledgement.Restart) bool { return !around.Contains(r.Time) })
	if len(restarts) > 0 {
		r := restarts[len(restarts)-1]
		add(s.get(Ref{"Pod", lease.Namespace, r.Pod}), "lastState.terminated", "Its container, in pod %s, exited with code %d at %s and was restarted.", r.Pod, r.ExitCode, words.Clock(r.Time))
	} else if !a.before.Released {
		cause.Missing = "why the holder stopped renewing; no restart of its container is in the recording: " + logs
	}
	if a.after != nil {
		add(s.get(lease), "holderIdentity changes", "%s took the lease at %s, after a gap of %s.", words.Excerpt(a.after.Identity), words.Clock(a.To), words.Duration(a.Length()))
	}
	for _, pod := range s.cvoPods() {
		if trouble := s.trouble(pod); a.after == nil && trouble.hard {
			add(s.get(podRef(pod)), trouble.text, "Pod %s cannot take over: %s.", podRef(pod), trouble.text)
		}
	}
	if a.logged != "" {
		cause.Confidence, cause.Missing = Likely, "the Lease itself: "+s.get(lease)
		return cause
	}
	if a.silent {
		cause.Summary = fmt.Sprintf("the cluster-version operator took over an expired lease at %s, and has not written ClusterVersion's status since", words.Clock(a.To))
		cause.Remedy = steps(s.cli("-n %s logs deployment/cluster-version-operator", lease.Namespace)+"   (save it: a leader that does nothing is a bug)",
			s.cli("-n %s delete pod -l k8s-app=cluster-version-operator", lease.Namespace)+"   (its successor gets a released lease; low risk)")
	}
	if !accountsForIt || a.silent {
		cause.Confidence, cause.Missing = Likely, "why the new holder has not written ClusterVersion's status since: "+strings.TrimSuffix(logs, " --previous")
	}
	return cause
}

// controllerManager explains workloads that their controller has not looked at.
func (s scene) controllerManager() (Cause, bool) {
	lease := Ref{Kind: "Lease", Namespace: "kube-system", Name: "kube-controller-manager"}
	var ignored []string
	var since time.Time
	for _, series := range s.t.Workloads.All() {
		if first := series.Since(s.at, (*timeline.Workload).Unobserved); s.lasting(first) {
			w := series.At(s.at)
			ignored, since = append(ignored, w.Kind+" "+w.Namespace+"/"+w.Name), timeline.Earliest(since, first)
		}
	}
	cause := Cause{
		Code: ControllerManagerUnavailable, Confidence: Confirmed, Subject: lease, urgency: afterPatience, since: since,
		Summary: "kube-controller-manager is not running, so no Deployment or DaemonSet rolls",
		Missing: "why it stopped: " + s.cli("-n openshift-kube-controller-manager get pods"),
		Remedy:  "get kube-controller-manager running again, starting from its pods' logs; the waiting operators then go on by themselves, so leave them alone",
	}
	if s.t.Plain() {
		cause.group = components.ControllerManager
		cause.Missing = "why it stopped: " + s.cli("-n %s get pods", components.Namespace)
		cause.Remedy = "get kube-controller-manager running again, starting from its pod's log; workloads then roll by themselves"
	}
	if len(ignored) > 0 {
		cause.Chain = append(cause.Chain, s.link(s.cli("get deployments,daemonsets -A -o wide"), "status.observedGeneration is behind metadata.generation",
			"No controller has acted on the change to %s for %s.", words.List(ignored), s.age(since)))
	}
	renewed, expected, known := s.lastRenewal(lease)
	switch {
	case known && !renewed.IsZero():
		cause.since = expected
		cause.Chain = append(cause.Chain, s.link(s.get(lease), "renewTime does not move", "The controller manager's lease has not been renewed for %s.", s.age(renewed)))
	case !known && len(ignored) >= 2:
		cause.Confidence, cause.Missing = Likely, "the controller manager's lease: "+s.get(lease)
	default:
		return cause, false
	}
	for _, namespace := range []string{"openshift-kube-controller-manager", "kube-system"} {
		for _, pod := range s.podsNamed(namespace, "kube-controller-manager-") {
			if trouble := s.trouble(pod); trouble.hard && !strings.Contains(pod.Name, "-guard-") {
				cause.Chain = append(cause.Chain, s.link(s.get(podRef(pod)), trouble.text, "Pod %s fails: %s.", podRef(pod), trouble.text))
				cause.Missing = ""
				cause.witness(pod)
			}
		}
	}
	return cause, true
}

// lastRenewal is when an expired lease was last seen renewed, and from when a renewal could be expected. Both are zero for one that is live.
func (s scene) lastRenewal(ref Ref) (renewed, expected time.Time, known bool) {
	series := s.t.Leases.Series(ref.Namespace, ref.Name)
	lease := series.At(s.at)
	if lease == nil {
		return time.Time{}, time.Time{}, false
	}
	renewed = series.Since(s.at, func(l *coordinationv1.Lease) bool { return l.Spec.RenewTime.Equal(lease.Spec.RenewTime) })
	duration := time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second
	// An outage of the API can cost a holder its lease, and its successor then waits a whole one out.
	expected = renewed
	for _, outage := range s.apiOutages(timeline.Span{From: renewed, To: s.at}) {
		if outage.From.Before(expected.Add(duration)) {
			expected = outage.To.Add(duration)
		}
	}
	silence := timeline.Span{From: timeline.Earliest(expected, s.at), To: s.at}
	if seen := silence.Length() - timeline.Total(timeline.Within(silence, s.t.Gaps("Lease", silence))); seen <= duration || !s.lasting(expected) {
		return time.Time{}, time.Time{}, true
	}
	return renewed, expected, true
}

func (s scene) apiOutages(window timeline.Span) (spans []timeline.Span) {
	for _, backend := range availability.Measure(s.t, window) {
		for _, outage := range backend.Outages {
			if backend.Name == recording.KubeAPI {
				spans = append(spans, outage.Span)
			}
		}
	}
	return timeline.Merge(spans)
}
