package run

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

const (
	heartbeat = 30 * time.Second
	// clearAfter keeps a cause that flickers, as in a crash loop, from being announced over and over.
	clearAfter = 3 * time.Second
)

// narrator prints each step of an upgrade once, and each cause as it comes and goes.
type narrator struct {
	out io.Writer
	// screen is nil unless out is a terminal.
	screen *screen
	spoke  time.Time
	told   map[string]bool
	causes map[string]announced
	looked time.Time
}

func newNarrator(out io.Writer, terminal *Terminal) narrator {
	if terminal == nil {
		return narrator{out: out}
	}
	s := &screen{Terminal: *terminal, out: out}
	return narrator{out: s, screen: s}
}

type announced struct {
	diagnose.Cause
	lastSeen time.Time
}

func (n *narrator) say(at time.Time, format string, args ...any) {
	n.spoke = timeline.Latest(n.spoke, at)
	fmt.Fprintf(n.out, "%s %s\n", words.Clock(at), words.Plain(fmt.Sprintf(format, args...)))
}

type step struct {
	at   time.Time
	text string
}

// key is the same for a step whenever it is told. A fault's steps are known by their text, since its times may move.
func (s step) key() string {
	if strings.HasPrefix(s.text, "fault ") {
		return s.text
	}
	return s.at.String() + s.text
}

func (n *narrator) narrate(t *timeline.Timeline, u *measure.Upgrade) {
	if n.told == nil {
		n.told = map[string]bool{}
		if u.None {
			n.say(t.End, "waiting for an upgrade")
		}
	}
	all := slices.Concat(steps(u), faultSteps(t))
	slices.SortStableFunc(all, func(a, b step) int { return a.at.Compare(b.at) })
	for _, s := range all {
		if key := s.key(); !s.at.IsZero() && !n.told[key] {
			n.told[key] = true
			n.say(s.at, "%s", words.Inert(s.text))
		}
	}
	if n.screen == nil && t.End.Sub(n.spoke) >= heartbeat {
		n.say(t.End, "%s", words.Inert(status(u)))
	}
}

// steps are worded so that their text does not change later.
func steps(u *measure.Upgrade) []step {
	all := []step{
		{u.Requested, "upgrade from " + u.From.String() + " requested"},
		{u.Accepted, "accepted after " + words.Duration(u.Accepted.Sub(u.Requested))},
		{u.Completed, "ClusterVersion says Completed"},
	}
	if u.Commanded {
		all = []step{{u.Requested, "the upgrade command starts, on " + u.From.String()}, {u.Completed, "the upgrade command has succeeded"}}
		if u.Completed.IsZero() {
			all = append(all, step{u.Settling.From, "the upgrade command has failed; waiting to see how it leaves the cluster"})
		}
	} else if u.RequestUnseen {
		all[0].text = "joining an upgrade from " + u.From.String()
		all[1].text = "accepted"
	}
	ended := func(span timeline.Span, format, name string) {
		if !span.Open {
			all = append(all, step{span.To, fmt.Sprintf(format, name, words.Duration(span.Length()))})
		}
	}
	done := slices.DeleteFunc(slices.Clone(u.Operators), func(o operators.Operator) bool { return !o.Done })
	slices.SortStableFunc(done, func(a, b operators.Operator) int { return a.Work.To.Compare(b.Work.To) })
	for i, o := range done {
		ended(o.Work, "operator %s done in %s"+fmt.Sprintf(" (%d of %d)", i+1, len(u.Operators)), o.Name)
	}
	rebooted := "node %s rebooted in %s"
	if u.Plain {
		rebooted = "node %s was ready again after %s"
	}
	for _, node := range u.Nodes {
		for _, span := range node.Drains {
			ended(span, "node %s drained in %s", node.Name)
		}
		for _, span := range node.Reboots {
			ended(span, rebooted, node.Name)
		}
	}
	for _, c := range u.Components {
		if c.Changed() {
			ended(c.Step, "%s in %s", c.Label()+" went to "+words.Excerpt(c.After))
		}
	}
	for _, interruption := range u.Interruptions {
		if len(interruption.Replaced) > 0 && !interruption.Flickers(u.Window.To) {
			all = append(all, step{interruption.To, "the only API server is back, after " + words.Duration(interruption.Length()) + " away for a replacement"})
		}
	}
	for _, pool := range u.Pools {
		if pool.Done {
			ended(pool.Work, "pool %s updated in %s", pool.Name)
		}
	}
	return all
}

func faultSteps(t *timeline.Timeline) (all []step) {
	for _, f := range t.Faults {
		all = append(all, step{f.From, "fault " + f.Spec + " fires"})
		switch {
		case f.Landed:
			all = append(all, step{t.End, "fault " + f.Spec + " landed: " + f.Proof})
		case f.Error != "":
			all = append(all, step{t.End, "fault " + f.Spec + " did not land: " + words.Excerpt(f.Error)})
		}
	}
	return all
}

func status(u *measure.Upgrade) string {
	if u.None || !u.Window.Open {
		return "waiting for an upgrade"
	}
	return "waiting on " + report.WaitingOn(u)
}

// refresh redraws the live view, if there is one.
func (n *narrator) refresh(u *measure.Upgrade) {
	if n.screen == nil {
		return
	}
	var causes []diagnose.Cause
	for _, key := range slices.Sorted(maps.Keys(n.causes)) {
		causes = append(causes, n.causes[key].Cause)
	}
	n.screen.show(report.Live(u, causes, n.screen.Palette))
}

// announce prints the causes that are new and those that have cleared, and returns the new ones.
func (n *narrator) announce(now time.Time, causes []diagnose.Cause) (fresh []diagnose.Cause) {
	if n.causes == nil {
		n.causes = map[string]announced{}
	}
	for _, cause := range causes {
		if _, known := n.causes[cause.Key()]; !known {
			fresh = append(fresh, cause)
			n.say(now, "%s", strings.ReplaceAll(cause.String(), "\n", "\n        "))
		}
		n.causes[cause.Key()] = announced{cause, now}
	}
	n.looked = now
	n.clear(now.Add(-clearAfter))
	return fresh
}

// finish clears what had gone at the last look, since it cannot come back now.
func (n *narrator) finish() {
	n.clear(n.looked)
	if n.screen != nil {
		n.screen.show(nil)
	}
}

func (n *narrator) clear(unseenSince time.Time) {
	for _, key := range slices.Sorted(maps.Keys(n.causes)) {
		if cause := n.causes[key]; cause.lastSeen.Before(unseenSince) {
			delete(n.causes, key)
			n.say(n.looked, "cleared: %s on %s %s", cause.Code, cause.Subject.Kind, cause.Subject)
		}
	}
}
