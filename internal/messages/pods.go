package messages

import (
	"regexp"
	"strings"
)

// These read the scheduler's and the kubelet's words about a pod that does not start.

var (
	namedClaim    = regexp.MustCompile(`persistentvolumeclaim "([\w.-]+)"`)
	claimUnusable = regexp.MustCompile(`persistentvolumeclaim "[\w.-]+" (?:is being deleted|not found|bound to non-existent)|unbound (?:immediate )?PersistentVolumeClaims|didn't find available persistent volumes`)
	volumePinned  = regexp.MustCompile(`volume node affinity conflict|didn't match PersistentVolume's node affinity|no available volume zone`)
	nodeIsAway    = regexp.MustCompile(`were unschedulable|node\.kubernetes\.io/(?:unschedulable|unreachable|not-ready)|were not ready`)
	lacksRoom     = regexp.MustCompile(`anti-affinity|Insufficient |Too many pods|free ports|topology spread`)
)

// ClaimUnusable says whether the scheduler waits for a claim. It also gives the claim's name, if the message has it.
func ClaimUnusable(message string) (name string, unusable bool) {
	return firstGroup(namedClaim, message), claimUnusable.MatchString(message)
}

// VolumePinned says whether the scheduler rules nodes out because a volume cannot be used on them.
func VolumePinned(message string) bool { return volumePinned.MatchString(message) }

// SomeNodeIsAway says whether the scheduler rules a node out because it is cordoned or down.
func SomeNodeIsAway(message string) bool { return nodeIsAway.MatchString(message) }

// OthersLackRoom says whether the scheduler rules out nodes that would do, but for the pods on them.
func OthersLackRoom(message string) bool { return lacksRoom.MatchString(message) }

// UnderDiskPressure says whether the scheduler rules a node out for that.
func UnderDiskPressure(message string) bool { return strings.Contains(message, "disk-pressure") }

// MountTimedOut is true of the kubelet's summary, which follows the exact error and names none.
func MountTimedOut(message string) bool {
	return strings.HasPrefix(message, "Unable to attach or mount") || strings.HasPrefix(message, "Unable to mount volumes")
}

var ofAPIObject = regexp.MustCompile(`(?i)\b(?:secret|configmap)s? (?:\\?"|references|cache)|serviceaccounts? "|kube-api-access|not registered`)

// MountOfAPIObject says whether a mount fails over a Secret, a ConfigMap or a token, and not over storage.
func MountOfAPIObject(message string) bool { return ofAPIObject.MatchString(message) }

// RunsAsRoot says whether the kubelet refuses a container that was given no user ID.
func RunsAsRoot(message string) bool { return strings.Contains(message, "has runAsNonRoot and image") }

var deniedByOS = regexp.MustCompile(`(?i)permission denied|operation not permitted|read-only file system`)

// DeniedByOS says whether a process was refused something for its user or its security context.
func DeniedByOS(message string) bool { return deniedByOS.MatchString(message) }

var noSpace = regexp.MustCompile(`(?i)no space left on device|low on resource: (?:ephemeral-storage|inodes)|condition: \[DiskPressure\]|min-free-space-(?:percent|size)`)

// NoSpace says whether something failed for a full disk. Linux gives the same error when its limit on inotify watches is reached.
func NoSpace(message string) bool {
	ofWatches := strings.Contains(message, "inotify") || strings.Contains(message, "fsnotify")
	return noSpace.MatchString(message) && !ofWatches
}

var networkNotSetUp = regexp.MustCompile(`(?i)create pod network sandbox|setup network for sandbox|failed to set up (?:pod|sandbox container)|network is not ready`)

// NetworkNotSetUp says whether a pod's sandbox fails in the network plugin.
func NetworkNotSetUp(message string) bool { return networkNotSetUp.MatchString(message) }

var noConnection = regexp.MustCompile(`(?i)i/o timeout|no route to host|context deadline exceeded|Client\.Timeout|request canceled while waiting|connection timed out|TLS handshake timeout`)

// NoConnection says whether a request got no answer at all.
func NoConnection(message string) bool { return noConnection.MatchString(message) }

// MayBeNetwork says whether a complaint is one that a broken pod network gives.
func MayBeNetwork(message string) bool {
	return NoConnection(message) || strings.Contains(message, "currently unable to handle the request") || strings.Contains(message, "not ready: 503")
}

var lacksReplica = regexp.MustCompile(`UnavailablePod|UnavailableReplicas|requested instances are unavailable`)

// LacksMasterReplica says whether an operator complains of missing one of the replicas that it keeps on each master.
func LacksMasterReplica(message string) bool { return lacksReplica.MatchString(message) }
