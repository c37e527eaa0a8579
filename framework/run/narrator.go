package run

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

const (
	heartbeat = 30 * time.Second
	// clearAfter keeps a cause that flickers, as in a crash loop, from being announced over and over.
	clearAfter = 3 * time.Second
)

// narrator prints each step of an upgrade once, and each cause as it comes and goes.
type narrator struct {
	out    io.Writer
	spoke  time.Time
	told   map[string]bool
	causes map[string]announced
	looked time.Time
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

func (n *narrator) narrate(t *timeline.Timeline, u *invariant.Upgrade) {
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
			n.say(s.at, "%s", s.text)
		}
	}
	if t.End.Sub(n.spoke) >= heartbeat {
		n.say(t.End, "%s", status(u))
	}
}

// steps are worded so that their text does not change later.
func steps(u *invariant.Upgrade) []step {
	all := []step{
		{u.Requested, "upgrade from " + u.From.String() + " requested"},
		{u.Accepted, "accepted after " + words.Duration(u.Accepted.Sub(u.Requested))},
		{u.Completed, "ClusterVersion says Completed"},
	}
	if u.RequestUnseen {
		all[0].text, all[1].text = "joining an upgrade from "+u.From.String(), "accepted"
	}
	ended := func(span timeline.Span, format, name string) {
		if !span.Open {
			all = append(all, step{span.To, fmt.Sprintf(format, name, words.Duration(span.Length()))})
		}
	}
	done := slices.DeleteFunc(slices.Clone(u.Operators), func(o invariant.Operator) bool { return !o.Done })
	slices.SortStableFunc(done, func(a, b invariant.Operator) int { return a.Work.To.Compare(b.Work.To) })
	for i, o := range done {
		ended(o.Work, "operator %s done in %s"+fmt.Sprintf(" (%d of %d)", i+1, len(u.Operators)), o.Name)
	}
	for _, node := range u.Nodes {
		for _, span := range node.Drains {
			ended(span, "node %s drained in %s", node.Name)
		}
		for _, span := range node.Reboots {
			ended(span, "node %s rebooted in %s", node.Name)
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

func status(u *invariant.Upgrade) string {
	var waits []string
	switch {
	case u.None || !u.Window.Open:
		return "waiting for an upgrade"
	case u.Accepted.IsZero():
		return "waiting for the request to be accepted, for " + words.Duration(u.Acknowledgement.Wait.Length())
	case !u.Finished.IsZero():
		return "waiting for the operators to settle, for " + words.Duration(u.Settling.Length())
	}
	for _, o := range u.Operators {
		if o.Work.Open {
			waits = append(waits, "operator "+o.Name)
		}
	}
	for _, pool := range u.Pools {
		if pool.Work.Open && !pool.Paused {
			waits = append(waits, fmt.Sprintf("pool %s (%d of %d)", pool.Name, pool.Updated, pool.Machines))
		}
	}
	if len(waits) == 0 {
		waits = []string{"the cluster-version operator"}
	}
	return fmt.Sprintf("waiting on %s; last progress %s ago", words.List(waits), words.Duration(u.Quiet.Length()))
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
func (n *narrator) finish() { n.clear(n.looked) }

func (n *narrator) clear(unseenSince time.Time) {
	for _, key := range slices.Sorted(maps.Keys(n.causes)) {
		if cause := n.causes[key]; cause.lastSeen.Before(unseenSince) {
			delete(n.causes, key)
			n.say(n.looked, "cleared: %s on %s %s", cause.Code, cause.Subject.Kind, cause.Subject)
		}
	}
}
