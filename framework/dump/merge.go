package dump

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

type key struct{ kind, namespace, name string }

func keyOf(o kinds.Object) key { return key{kindOf(o), o.GetNamespace(), o.GetName()} }

// merge keeps the newest version of each object, and drops those that a later list shows to have been deleted.
func (d *Dump) merge() {
	d.objects = map[key]found{}
	for _, file := range d.files {
		for _, o := range file.objects {
			if have, twice := d.objects[keyOf(o)]; !twice || newer(o, have) {
				d.objects[keyOf(o)] = o
			}
		}
	}
	inScope := map[recording.Listed][]key{}
	for k := range d.objects {
		everywhere := recording.Listed{Kind: k.kind}
		inScope[everywhere] = append(inScope[everywhere], k)
		if k.namespace != "" {
			own := recording.Listed{Kind: k.kind, Namespace: k.namespace}
			inScope[own] = append(inScope[own], k)
		}
	}
	var deleted []key
	for _, file := range d.files {
		for _, listed := range file.listed {
			deleted = append(deleted, d.deletedBefore(file, listed.Kind, inScope[listed])...)
		}
	}
	for _, k := range deleted {
		delete(d.objects, k)
	}
}

// revision is an object's resourceVersion, which is a counter in every real cluster. One that is absent is 0.
func (f found) revision() uint64 {
	revision, _ := strconv.ParseUint(f.version, 10, 64)
	return revision
}

func newer(a, b found) bool {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.revision(), b.revision())) > 0
}

// deletedBefore finds those of some objects that a file's list of their kind lacks, although they are older than it.
func (d *Dump) deletedBefore(file *contents, kind string, known []key) (deleted []key) {
	listed := map[key]bool{}
	kindsInFile := map[string]bool{}
	var revision uint64
	for _, o := range file.objects {
		kindsInFile[kindOf(o)] = true
		revision = max(revision, o.revision())
		if kindOf(o) == kind {
			listed[keyOf(o)] = true
		}
	}
	// A list may have been made with a selector. One of several kinds seldom is, and nor is one that has most of what is known.
	whole := len(kindsInFile) > 2 || 2*len(listed) > len(known)
	if !whole || !kinds.Named(kind).ComesAndGoes || (kind == "Node" && !d.hasEachRole(listed, known)) {
		return nil
	}
	for _, k := range known {
		older := d.objects[k].revision()
		if !listed[k] && older > 0 && older < revision && d.isLater(file, d.objects[k]) {
			deleted = append(deleted, k)
		}
	}
	return deleted
}

// isLater says whether a file was saved well after the one that an object came from, and not as another part of the same dump.
func (d *Dump) isLater(file *contents, o found) bool {
	if file.input != o.file.input {
		return d.inputs[file.input].taken.Sub(d.inputs[o.file.input].taken) > sameDump
	}
	// Within one folder, only a newer version of something that both files have shows which is later.
	return file.replaces[o.file]
}

// noteReplacements finds the files of one input that have newer versions of another's objects.
func (d *Dump) noteReplacements() {
	first := map[key]found{}
	for _, file := range d.files {
		file.replaces = map[*contents]bool{}
		for _, o := range file.objects {
			other, twice := first[keyOf(o)]
			switch {
			case !twice:
				first[keyOf(o)] = o
			case newer(o, other):
				file.replaces[other.file] = true
			case newer(other, o):
				other.file.replaces[file] = true
			}
		}
	}
}

// hasEachRole tells a list of all nodes from one of the workers, or of the control plane.
func (d *Dump) hasEachRole(listed map[key]bool, known []key) bool {
	roles := map[bool]bool{}
	for _, k := range known {
		controlPlane := timeline.ControlPlane(d.objects[k].Object.(*corev1.Node))
		roles[controlPlane] = roles[controlPlane] || listed[k]
	}
	for _, hasRole := range roles {
		if !hasRole {
			return false
		}
	}
	return true
}
