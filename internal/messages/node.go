package messages

import (
	"regexp"
	"strings"
	"time"
)

var unreadyNode = regexp.MustCompile(`node \\?"([\w.-]+)\\?" not ready`)

// UnreadyNodes lists the nodes that a static-pod operator says are not ready.
func UnreadyNodes(message string) []string { return eachFirstGroup(unreadyNode, message) }

// UnreadySince is the time that such a message gives for a node, or zero.
func UnreadySince(message, node string) time.Time {
	_, rest, _ := strings.Cut(message, node+`" not ready since `)
	since, _ := time.Parse(time.DateTime, rest[:min(len(rest), len(time.DateTime))])
	return since
}

// NoNetworkPlugin says whether a kubelet gives that as why its node is not ready.
func NoNetworkPlugin(message string) bool { return strings.Contains(message, "NetworkPluginNotReady") }

// PullFailed says whether a kubelet's event has the registry's answer for an image.
func PullFailed(message, image string) bool {
	return strings.HasPrefix(message, "Failed to pull image") && strings.Contains(message, image)
}

// CombinedEvent says whether an event stands for many with different messages.
func CombinedEvent(message string) bool {
	return strings.HasPrefix(message, "(combined from similar events)")
}

var ownFlags = regexp.MustCompile(`(?i)feature[ -]?gate|\bflag\b`)

// AboutOwnFlags says whether a component complains of its flags, which no other component can be the reason for.
func AboutOwnFlags(message string) bool { return ownFlags.MatchString(message) }

// LivenessFailed tells a kubelet's event about a liveness probe from one about a readiness probe.
func LivenessFailed(message string) bool { return strings.HasPrefix(message, "Liveness probe") }
