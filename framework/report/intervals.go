package report

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/internal/words"
)

// interval is in the current form of openshift/origin's monitor, which Sippy's viewer reads.
type interval struct {
	Level   string  `json:"level"`
	Source  string  `json:"source"`
	Display bool    `json:"display"`
	Locator locator `json:"locator"`
	Message message `json:"message"`
	// Its readers take whole seconds.
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

type locator struct {
	Type string            `json:"type"`
	Keys map[string]string `json:"keys"`
}

type message struct {
	Reason       string            `json:"reason"`
	Cause        string            `json:"cause"`
	HumanMessage string            `json:"humanMessage"`
	Annotations  map[string]string `json:"annotations"`
}

// WriteIntervals writes the timeline for origin's viewers.
func (r *Report) WriteIntervals(w io.Writer) error {
	items := []interval{}
	for _, l := range r.lanes {
		for _, b := range l.bars {
			items = append(items, newInterval(l, b))
		}
	}
	slices.SortStableFunc(items, func(a, b interval) int { return cmp.Or(a.From.Compare(b.From), a.To.Compare(b.To)) })
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Items []interval `json:"items"`
	}{items})
}

func newInterval(l *lane, b bar) interval {
	title := strings.ToUpper(b.kind[:1]) + b.kind[1:]
	i := interval{
		Level: "Info", Display: true, From: b.From.Truncate(time.Second), To: b.To.Round(time.Second),
		Message: message{Reason: title, HumanMessage: words.Plain(cmp.Or(b.detail, b.kind)), Annotations: map[string]string{}},
	}
	// The viewers leave out what has no length, which would hide every short outage.
	if b.Length() > 0 && !i.To.After(i.From) {
		i.To = i.From.Add(time.Second)
	}
	switch b.kind {
	case "outage", "unavailable", "refused":
		i.Level = "Error"
	case "degraded", "unready", "fault", "unseen", "paused":
		i.Level = "Warning"
	}
	notes := i.Message.Annotations
	switch l.group {
	case operatorLanes:
		i.Source = "UpgradeOperatorTiming"
		i.Locator = locator{"ClusterOperator", map[string]string{"clusteroperator": l.name}}
		if condition, is := map[string][2]string{"progressing": {"Progressing", "True"}, "degraded": {"Degraded", "True"}, "unavailable": {"Available", "False"}}[b.kind]; is {
			i.Source = "OperatorState"
			i.Message.Reason = b.reason
			notes["condition"] = condition[0]
			notes["status"] = condition[1]
		}
	case nodeLanes:
		i.Source = "NodeState"
		i.Locator = locator{"Node", map[string]string{"node": l.name}}
		i.Message.Reason = "NotReady"
		if b.kind != "unready" {
			i.Message.Reason = "NodeUpdate"
			notes["phase"] = title
		}
	case backendLanes:
		backend, connection, _ := strings.Cut(l.name, " ")
		i.Source = "Disruption"
		i.Message.Reason = "DisruptionBegan"
		i.Locator = locator{"Disruption", map[string]string{"backend-disruption-name": backend + "-" + connection + "-connections", "connection": connection, "disruption": backend}}
	case poolLanes:
		i.Source = "UpgradePoolTiming"
		i.Locator = locator{"Kind", map[string]string{"machineconfigpool": l.name}}
	case componentLanes:
		i.Source = "UpgradeComponentTiming"
		i.Locator = locator{"Kind", map[string]string{"component": l.name}}
	case checkLanes:
		i.Source = "UpgradeCheck"
		i.Locator = locator{"Kind", map[string]string{"check": l.name}}
	case faultLanes:
		i.Source = "UpgradeFault"
		i.Locator = locator{"Kind", map[string]string{"fault": l.name}}
	default:
		i.Source = "VersionState"
		i.Locator = locator{"ClusterVersion", map[string]string{"clusterversion": "version", "row": l.name}}
	}
	notes["reason"] = i.Message.Reason
	return i
}
