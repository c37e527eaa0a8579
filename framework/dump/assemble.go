package dump

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// assemble makes one cluster at one time of all the files.
func (d *Dump) assemble() error {
	d.noteProblems()
	d.date()
	d.noteReplacements()
	d.merge()
	if len(d.objects) == 0 {
		return d.nothingUsable()
	}
	if err := d.oneCluster(); err != nil {
		return err
	}
	for _, file := range d.files {
		d.listed = append(d.listed, file.listed...)
		d.heldLogs = append(d.heldLogs, file.logs...)
		file.objects = nil
	}
	d.files = nil
	d.maskEvents()
	return nil
}

// maskEvents takes the pods' secrets out of their namespace's events. The kubelet repeats a probe's command, with those filled in.
func (d *Dump) maskEvents() {
	secrets := map[string]redact.Secrets{}
	for k, o := range d.objects {
		secrets[k.namespace] = secrets[k.namespace].With(o.secrets...)
	}
	for k, o := range d.objects {
		if event, isEvent := o.Object.(*corev1.Event); isEvent && len(secrets[k.namespace]) > 0 {
			event.Message = secrets[k.namespace].Redact(event.Message)
		}
	}
}

func (d *Dump) nothingUsable() error {
	var paths []string
	for _, in := range d.inputs {
		paths = append(paths, in.path)
	}
	text := "nothing usable is in " + words.List(paths)
	for _, problem := range d.snapshot.Problems[:min(len(d.snapshot.Problems), 10)] {
		text += "\n  " + problem
	}
	return fmt.Errorf("%s\nLooked for a recording, and for ClusterVersion, ClusterOperators, MachineConfigPools, nodes, pods, PDBs, workloads, leases and events "+
		"as YAML or JSON, loose or in a must-gather, an inspect, gather-extra, Insights, cluster-info or support-bundle dump. To make one: %s", text, collectAll)
}

// oneCluster compares what stays the same for a cluster's whole life.
func (d *Dump) oneCluster() error {
	type claim struct{ value, path string }
	claims := map[string]claim{}
	nodesOf := map[int]map[string]string{}
	controlPlane := map[string]bool{}
	filesOf := map[int]int{}
	for _, file := range d.files {
		filesOf[file.input]++
	}
	for _, file := range d.files {
		for _, o := range file.objects {
			for _, mark := range identity(o.Object) {
				if have, known := claims[mark.what]; known && mark.value != "" && have.value != mark.value {
					return differentClusters(have.path, file.path, fmt.Sprintf("the %s is %s in one and %s in the other", mark.what, have.value, mark.value))
				} else if !known && mark.value != "" {
					claims[mark.what] = claim{mark.value, file.path}
				}
			}
			if kindOf(o) == "Node" && (slices.Contains(file.listed, recording.Listed{Kind: "Node"}) || filesOf[file.input] > 1) {
				if nodesOf[file.input] == nil {
					nodesOf[file.input] = map[string]string{}
				}
				nodesOf[file.input][o.GetName()] = file.path
				controlPlane[o.GetName()] = timeline.ControlPlane(o.Object.(*corev1.Node))
			}
		}
	}
	return shareNodes(nodesOf, controlPlane)
}

// shareNodes is for clusters with no ID. Lists of nodes may have been split by role, so only those with a control plane each are compared.
func shareNodes(nodesOf map[int]map[string]string, controlPlane map[string]bool) error {
	var first map[string]string
	var firstPath string
	for _, input := range slices.Sorted(maps.Keys(nodesOf)) {
		nodes := nodesOf[input]
		names := slices.Sorted(maps.Keys(nodes))
		i := slices.IndexFunc(names, func(name string) bool {
			return controlPlane[name]
		})
		switch {
		case i < 0:
		case first == nil:
			first = nodes
			firstPath = nodes[names[i]]
		case !slices.ContainsFunc(names, func(name string) bool { return first[name] != "" }):
			return differentClusters(firstPath, nodes[names[i]], "they have no node in common")
		}
	}
	return nil
}

type mark struct{ what, value string }

func identity(object kinds.Object) []mark {
	const versionUID = "UID of the ClusterVersion"
	switch o := object.(type) {
	case *configv1.ClusterVersion:
		return []mark{{"cluster ID", string(o.Spec.ClusterID)}, {versionUID, string(o.UID)}}
	case *configv1.Infrastructure:
		return []mark{{"UID of the Infrastructure", string(o.UID)}}
	case *configv1.ClusterOperator:
		for _, owner := range o.OwnerReferences {
			if owner.Kind == "ClusterVersion" {
				return []mark{{versionUID, string(owner.UID)}}
			}
		}
	case *corev1.Namespace:
		if o.Name == "kube-system" {
			return []mark{{"UID of namespace kube-system", string(o.UID)}}
		}
	}
	return nil
}

func differentClusters(a, b, why string) error {
	return fmt.Errorf("%s and %s are of two different clusters: %s; give one cluster's files at a time", a, b, why)
}

// plainKubernetes needs nodes to tell, since every node of OpenShift is marked as one, or a static pod in kube-system, where OpenShift has none.
func (d *Dump) plainKubernetes() bool {
	shown := false
	for k, o := range d.objects {
		if strings.HasPrefix(k.namespace, "openshift") || strings.Contains(o.GetObjectKind().GroupVersionKind().Group, "openshift") {
			return false
		}
		if pod, isPod := o.Object.(*corev1.Pod); isPod && k.namespace == "kube-system" && timeline.Static(pod) {
			shown = true
		}
		if k.kind == "Node" {
			shown = true
			for name := range maps.Keys(o.GetAnnotations()) {
				if strings.Contains(name, "openshift.io/") {
					return false
				}
			}
			if o.GetLabels()["node.openshift.io/os_id"] != "" {
				return false
			}
		}
	}
	return shown
}

// Entries gives a recording that lacks only its logs and its end line.
func (d *Dump) Entries() []recording.Entry {
	header := recording.Header{Version: recording.Version, Command: "explain", Snapshot: &d.snapshot}
	entries := []recording.Entry{{Type: recording.TypeHeader, Header: &header}}
	listed := slices.Clone(d.listed)
	plain := d.plainKubernetes()
	for _, kind := range kinds.All() {
		if plain && strings.HasSuffix(kind.Group, ".openshift.io") {
			listed = append(listed, recording.Listed{Kind: kind.Kind, Absent: true})
		}
	}
	keys := slices.SortedFunc(maps.Keys(d.objects), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	})
	for _, k := range keys {
		// Dumps keep cluster-scoped objects in a file each, but take all or none of a kind.
		if k.namespace == "" && k.kind != "Namespace" {
			listed = append(listed, recording.Listed{Kind: k.kind})
		}
		entries = append(entries, recording.Entry{Type: recording.TypeAdded, Object: d.objects[k].Object})
	}
	// What could not be read may exist.
	listed = slices.DeleteFunc(listed, func(l recording.Listed) bool {
		return !l.Absent && l.Namespace == "" && slices.ContainsFunc(d.snapshot.Unread, func(lost recording.Unread) bool { return lost.Kind == l.Kind })
	})
	slices.SortFunc(listed, func(a, b recording.Listed) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace))
	})
	for _, l := range slices.Compact(listed) {
		entries = append(entries, recording.Entry{Type: recording.TypeListed, Listed: &l})
	}
	for i := range entries {
		entries[i].Time = d.snapshot.To
	}
	return entries
}
