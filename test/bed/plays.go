package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// play is an upgrade, and the right verdict on it. Its steps are functions of plays.sh.
type play struct {
	name string
	// cause is the code of the first cause, and subject a part of the name of what it blames. A healthy play has neither.
	cause   string
	subject string
	// polled plays have --probe-from-cluster. cut is the backend that they lose for cutSeconds, if any.
	polled bool
	cut    string
}

// cutSeconds is as in plays.sh.
const cutSeconds = 20

// The healthy play is first, since it alone needs a cluster that has not been upgraded.
var plays = []play{
	{name: "healthy", polled: true},
	{name: "services", cause: "PodNetworkDown", subject: "bed-worker2", polled: true, cut: "in-cluster-api"},
	{name: "dns", cause: "EndpointUnavailable", subject: "in-cluster-dns", polled: true, cut: "in-cluster-dns"},
	{name: "cordoned", cause: "NodeLeftCordoned", subject: "bed-worker2"},
	{name: "scheduler", cause: "ControlPlaneComponentFailing", subject: "kube-scheduler"},
	{name: "kube-proxy", cause: "ImageUnavailable", subject: "kube-proxy"},
	{name: "disk", cause: "NodeDiskFull", subject: "bed-worker2"},
	{name: "kubelet", cause: "NodeNotReady", subject: "bed-worker2"},
}

// choosePlays takes names with commas or spaces between them.
func choosePlays(list string) ([]play, error) {
	if list == "all" {
		return plays, nil
	}
	var known []string
	for _, p := range plays {
		known = append(known, p.name)
	}
	names := strings.Fields(strings.ReplaceAll(list, ",", " "))
	if len(names) == 0 {
		names = []string{list}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no play %q; choose all, or from %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(plays), func(p play) bool { return !slices.Contains(names, p.name) }), nil
}

func (p play) broken() bool {
	return p.cause != ""
}

// verdict is an exit code of upgradecheck, and the first cause in its report.
type verdict struct {
	exitCode int
	cause    string
	subject  string
	// longest has the seconds of each backend's longest outage.
	longest map[string]float64
}

// readVerdict reads report.json as a user's script would, by its documented fields.
func readVerdict(exitCode int, reportJSON []byte) (verdict, error) {
	var report struct {
		Causes []struct {
			Code    string
			Subject struct{ Name string }
		}
		Disruption []struct {
			Backend string
			Windows []struct{ From, To time.Time }
		}
	}
	if err := json.Unmarshal(reportJSON, &report); err != nil {
		return verdict{}, fmt.Errorf("the report: %w", err)
	}
	v := verdict{exitCode: exitCode, longest: map[string]float64{}}
	for _, d := range report.Disruption {
		for _, outage := range d.Windows {
			v.longest[d.Backend] = max(v.longest[d.Backend], outage.To.Sub(outage.From).Seconds())
		}
	}
	if len(report.Causes) > 0 {
		v.cause = report.Causes[0].Code
		v.subject = report.Causes[0].Subject.Name
	}
	return v, nil
}

func (v verdict) String() string {
	text := fmt.Sprintf("exit %d, %s", v.exitCode, cmp.Or(v.cause, "no cause"))
	if v.subject != "" {
		text += " (" + v.subject + ")"
	}
	return text
}

// check returns an error if the verdict is not the right one.
func (p play) check(got verdict) error {
	want := verdict{cause: p.cause, subject: p.subject}
	if p.broken() {
		want.exitCode = 1
	}
	if got.exitCode != want.exitCode || got.cause != want.cause || !strings.Contains(got.subject, want.subject) {
		return fmt.Errorf("%s, but the right verdict is %s", got, want)
	}
	if measured := got.longest[p.cut]; p.cut != "" && math.Abs(measured-cutSeconds) > 0.5 {
		return fmt.Errorf("%s was cut for %d s, which is measured as %.2f s", p.cut, cutSeconds, measured)
	}
	return nil
}
