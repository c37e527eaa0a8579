// Package advice writes the commands and remedies that a user is given, for the platform of their cluster.
package advice

import "strings"

// Remedy is one thing to try.
type Remedy struct {
	// Action is a command to paste, or a sentence.
	Action string
	// Note is its risk, or what it shows.
	Note string
}

// Do is a remedy that needs no note.
func Do(action string) Remedy { return Remedy{Action: action} }

// Try is a remedy with its note.
func Try(action, note string) Remedy { return Remedy{Action: action, Note: note} }

// Lines gives a line for each remedy. The least destructive goes first.
func Lines(remedies ...Remedy) string {
	lines := make([]string, len(remedies))
	for i, remedy := range remedies {
		lines[i] = remedy.Action
		if remedy.Note != "" {
			lines[i] += "   (" + remedy.Note + ")"
		}
	}
	return strings.Join(lines, "\n")
}

// ReplaceMachine is the last resort for a node.
var ReplaceMachine = Try("replace the machine", "risk: local data; for a control-plane node, first check that etcd keeps its quorum")

// Where kubeadm keeps the static pods' manifests, and its backups of them.
const (
	Manifests = "/etc/kubernetes/manifests"
	Backups   = "/etc/kubernetes/tmp"
)

// RestoreManifest is the last resort for a static pod.
var RestoreManifest = Try("put back the old manifest from kubeadm's backup in "+Backups, "risk: it goes back a version; an old etcd also needs its old data")

// CommandLog shows the end of the upgrade command's output.
const CommandLog = "tail upgrade-command.log"
