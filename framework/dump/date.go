package dump

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// parseStamps reads must-gather's timestamp file, whose lines are in Go's own format.
func parseStamps(text []byte) (stamps []time.Time) {
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		for _, layout := range []string{"2006-01-02 15:04:05.999999999 -0700", time.RFC3339Nano} {
			if at, err := time.Parse(layout, strings.Join(fields[:min(len(fields), 1+strings.Count(layout, " "))], " ")); err == nil {
				stamps = append(stamps, at.UTC())
			}
		}
	}
	return stamps
}

// sameDump is how far apart two clocks, or two files, may be and still show the same moment. A kubelet posts its status every five minutes.
const sameDump = 15 * time.Minute

// date takes "now" from the dump and never from the clock, so that the answer is the same next week.
func (d *Dump) date() {
	byInput := make([]clocks, len(d.inputs))
	for _, file := range d.files {
		byInput[file.input].merge(file.clocks)
	}
	s := &d.snapshot
	for i, in := range d.inputs {
		in.taken = byInput[i].now()
		if len(in.stamps) > 0 {
			s.From = timeline.Earliest(append([]time.Time{s.From}, in.stamps...)...)
			stamped := timeline.Latest(in.stamps...)
			// A collection that was broken off has only the line of its start, and later files may lie beside a whole one.
			whole := len(in.stamps) > 1 && in.taken.Sub(stamped) <= sameDump
			if whole || stamped.After(in.taken) {
				in.taken = stamped
			}
		}
		s.To = timeline.Latest(s.To, in.taken)
	}
	// Even objects with no time at all make a recording, whose lines need one.
	s.To = timeline.Latest(s.To, time.Unix(0, 0).UTC())
	s.From = timeline.Earliest(s.From, s.To)
}

// clocks has the latest time that each machine is known to have stamped on something.
type clocks struct {
	// latest is by node or, where that is not known, by the object that was stamped.
	latest map[string]time.Time
	// heartbeats has the nodes whose time is known to be recent, since they were Ready.
	heartbeats map[string]bool
}

// serverClock stamps each object's creation. It is the one that is believed.
const serverClock = "the API server"

func (c *clocks) stamp(clock string, at time.Time) {
	if c.latest == nil {
		c.latest = map[string]time.Time{}
		c.heartbeats = map[string]bool{}
	}
	c.latest[clock] = timeline.Latest(c.latest[clock], at.UTC())
}

func (c *clocks) merge(other clocks) {
	for clock, at := range other.latest {
		c.stamp(clock, at)
	}
	maps.Copy(c.heartbeats, other.heartbeats)
}

// now is the latest time of all, unless that is one clock's alone, and far ahead of a node that was reporting at the time.
func (c *clocks) now() time.Time {
	byTime := slices.SortedFunc(maps.Keys(c.latest), func(a, b string) int { return cmp.Or(c.latest[b].Compare(c.latest[a]), cmp.Compare(a, b)) })
	if len(byTime) == 0 {
		return time.Time{}
	}
	first := byTime[0]
	others := byTime[1:]
	contradicted := slices.ContainsFunc(others, func(clock string) bool { return c.heartbeats[clock] })
	if first != serverClock && contradicted && c.latest[first].Sub(c.latest[others[0]]) > sameDump {
		return c.latest[others[0]]
	}
	return c.latest[first]
}

// note takes the times at which an object is known to have been written. A deletion's time is a deadline, and does not count.
func (c *clocks) note(kind *kinds.Kind, object kinds.Object) {
	c.stamp(serverClock, object.GetCreationTimestamp().Time)
	if kind.Stamps == nil {
		return
	}
	for _, stamp := range kind.Stamps(object) {
		c.stamp(stamp.Clock, stamp.Time)
	}
	node, isNode := object.(*corev1.Node)
	if isNode && !timeline.NodeUnready(node) && !timeline.NodeReadiness(node).LastHeartbeatTime.Time.IsZero() {
		c.heartbeats[node.Name] = true
	}
}
