package facts

import (
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/release"
)

// CVOPods are those of the cluster-version operator.
func CVOPods(v View) []*corev1.Pod {
	return PodsNamed(v, acknowledgement.Namespace, "cluster-version-operator-")
}

// CVOLogs asks for its logs.
func CVOLogs(v View) diagnose.Logs { return diagnose.LogsIn(acknowledgement.Namespace, CVOPods(v)) }

// CVOLock is its Lease or, in an old release, its ConfigMap.
func CVOLock(v View) ref.Object {
	lock := ref.Object{Kind: "Lease", Namespace: acknowledgement.Namespace, Name: "version"}
	if lease := v.Leases.Series(lock.Namespace, lock.Name).At(v.Now); lease != nil && timeline.InConfigMap(lease) {
		lock.Kind = "ConfigMap"
	}
	return lock
}

// Applying says whether ClusterVersion is on its way to a release.
func Applying(v View) bool {
	cv := v.Version().At(v.Now)
	return cv != nil && len(cv.Status.History) > 0 && cv.Status.History[0].State != configv1.CompletedUpdate
}

// CVOFailing gives the Failing condition, and since when it has been True with that reason, but for retries. The time is zero if it is not.
func CVOFailing(v View) (configv1.ClusterOperatorStatusCondition, time.Time) {
	failure, _ := release.FailingAt(v.Timeline, v.Now)
	return failure.Condition, failure.From
}

// Refusal is the condition with which ClusterVersion refuses a request during the view's span.
func Refusal(v View) configv1.ClusterOperatorStatusCondition {
	for _, refusal := range v.Upgrade.Acknowledgement.Refusals {
		if refusal.Span == v.Span {
			return refusal.Condition
		}
	}
	condition, _ := acknowledgement.Refusing(v.Version().At(v.Now))
	return condition
}

// Vacancy is a time in which no live cluster-version operator held the lease.
type Vacancy struct {
	timeline.Span
	Before acknowledgement.Holder
	// After is nil until there is a successor.
	After *acknowledgement.Holder
	// Idle is set when the successor has work to do and, for a whole lease, has shown no sign of doing it.
	Idle bool
	// Logged is the line that shows it, where the Lease does not.
	Logged string
}

// Vacancies lists those of the hop.
func Vacancies(v View) (all []Vacancy) {
	holders := v.Upgrade.Acknowledgement.Holders
	if v.Snapshot() && len(holders) == 0 {
		return loggedVacancy(v)
	}
	for i, holder := range holders {
		vacancy := Vacancy{Span: timeline.Span{From: holder.Renewed, To: v.End, Open: true}, Before: holder}
		if holder.Released {
			vacancy.From = holder.To
		}
		if i+1 < len(holders) {
			vacancy.After = &holders[i+1]
			vacancy.To = vacancy.After.From
			vacancy.Open = false
			vacancy.Idle = !holder.Released && successorIsIdle(v, *vacancy.After, holder.Duration)
		}
		// Renewals that we could not have seen are no evidence.
		seen := SeenPart(v, kinds.Lease, vacancy.Span)
		seenToChange := vacancy.After != nil && seen > vacancy.Length()/2
		seenToExpire := holder.Open && seen > holder.Duration
		if holder.Released || seenToChange || seenToExpire {
			all = append(all, vacancy)
		}
	}
	return all
}

// SeenPart is how much of a span a kind was watched for.
func SeenPart(v View, kind *kinds.Kind, span timeline.Span) time.Duration {
	return span.Length() - timeline.Total(timeline.Within(span, v.Gaps(kind, span)))
}

func successorIsIdle(v View, successor acknowledgement.Holder, lease time.Duration) bool {
	tenure := timeline.Span{From: successor.From, To: v.End}
	seen := SeenPart(v, kinds.ClusterVersion, tenure)
	return successor.Open && seen > lease && acknowledgement.Led(v.Timeline, successor.From).IsZero()
}

// loggedVacancy finds a cluster-version operator whose log ends with the lease lost, or still another's.
func loggedVacancy(v View) []Vacancy {
	wanted := CVOLogs(v)
	var vacancy Vacancy
	for _, log := range v.Logs {
		if !wanted.Include(v.Timeline, log) {
			continue
		}
		for line := range strings.Lines(log.Text) {
			switch {
			case messages.LeaseAcquired(line):
				vacancy = Vacancy{}
			case messages.LeaseLost(line) || messages.LeaseHeldByOther(line):
				if vacancy.Logged == "" {
					vacancy.Span = timeline.Span{From: LoggedAt(v, line), To: v.End, Open: true}
				}
				vacancy.Logged = words.Excerpt(line)
			}
		}
	}
	if vacancy.Logged == "" {
		return nil
	}
	return []Vacancy{vacancy}
}

// LoggedAt is the time of a log's line, or else the end of the recording.
func LoggedAt(v View, line string) time.Time {
	return timeline.Earliest(messages.LoggedAt(line, v.End), v.End)
}
