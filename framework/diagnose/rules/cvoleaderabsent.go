package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
)

var codeCVOLeaderAbsent = Code{
	Name: "CVOLeaderAbsent", Family: diagnose.RequestFamily, Depth: diagnose.Explains,
	Meaning: "no cluster-version operator held the lease, so nothing read the request or moved the upgrade",
}

var cvoLeaderAbsent = Rule{Explains: Kinds{leaseVacant, leaseLost}, Gives: []Code{codeCVOLeaderAbsent}, Look: describeVacancy}

func describeVacancy(v View, s Symptom) []Finding {
	vacancies := facts.Vacancies(v)
	vacancy := vacancies[slices.IndexFunc(vacancies, func(vacancy facts.Vacancy) bool { return vacancy.Span == s.Span })]
	lock := facts.CVOLock(v)
	previousLog := v.CLI.CVOLog() + " --previous"
	restart := lastRestartAround(v, vacancy)
	cause := &Cause{
		Code: codeCVOLeaderAbsent, Confidence: diagnose.Confirmed, Subject: lock, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("no live cluster-version operator held the lease for %s, so nothing acted on ClusterVersion", words.Duration(vacancy.Length())),
		Chain:   slices.Concat([]Link{vacancyStart(v, vacancy)}, whyHolderStopped(v, vacancy), restart, succession(v, vacancy)),
		Remedy: advice.Lines(
			advice.Do("allow for it: a successor waits out a lease that was not released (its duration plus jitter), then goes on by itself"),
			advice.Try(previousLog, "shows why the holder went away"),
		),
		Logs: facts.CVOLogs(v),
	}
	switch {
	case vacancy.Logged != "":
		cause.Confidence = diagnose.Likely
		cause.Missing = "the Lease itself: " + v.CLI.Get(lock)
	case vacancy.Idle || s.Kind == leaseLost:
		cause.Confidence = diagnose.Likely
		cause.Missing = "why the new holder has not written ClusterVersion's status since: " + v.CLI.CVOLog()
	case len(restart) == 0 && !vacancy.Before.Released:
		cause.Missing = "why the holder stopped renewing; no restart of its container is in the recording: " + previousLog
	}
	if vacancy.Idle {
		cause.Summary = fmt.Sprintf("the cluster-version operator took over an expired lease at %s, and has not written ClusterVersion's status since", words.Clock(vacancy.To))
		cause.Remedy = advice.Lines(
			advice.Try(v.CLI.CVOLog(), "save it: a leader that does nothing is a bug"),
			advice.Try(v.CLI.Run("-n %s delete pod -l k8s-app=cluster-version-operator", lock.Namespace), "its successor gets a released lease; low risk"),
		)
	}
	return diagnose.Because(cause)
}

func vacancyStart(v View, vacancy facts.Vacancy) Link {
	showLock := v.CLI.Get(facts.CVOLock(v))
	holder := words.Excerpt(vacancy.Before.Identity)
	from := words.Clock(vacancy.From)
	switch {
	case vacancy.Logged != "":
		return v.Link(v.CLI.CVOLog(), vacancy.Logged, "Its log has not shown it holding the lease since %s: %s", from, vacancy.Logged)
	case vacancy.Before.Released:
		return v.Link(showLock, "holderIdentity is empty", "%s released the lease at %s.", holder, from)
	}
	return v.Link(showLock, "renewTime does not move", "%s last renewed the lease at %s, and never released it.", holder, from)
}

// around begins a whole lease before the vacancy, since what costs a holder its lease comes first.
func around(vacancy facts.Vacancy) timeline.Span {
	return timeline.Span{From: vacancy.From.Add(-vacancy.Before.Duration), To: vacancy.To}
}

func whyHolderStopped(v View, vacancy facts.Vacancy) (links []Link) {
	for _, backend := range availability.Measure(v.Timeline, around(vacancy)) {
		if backend.Name == recording.KubeAPI && len(backend.Outages) > 0 {
			first := backend.Outages[0]
			links = append(links, v.Link(v.CLI.Run("get --raw %s", "/readyz?verbose"), words.Excerpt(first.Errors[0]),
				"The API was unavailable for %s from %s.", words.Duration(backend.Down), words.Clock(first.From)))
			break
		}
	}
	line := facts.LogLine(v, facts.CVOPods(v), "", messages.LeaseLost)
	recent := !facts.LoggedAt(v, line).Before(vacancy.From.Truncate(time.Second))
	if line != "" && line != vacancy.Logged && recent {
		links = append(links, v.Link(v.CLI.CVOLog()+" --previous", line, "Its log shows that it could not renew the lease: %s", line))
	}
	return links
}

func lastRestartAround(v View, vacancy facts.Vacancy) []Link {
	for _, r := range slices.Backward(v.Upgrade.Acknowledgement.Restarts) {
		if around(vacancy).Contains(r.Time) {
			return []Link{v.Link(v.CLI.Get(ref.PodNamed(acknowledgement.Namespace, r.Pod)), "lastState.terminated",
				"Its container, in pod %s, exited with code %d at %s and was restarted.", r.Pod, r.ExitCode, words.Clock(r.Time))}
		}
	}
	return nil
}

// succession says who took the lease, or else which pods cannot.
func succession(v View, vacancy facts.Vacancy) (links []Link) {
	if vacancy.After != nil {
		return []Link{v.Link(v.CLI.Get(facts.CVOLock(v)), "holderIdentity changes",
			"%s took the lease at %s, after a gap of %s.", words.Excerpt(vacancy.After.Identity), words.Clock(vacancy.To), words.Duration(vacancy.Length()))}
	}
	for _, pod := range facts.CVOPods(v) {
		if state := facts.StateOf(v, pod); state.Failed {
			links = append(links, v.Link(v.CLI.Get(ref.Pod(pod)), state.Text, "Pod %s cannot take over: %s.", ref.Pod(pod), state.Text))
		}
	}
	return links
}
