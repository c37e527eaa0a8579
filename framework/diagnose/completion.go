package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// completion explains an accepted upgrade that does not finish.
func (s scene) completion() []Cause {
	u := s.upgrade
	if over := u.Window.To.Sub(u.Accepted) >= s.config.Budgets.Completion.Fail.Duration; over && !u.Stalled && !u.Joined() && s.violation.From.Equal(u.Accepted) {
		return s.duration()
	}
	causes := s.cvoBlocked()
	if len(causes) == 0 && u.Completed.IsZero() {
		for _, name := range s.awaited() {
			causes = append(causes, s.operator(name)...)
		}
	}
	for _, pool := range u.Pools {
		if pool.Work.Open && !pool.Paused {
			causes = append(causes, s.pool(pool.Name)...)
		}
	}
	if len(causes) > 0 {
		return causes
	}
	if cause, ok := s.controllerManager(); ok {
		return []Cause{cause}
	}
	cause := s.unknown(versionRef(), "the upgrade does not finish, and no operator or pool is seen to hold it up",
		"the cluster-version operator's log: "+s.cli("-n %s logs deployment/cluster-version-operator", acknowledgement.Namespace),
		s.link(s.get(versionRef()), s.headline(s.at), "Nothing has progressed for %s.", s.age(u.Quiet.From)))
	cause.ask(acknowledgement.Namespace, s.cvoPods())
	return []Cause{cause}
}

// awaited are the operators that hold the upgrade up. ClusterVersion's message
// lags, so one that it names counts only if it really is behind or unhealthy.
func (s scene) awaited() []string {
	var named []string
	if cv := s.t.Version().At(s.at); cv != nil {
		named = operators.WaitedOn(s.t, cv)
		if workload := workloadInMessage.FindStringSubmatch(timeline.Condition(cv.Status.Conditions, "Failing").Message); workload != nil {
			named = append(named, operators.OwnerOf(workload[1], workload[2]))
		}
	}
	var awaited []string
	for _, o := range s.upgrade.Operators {
		co := s.t.Operators.Series("", o.Name).At(s.at)
		if co != nil && (o.Work.Open || (slices.Contains(named, o.Name) && (!o.Done || len(operators.Complaints(co)) > 0))) {
			awaited = append(awaited, o.Name)
		}
	}
	return awaited
}

var workloadInMessage = regexp.MustCompile(`deployment "?([\w-]+)/([\w.-]+)`)

// cvoBlocked explains a cluster-version operator that cannot apply the release at all.
func (s scene) cvoBlocked() []Cause {
	series := s.t.Version()
	cv := series.At(s.at)
	if cv == nil || len(cv.Status.History) == 0 || cv.Status.History[0].State == configv1.CompletedUpdate {
		return nil
	}
	for _, a := range s.absences() {
		if (a.Contains(s.at) || (a.silent && s.at.After(a.To))) && s.lasting(a.From) {
			if cause, ok := s.controllerManager(); ok && len(s.cvoPods()) == 0 {
				return []Cause{cause}
			}
			return []Cause{s.leaderAbsent(a, true)}
		}
	}
	failing := timeline.Condition(cv.Status.Conditions, "Failing")
	since := series.Since(s.at, func(cv *configv1.ClusterVersion) bool {
		c := timeline.Condition(cv.Status.Conditions, "Failing")
		return c.Status == configv1.ConditionTrue && c.Reason == failing.Reason
	})
	// Failing=True flashes for milliseconds in healthy upgrades.
	if !s.lasting(since) {
		return nil
	}
	// Before 4.10 the history names the target even while the release is refused.
	if refusal, ok := acknowledgement.Refusing(cv); ok && refusal.Type == failing.Type {
		return []Cause{s.refusal(acknowledgement.Refusal{Span: timeline.Span{From: since, To: s.at, Open: true}, Condition: refusal})}
	}
	if !strings.HasPrefix(failing.Reason, "UpdatePayload") && (failing.Reason != "MultipleErrors" || !manifestInMessage.MatchString(failing.Message)) {
		return nil
	}
	link := s.link(s.get(versionRef()), describe(failing), "For %s the cluster-version operator has been unable to apply a manifest: %s", s.age(since), describe(failing))
	if cause, ok := s.webhookFailing(failing.Message + s.logLine(s.cvoPods(), "", failedWebhook.MatchString)); ok {
		cause.since = since
		return under([]Cause{cause}, link)
	}
	cause := Cause{
		Code: ManifestRejected, Confidence: Confirmed, Subject: versionRef(), Chain: []Link{link}, since: since, urgency: afterPatience,
		Summary: "the API server rejects a manifest of the release",
		Missing: "the API server's own words: " + s.cli("-n %s logs deployment/cluster-version-operator", acknowledgement.Namespace),
		Remedy:  "find the rejection in that log, and remove what causes it (an admission policy, a hand edit of the object); it is retried by itself",
	}
	if failing.Reason == "UpdatePayloadClusterDown" || failing.Reason == "UpdatePayloadFailed" {
		cause.Confidence = Likely // it may not have reached the API server
	}
	if m := manifestInMessage.FindStringSubmatch(failing.Message); m != nil {
		cause.Subject = Ref{Kind: m[1], Namespace: m[2], Name: m[3]}
		cause.Summary = fmt.Sprintf("the release's %s %s cannot be applied (%s)", m[1], cause.Subject, failing.Reason)
	}
	cause.ask(acknowledgement.Namespace, s.cvoPods())
	return []Cause{cause}
}

