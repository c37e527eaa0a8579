package replay

import (
	"maps"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// sources are the parts of a story that are neither objects nor kube-api.
type sources struct {
	Endpoints map[string]struct {
		Role    recording.Role `json:"role"`
		Absent  string         `json:"absent"`
		Outages [][2]offset    `json:"outages"`
	} `json:"endpoints"`
	// Pollers has, for each node, the times in which each backend was down, and those in which it was "silent".
	Pollers    map[string]map[string][][2]offset `json:"pollers"`
	Alerts     []storyAlert                      `json:"alerts"`
	AlertError string                            `json:"alertError"`
	// Canaries says what became of each kind that did not come through: gone, replaced, changed or unready.
	Canaries map[string]string `json:"canaries"`
	Targets  []string          `json:"targets"`
	Requests map[offset]string `json:"requests"`
	Command  *struct {
		recording.Command
		Started offset `json:"started"`
		Ended   offset `json:"ended"`
	} `json:"command"`
	Expect  string              `json:"expect"`
	Servers map[offset][]string `json:"servers"`
}

type storyAlert struct {
	recording.Alert
	Firing [2]offset `json:"firing"`
}

func (s sources) backends() []recording.Backend {
	all := slices.Clone(kubeAPI)
	for _, name := range slices.Sorted(maps.Keys(s.Endpoints)) {
		for _, backend := range kubeAPI {
			if backend.Name = name; s.Endpoints[name].Absent == "" {
				all = append(all, backend)
			}
		}
	}
	return all
}

func (s sources) describe(header *recording.Header) {
	header.Probes, header.Targets, header.ExpectVersion = s.backends(), s.Targets, s.Expect
	for _, name := range slices.Sorted(maps.Keys(s.Endpoints)) {
		header.Endpoints = append(header.Endpoints, recording.Endpoint{Name: name, Role: s.Endpoints[name].Role, Absent: s.Endpoints[name].Absent, IntervalSeconds: 1})
	}
	if s.Pollers != nil {
		header.Endpoints = append(header.Endpoints, recording.InCluster()...)
	}
	if s.Alerts != nil {
		header.Alerts = &recording.AlertSource{Name: "Prometheus"}
	}
	if s.Command != nil {
		header.UpgradeCommand = "./upgrade.sh"
	}
	if s.Command != nil || s.Targets != nil {
		header.Command = "run"
	}
}

func (s sources) add(end offset, add func(offset, recording.Entry)) {
	for _, node := range slices.Sorted(maps.Keys(s.Pollers)) {
		for _, endpoint := range recording.InCluster() {
			for _, run := range polled(s.Pollers[node][endpoint.Name], s.Pollers[node]["silent"], end) {
				run.Backend = recording.Backend{Name: endpoint.Name, Connection: "new"}
				run.Node = node
				add(offset(run.To.Sub(epoch)), recording.Entry{Type: recording.TypeProbe, Probe: &run})
			}
		}
	}
	for at, version := range s.Requests {
		add(at, recording.Entry{Type: recording.TypeRequest, Request: &recording.Request{Sent: at.time(), Version: version}})
	}
	for at, versions := range s.Servers {
		add(at, recording.Entry{Type: recording.TypeServers, Servers: versions})
	}
	if c := s.Command; c != nil {
		add(c.Started, recording.Entry{Type: recording.TypeCommand, Command: &recording.Command{Started: c.Started.time()}})
		ended := c.Command
		if ended.Started, ended.Ended = c.Started.time(), c.Ended.time(); c.Ended > 0 {
			add(c.Ended, recording.Entry{Type: recording.TypeCommand, Command: &ended})
		}
	}
	if s.Alerts != nil {
		query := &recording.Alerts{}
		for _, a := range s.Alerts {
			query.Firing = append(query.Firing, recording.Firing{Alert: a.Alert, From: a.Firing[0].time(), To: a.Firing[1].time()})
		}
		add(end, recording.Entry{Type: recording.TypeAlerts, Alerts: query})
	}
	if s.AlertError != "" {
		add(end, recording.Entry{Type: recording.TypeAlerts, Alerts: &recording.Alerts{Error: s.AlertError}})
	}
	if s.Canaries != nil {
		add(0, s.canaryLook(nil))
		add(end, s.canaryLook(s.Canaries))
	}
}

func (sources) canaryLook(fates map[string]string) recording.Entry {
	look := &recording.Canaries{Namespace: "ours", MinAvailable: 1, Final: fates != nil}
	for _, kind := range invariant.CanaryKinds() {
		look.Objects = append(look.Objects, map[string]recording.Canary{
			"": {Kind: kind, UID: "a", Content: "a", Ready: true}, "gone": {Kind: kind}, "unready": {Kind: kind, UID: "a", Content: "a"},
			"replaced": {Kind: kind, UID: "b", Content: "a", Ready: true}, "changed": {Kind: kind, UID: "a", Content: "b", Ready: true},
		}[fates[kind]])
	}
	return recording.Entry{Type: recording.TypeCanaries, Canaries: look}
}

func polled(outages, silences [][2]offset, end offset) (runs []recording.Probe) {
	var notUp []timeline.Span
	for _, span := range slices.Concat(outages, silences) {
		notUp = append(notUp, timeline.Span{From: span[0].time(), To: span[1].time()})
	}
	for _, span := range notUp[:len(outages)] {
		runs = append(runs, recording.Probe{From: span.From, To: span.To, Result: recording.ProbeDown, Samples: 1, Error: "i/o timeout"})
	}
	for _, span := range (timeline.Span{From: epoch, To: end.time()}).Without(notUp) {
		runs = append(runs, recording.Probe{From: span.From, To: span.To, Result: recording.ProbeUp, Samples: 1})
	}
	return runs
}
