// Package recording is the format of recording.jsonl: what was seen of a
// cluster, one entry a line, in the order of arrival.
package recording

import (
	"encoding/json"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// Version is the format that this program writes, and the newest that it reads.
const Version = 2

// Type says which field of an entry is set.
type Type string

// The types of entry. The first three carry an Object.
const (
	TypeAdded     Type = "ADDED"
	TypeModified  Type = "MODIFIED"
	TypeDeleted   Type = "DELETED"
	TypeHeader    Type = "HEADER"
	TypeListed    Type = "LISTED"
	TypeGap       Type = "GAP"
	TypeProbe     Type = "PROBE"
	TypePreflight Type = "PREFLIGHT"
	TypeRequest   Type = "REQUEST"
	TypeFault     Type = "FAULT"
	TypeLog       Type = "LOG"
	TypeAlerts    Type = "ALERTS"
	TypeCanaries  Type = "CANARIES"
	TypeCommand   Type = "COMMAND"
	TypeServers   Type = "SERVERS"
	TypeOutcome   Type = "OUTCOME"
	// TypeResume carries the Gap since the recording last stopped, and may follow an end line.
	TypeResume Type = "RESUME"
	TypeEnd    Type = "END"
)

// Entry is one line.
type Entry struct {
	Time time.Time `json:"time"`
	Type Type      `json:"type"`
	// Object is nil for a kind that this program does not know.
	Object    kinds.Object `json:"object,omitempty"`
	Header    *Header      `json:"header,omitempty"`
	Listed    *Listed      `json:"listed,omitempty"`
	Gap       *Gap         `json:"gap,omitempty"`
	Probe     *Probe       `json:"probe,omitempty"`
	Preflight []Finding    `json:"preflight,omitempty"`
	Request   *Request     `json:"request,omitempty"`
	Fault     *Fault       `json:"fault,omitempty"`
	Log       *Log         `json:"log,omitempty"`
	Alerts    *Alerts      `json:"alerts,omitempty"`
	Canaries  *Canaries    `json:"canaries,omitempty"`
	Command   *Command     `json:"command,omitempty"`
	Outcome   *Outcome     `json:"outcome,omitempty"`
	// Servers are the versions that the API servers gave just now.
	Servers []string `json:"servers,omitempty"`
	End     *End     `json:"end,omitempty"`
}

// Header opens a recording.
type Header struct {
	Version int    `json:"version"`
	Command string `json:"command"`
	Server  string `json:"server,omitempty"`
	// Client has the flags that selected the cluster, if any were given.
	Client Selection `json:"client,omitzero"`
	// Config is the effective configuration, as a config file in JSON.
	Config      json.RawMessage `json:"config,omitempty"`
	LabelFilter string          `json:"labelFilter,omitempty"`
	Focus       []string        `json:"focus,omitempty"`
	Skip        []string        `json:"skip,omitempty"`
	// NoLogs is set if the user kept pod logs out.
	NoLogs bool `json:"noLogs,omitempty"`
	// Seed drew the fault plan, and picks its victims.
	Seed uint64 `json:"seed,omitempty"`
	// Probes are the backends that the recording should have samples of.
	Probes []Backend `json:"probes,omitempty"`
	// Endpoints describe the backends other than kube-api, and those that were looked for in vain.
	Endpoints []Endpoint `json:"endpoints,omitempty"`
	// Alerts is nil for a recording that did not look for any.
	Alerts *AlertSource `json:"alerts,omitempty"`
	// Targets are the releases that a run set out to reach, in order.
	Targets []string `json:"targets,omitempty"`
	// UpgradeCommand, redacted, is set for a run that leaves the upgrade to one.
	UpgradeCommand string `json:"upgradeCommand,omitempty"`
	ExpectVersion  string `json:"expectVersion,omitempty"`
	// Rerun, redacted, is the command line that plays the run again. It is only ever printed.
	Rerun string `json:"rerun,omitempty"`
	// SkewSeconds is how far the cluster's clock was ahead of the runner's. If it is set, all times are the cluster's.
	SkewSeconds float64 `json:"skewSeconds,omitempty"`
	// Snapshot is set for a recording of one moment, made from a dump or from one look at a cluster.
	Snapshot *Snapshot `json:"snapshot,omitempty"`
}

// Snapshot says when one was collected. To is its "now".
type Snapshot struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Problems are the files that could not be read, and why.
	Problems []string `json:"problems,omitempty"`
	// Unread is what may have been in them.
	Unread []Unread `json:"unread,omitempty"`
}

// Unread stands for objects that were given, and could not be read. An empty field means any.
type Unread struct {
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// Listed says that every object of a kind is now in the recording, so that
// one that is missing does not exist.
type Listed struct {
	Kind string `json:"kind"`
	// Namespace, if set, is the only one for which that holds.
	Namespace string `json:"namespace,omitempty"`
	// Absent is set when the cluster has no such API.
	Absent bool `json:"absent,omitempty"`
}

// AllKinds is the kind of a gap in which the runner itself was not running.
const AllKinds = "*"

// Gap is a time in which changes to a kind were not seen as they happened.
type Gap struct {
	Kind  string    `json:"kind"`
	From  time.Time `json:"from"`
	To    time.Time `json:"to"`
	Error string    `json:"error,omitempty"`
	// Open is set while the gap goes on. A later entry with the same From closes it.
	Open bool `json:"open,omitempty"`
}

// Finding is a problem that the cluster had before the upgrade.
type Finding struct {
	Code      string `json:"code"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Summary   string `json:"summary"`
}

// Request is a change that we made to spec.desiredUpdate.
type Request struct {
	Sent    time.Time `json:"sent"`
	Version string    `json:"version,omitempty"`
	Image   string    `json:"image,omitempty"`
	Force   bool      `json:"force,omitempty"`
	// Generation is ClusterVersion's, after the change.
	Generation int64 `json:"generation"`
	// Withdrawn is set when the change put the earlier value back.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// Log is the end of a container's output, or why it could not be read.
type Log struct {
	Namespace string `json:"namespace"`
	Pod       string `json:"pod"`
	Container string `json:"container"`
	// Previous is set for the output from before the last restart.
	Previous bool   `json:"previous,omitempty"`
	Text     string `json:"text,omitempty"`
	Error    string `json:"error,omitempty"`
}

// End closes a recording.
type End struct {
	Reason EndReason `json:"reason"`
	// Error says what went wrong, for EndError.
	Error string `json:"error,omitempty"`
}

// EndReason is why the recording stopped.
type EndReason string

// The first four are reached by the upgrade, the next four cut it short, and the last ends a recording of one moment.
const (
	EndFinished    EndReason = "finished"
	EndUnaccepted  EndReason = "unaccepted"
	EndStalled     EndReason = "stalled"
	EndFailFast    EndReason = "fail-fast"
	EndTimeout     EndReason = "timeout"
	EndInterrupted EndReason = "interrupted"
	EndRetargeted  EndReason = "retargeted"
	EndError       EndReason = "error"
	EndSnapshot    EndReason = "snapshot"
)
