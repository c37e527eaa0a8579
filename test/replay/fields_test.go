package replay

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
)

// fields is an object of any kind, or a change to one.
type fields map[string]any

// stamp is the cluster's timestamp: what a story opens with is a day old.
func (o offset) stamp() string {
	if o == 0 {
		return epoch.Add(-24 * time.Hour).Format(time.RFC3339)
	}
	return o.time().Format(time.RFC3339)
}

// parent returns the map that holds a dotted path's last key, and that key.
func (f fields) parent(path string) (map[string]any, string) {
	keys, at := strings.Split(path, "."), map[string]any(f)
	for _, key := range keys[:len(keys)-1] {
		if at[key] == nil {
			at[key] = map[string]any{}
		}
		at = at[key].(map[string]any)
	}
	return at, keys[len(keys)-1]
}

// set merges a map into a map, and replaces anything else.
func (f fields) set(path string, value any) {
	at, key := f.parent(path)
	have, haveMap := at[key].(map[string]any)
	if more, ok := value.(map[string]any); ok && haveMap {
		maps.Copy(have, more)
	} else if ok {
		at[key] = maps.Clone(more)
	} else {
		at[key] = value
	}
}

func (f fields) list(path string) []fields {
	at, key := f.parent(path)
	list, _ := at[key].([]fields)
	return list
}

func (f fields) apply(change fields, at offset) {
	for _, key := range slices.Sorted(maps.Keys(change)) {
		if unicode.IsUpper(rune(key[0])) {
			f.setCondition(key, fmt.Sprint(change[key]), at)
		} else if !f.expand(key, change[key], at) {
			f.set(key, change[key])
		}
	}
}

// setCondition reads "Status Reason: message", where all but the status is optional.
func (f fields) setCondition(kind, text string, at offset) {
	head, message, _ := strings.Cut(text, ": ")
	status, reason, _ := strings.Cut(head, " ")
	condition := fields{"type": kind, "status": strings.ToUpper(status[:1]) + status[1:], "reason": reason, "message": message, "lastTransitionTime": at.stamp()}
	conditions := f.list("status.conditions")
	i := slices.IndexFunc(conditions, func(c fields) bool { return c["type"] == kind })
	if i < 0 {
		f.set("status.conditions", append(conditions, condition))
		return
	}
	if conditions[i]["status"] == condition["status"] && reason != "Flapped" {
		condition["lastTransitionTime"] = conditions[i]["lastTransitionTime"]
	}
	conditions[i] = condition
}

// expand applies a shorthand, and says whether the key is one.
func (f fields) expand(key string, value any, at offset) bool {
	text := fmt.Sprint(value)
	release := map[string]any{"version": text, "image": "example.com/release@sha256:" + text}
	numbers := func(paths ...string) {
		for i, n := range value.([]any) {
			f.set(paths[i], n)
		}
	}
	switch key {
	case "request":
		f.set("spec.desiredUpdate", release)
		f.set("metadata.generation", 2+int(time.Duration(at).Seconds()))
	case "accept":
		f.set("status.desired", release)
		entry := fields{"state": "Partial", "startedTime": at.stamp()}
		maps.Copy(entry, release)
		f.set("status.history", append([]fields{entry}, f.list("status.history")...))
	case "complete":
		maps.Copy(f.list("status.history")[0], fields{"state": "Completed", "completionTime": at.stamp()})
	case "version":
		f.set("status.versions", []fields{{"name": "operator", "version": text}})
	case "machine":
		for name, annotation := range value.(map[string]any) {
			f.set("metadata.annotations", map[string]any{"machineconfiguration.openshift.io/" + name: annotation})
		}
	case "owner":
		kind, name, _ := strings.Cut(text, "/")
		f.set("metadata.labels", map[string]any{"app": name, "pod-template-hash": "5d4f"})
		if kind == "Deployment" {
			kind, name = "ReplicaSet", name+"-5d4f"
		}
		f.set("metadata.ownerReferences", []fields{{"kind": kind, "name": name, "controller": true}})
		f.set("status.phase", "Running")
	case "static":
		f.set("metadata.annotations", map[string]any{"kubernetes.io/config.mirror": "hash"})
		f.set("spec.nodeName", text)
		f.set("status.phase", "Running")
	case "image":
		f.set("spec.containers", []fields{{"name": "main", "image": text}})
	case "crashes":
		exit := fields{"terminated": fields{"exitCode": 1, "reason": "Error", "startedAt": at.stamp(), "finishedAt": at.stamp()}}
		backOff := fields{"waiting": fields{"reason": "CrashLoopBackOff"}}
		f.set("status.containerStatuses", []fields{{"name": "main", "restartCount": value, "state": backOff, "lastState": exit}})
	case "waiting":
		reason, message, _ := strings.Cut(text, ": ")
		f.set("status.containerStatuses", []fields{{"name": "main", "state": fields{"waiting": fields{"reason": reason, "message": message}}}})
	case "kubelet":
		f.set("status.nodeInfo.kubeletVersion", text)
	case "generation":
		numbers("metadata.generation", "status.observedGeneration")
	case "pods":
		if f["kind"] == "DaemonSet" {
			numbers("status.updatedNumberScheduled", "status.numberAvailable", "status.desiredNumberScheduled")
			f.set("status.currentNumberScheduled", value.([]any)[2])
		} else {
			numbers("status.updatedReplicas", "status.availableReplicas", "spec.replicas")
			f.set("status.replicas", value.([]any)[2])
		}
	case "healthy":
		numbers("status.currentHealthy", "status.desiredHealthy", "status.expectedPods", "status.disruptionsAllowed")
	case "selects":
		f.set("spec.selector.matchLabels", map[string]any{"app": text})
	case "updated":
		numbers("status.updatedMachineCount", "status.machineCount")
	default:
		return false
	}
	return true
}
