package run

import (
	"context"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/quarantine"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

const (
	shortestPause = 250 * time.Millisecond
	triggerPause  = 25 * time.Millisecond
	longestPause  = 5 * time.Second
)

// follow judges the upgrade again and again as it goes, until there is a reason to stop.
func (s *session) follow(ctx context.Context) recording.EndReason {
	defer s.narrator.finish()
	if s.Timeout > 0 && s.timeout == nil {
		s.timeout = time.After(s.Timeout)
	}
	for {
		began := time.Now()
		var reason recording.EndReason
		s.despiteBugs(func() { reason = s.round(ctx) })
		if reason != "" {
			return reason
		}
		pause := min(max(shortestPause, 20*time.Since(began)), longestPause)
		s.despiteBugs(func() { s.rest(ctx, pause) })
		select {
		case <-ctx.Done():
			s.narrator.say(s.out.Now(), "interrupted; writing the reports")
			return recording.EndInterrupted
		case <-s.timeout:
			s.narrator.say(s.out.Now(), "ending after %s (--timeout)", words.Duration(s.Timeout))
			return recording.EndTimeout
		default:
		}
	}
}

// round judges the upgrade as it is now.
func (s *session) round(ctx context.Context) recording.EndReason {
	// Asked first, so that the entries of a fault that has ended are in the timeline.
	injecting := s.faults.Busy()
	if err := s.catchUp(); err != nil && !s.commandRuns() {
		return recording.EndError
	} else if err != nil {
		s.warnOnce("the run goes on from memory until the upgrade command has ended: " + err.Error())
	}
	if err := s.recordHeartbeats(ctx); err != nil {
		return recording.EndError
	}
	if s.timeline.CatchingUp() {
		return ""
	}
	s.faults.Observe(s.timeline)
	injecting = injecting || s.faults.Busy()
	u := s.current()
	results := check.RunAll(invariant.Upgrade, u)
	s.narrator.narrate(s.timeline, u)
	established := s.narrator.announce(s.timeline.End, rules.Walker.Established(u, results))
	s.narrator.refresh(u)
	// A problem may heal and take its pods with it, so their logs are read now.
	s.recordLogs(ctx, established)
	selected := s.selectedResults(u, results)
	awaited := slices.ContainsFunc(selected, func(r check.Result) bool { return r.Awaited })
	failed := slices.ContainsFunc(selected, func(r check.Result) bool { return r.Outcome == check.Fail })
	reason := s.reasonToEnd(u, injecting || awaited)
	if reason == "" && s.FailFast && failed && s.failsDespiteQuarantine(u) {
		s.narrator.say(s.timeline.End, "ending at the first failed check (--fail-fast)")
		return recording.EndFailFast
	}
	return reason
}

func (s *session) failsDespiteQuarantine(u *measure.Upgrade) bool {
	results := check.RunAll(quarantine.Apply([]*measure.Upgrade{u}, s.selected), u)
	return slices.ContainsFunc(results, func(r check.Result) bool { return r.Outcome == check.Fail })
}

// rest fills the pause between two rounds. Taking in entries, which frees their memory, and looking for a fault's moment
// are much cheaper than judging, so they are done more often.
func (s *session) rest(ctx context.Context, pause time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, pause)
	defer cancel()
	for ctx.Err() == nil {
		began := time.Now()
		_ = s.catchUp() // the next round reports the error
		interval := shortestPause
		if s.faults.Waiting() {
			s.faults.Observe(s.timeline)
			interval = max(triggerPause, 10*time.Since(began))
		}
		select {
		case <-ctx.Done():
		case <-time.After(interval):
		}
	}
}

// despiteBugs lets the recording outlive a panic in following it.
func (s *session) despiteBugs(step func()) {
	if bug := panics.Catch(step); bug != "" {
		s.warnOnce("the recording goes on, but following it " + bug)
	}
}

// reasonToEnd is told whether a fault or a check has yet to end.
func (s *session) reasonToEnd(u *measure.Upgrade, busy bool) recording.EndReason {
	wait := u.Acknowledgement.Wait
	command := s.timeline.Command
	commandRuns := s.commandRuns()
	switch {
	case u.Over() && (busy || u.Recovering() || commandRuns || s.awaitsAlerts(u)):
	case u.Over():
		return recording.EndFinished
	case commandRuns && (!u.Silent || !s.StallEndsCommand):
		// To end the run would be to end the command, and only the user may do that.
		if u.Silent {
			s.warnOnce("the upgrade has stalled, and its command is left to go on; Ctrl-C ends it, and so would --stall-timeout")
		}
	case u.Retargeted != (timeline.Release{}):
		s.narrator.say(s.timeline.End, "ending: someone else has changed the target to %s, and their choice stands; `upgradecheck watch` follows it", u.Retargeted)
		return recording.EndRetargeted
	case u.None && command != nil:
		// The command is to have ClusterVersion upgrade, and may return before that begins.
		if command.Exited() && (!command.Succeeded() || s.timeline.End.Sub(command.Ended) >= s.Config.Budgets.Acknowledgement.Fail.Duration) {
			s.narrator.say(s.timeline.End, "ending: the command has ended, and no upgrade has begun")
			return recording.EndUnaccepted
		}
	case s.drives && u.Abandoned():
		s.narrator.say(s.timeline.End, "ending: the request was not accepted in %s", words.Duration(wait.Length()))
		return recording.EndUnaccepted
	case u.Silent:
		s.narrator.say(s.timeline.End, "ending: no progress has been seen for %s (--stall-timeout)", words.Duration(u.Quiet.Length()))
		return recording.EndStalled
	}
	return ""
}

func (s *session) commandRuns() bool {
	command := s.timeline.Command
	return s.drives && command != nil && command.Ended.IsZero()
}

func (s *session) warnOnce(text string) {
	if !slices.Contains(s.warned, text) {
		s.warned = append(s.warned, text)
		s.say("WARNING: %s", text)
	}
}

// awaitsAlerts holds the end back, since an alert fires only some time after its cause.
func (s *session) awaitsAlerts(u *measure.Upgrade) bool {
	source := s.timeline.Header.Alerts
	readsAlerts := source != nil && source.Absent == ""
	settled := s.hopsLeft == 0 && !u.Finished.IsZero() && !u.Settling.Open
	return readsAlerts && settled && s.timeline.End.Sub(u.Settling.To) < s.Config.Alerts.After.Duration
}

func (s *session) selectedResults(u *measure.Upgrade, results []check.Result) (kept []check.Result) {
	selected := map[string]bool{}
	for _, c := range s.selected.For(u) {
		selected[c.Name] = true
	}
	for _, result := range results {
		if selected[result.Name] {
			kept = append(kept, result)
		}
	}
	return kept
}