var manifestInMessage = regexp.MustCompile(`Could not update (\w+) "(?:([\w.-]+)/)?([\w.:-]+)"`)

// duration finds who used the time: the operator that took the largest share of
// its own budget. Whoever was at work when the time ran out is a victim.
func (s scene) duration() []Cause {
	u := s.upgrade
	share := func(o invariant.Operator) float64 {
		return float64(o.Work.Length()) / float64(s.config.Budgets.ForOperator(o.Name).Fail.Duration)
	}
	if u.Estimated {
		return s.lateInSnapshot()
	}
	if u.Stalled {
		s.violation.Span = u.Quiet
		return s.completion()
	}
	if unrecorded := u.Window.From.Sub(u.Accepted); unrecorded > s.violation.Length()/2 {
		return []Cause{s.unknown(versionRef(), "the upgrade used most of its time before the recording began",
			"a recording from the request on: start `upgradecheck watch` before the next upgrade",
			s.link(s.get(versionRef()), "history[0].startedTime", "It was accepted %s before the recording began.", words.Duration(unrecorded)))}
	}
	var working []timeline.Span
	for _, o := range u.Operators {
		if o.Started() {
			working = append(working, o.Work)
		}
	}
	if timeline.Total(working) < s.violation.Length()/2 {
		if causes := s.cvoBlocked(); len(causes) > 0 {
			return causes
		}
		return []Cause{s.unknown(versionRef(), "the upgrade was slow, but no operator was at work for most of that time",
			"the cluster-version operator's log: "+s.cli("-n %s logs deployment/cluster-version-operator", acknowledgement.Namespace), s.timeTable(nil))}
	}
	slowest := slices.MaxFunc(u.Operators, func(a, b invariant.Operator) int { return cmp.Compare(share(a), share(b)) })
	inner := s
	inner.violation = invariant.Violation{Topic: invariant.OperatorWork, Name: slowest.Name, Span: slowest.Work, Hop: u.Hop}
	causes := explain(inner)

	budget := s.config.Budgets.Completion
	deadline := u.Accepted.Add(budget.Fail.Duration)
	if deadline.After(s.violation.To) {
		deadline = u.Accepted.Add(budget.Warn.Duration)
	}
	for i := range causes {
		for _, o := range u.Operators {
			if o.Name != slowest.Name && o.Work.Contains(deadline) && o.Work.From.After(slowest.Work.From) && s.prompt(o) {
				causes[i].Victims = union(causes[i].Victims, operatorRef(o.Name))
			}
		}
	}
	return causes
}

// lateInSnapshot can only say what holds the upgrade up now.
func (s scene) lateInSnapshot() []Cause {
	causes := s.completion()
	if telling := slices.DeleteFunc(slices.Clone(causes), func(c Cause) bool { return c.Code == Unknown || c.Code == OperatorSlow }); len(telling) > 0 {
		return telling
	}
	if s.upgrade.Stalled || slices.ContainsFunc(s.upgrade.Operators, func(o invariant.Operator) bool { return o.Work.Open && !s.prompt(o) }) {
		return causes
	}
	cause := s.unknown(versionRef(), "the upgrade is late, and a snapshot does not show where the time went",
		"a recording: start `upgradecheck watch` before the next upgrade",
		s.link(s.get(versionRef()), "history[0].startedTime", "It has run for %s, and nothing is seen to block it now.", s.age(s.upgrade.Accepted)))
	cause.ask(acknowledgement.Namespace, s.cvoPods())
	return []Cause{cause}
}

// prompt says whether an operator kept within its own budget.
func (s scene) prompt(o invariant.Operator) bool {
	return o.Work.Length() < s.config.Budgets.ForOperator(o.Name).Warn.Duration
}

const tableRows = 5

// timeTable shows the operators that worked longest, and any others that are named.
func (s scene) timeTable(also []Ref) Link {
	rows := slices.DeleteFunc(slices.Clone(s.upgrade.Operators), func(o invariant.Operator) bool { return !o.Started() })
	slices.SortStableFunc(rows, func(a, b invariant.Operator) int { return cmp.Compare(b.Work.Length(), a.Work.Length()) })
	table := fmt.Sprintf("Where the time went:\n%-30s %8s %8s", "operator", "queued", "working")
	for i, o := range rows {
		if i < tableRows || slices.Contains(also, operatorRef(o.Name)) {
			table += fmt.Sprintf("\n%-30s %8s %8s", o.Name, words.Duration(o.Queued.Length()), words.Duration(o.Work.Length()))
		}
	}
	return Link{Statement: table, Evidence: "each ClusterOperator's changes of Progressing and version", Command: s.cli("get clusteroperators")}
}
