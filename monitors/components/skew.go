package components

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Instance is one running copy of a component that carries Kubernetes' own version.
type Instance struct {
	Component string
	// Node and Pod are empty where they do not apply, or are not known.
	Node, Pod string
	Version   string
	parsed    *version.Version
}

// Label is its component, with its node if that is known.
func (i Instance) Label() string {
	return Component{Name: i.Component, Node: i.Node}.Label()
}

func (i Instance) minor() int { return int(i.parsed.Minor()) }

func (i Instance) release() [2]uint { return [2]uint{i.parsed.Minor(), i.parsed.Patch()} }

func compareVersions(a, b Instance) int {
	return cmp.Or(cmp.Compare(a.minor(), b.minor()), cmp.Compare(a.parsed.Patch(), b.parsed.Patch()))
}

// Instances lists those at the end of a timeline. One whose version is not of the form 1.x.y is left out, since an image may have a tag of its builder's own.
func Instances(t *timeline.Timeline) (all []Instance) {
	add := func(instance Instance) {
		parsed, err := version.ParseGeneric(instance.Version)
		if err == nil && parsed.Major() == 1 && len(parsed.Components()) >= 3 {
			instance.parsed = parsed
			all = append(all, instance)
		}
	}
	for _, name := range []string{APIServer, ControllerManager, Scheduler, Proxy} {
		for _, pod := range Pods(t, name, t.End) {
			add(Instance{Component: name, Node: pod.Spec.NodeName, Pod: pod.Name, Version: VersionOf(pod)})
		}
	}
	if len(only(APIServer, all)) == 0 {
		for _, answer := range currentServers(t) {
			add(Instance{Component: APIServer, Version: answer})
		}
	}
	for _, node := range timeline.At(t.End, t.Nodes.In("")) {
		add(Instance{Component: Kubelet, Node: node.Name, Version: kubeletVersion(node)})
	}
	return all
}

// currentServers is the API servers' last answer, unless that was only the one from before an upgrade.
func currentServers(t *timeline.Timeline) []string {
	if len(t.Servers) == 0 {
		return nil
	}
	last := t.Servers[len(t.Servers)-1]
	askedSinceCommand := t.Command.Exited() && !last.Time.Before(t.Command.Ended)
	if askedSinceCommand || t.End.Sub(last.Time) < usualLag {
		return *last.Object
	}
	return nil
}

func only(component string, all []Instance) (own []Instance) {
	for _, instance := range all {
		if instance.Component == component {
			own = append(own, instance)
		}
	}
	return own
}

// Mixed says whether the components are on different versions, as they are in the middle of an upgrade.
func Mixed(t *timeline.Timeline) bool {
	all := Instances(t)
	for _, instance := range all {
		// The last is a kubelet, if there is one.
		other := all[len(all)-1]
		differs := instance.release() != other.release()
		// Providers release kube-proxy's patches on a schedule of their own.
		if instance.Component == Proxy {
			differs = instance.minor() != other.minor()
		}
		if differs {
			return true
		}
	}
	return false
}

// Began estimates when the upgrade to the newest version began, from the creation of what runs that. It is zero if nothing tells.
func Began(t *timeline.Timeline) (began time.Time) {
	all := Instances(t)
	if len(all) == 0 {
		return time.Time{}
	}
	newest := slices.MaxFunc(all, compareVersions)
	var firstNewNode, lastOldNode time.Time
	for _, instance := range all {
		isNew := instance.release() == newest.release()
		if instance.Component != Kubelet {
			if pod := t.Pods.Series(Namespace, instance.Pod).At(t.End); pod != nil && isNew {
				began = timeline.Earliest(began, pod.CreationTimestamp.UTC())
			}
			continue
		}
		created := t.Nodes.Series("", instance.Node).At(t.End).CreationTimestamp.UTC()
		if isNew {
			firstNewNode = timeline.Earliest(firstNewNode, created)
		} else {
			lastOldNode = timeline.Latest(lastOldNode, created)
		}
	}
	// A node that was upgraded in place is older than its upgrade.
	if firstNewNode.After(lastOldNode) && !lastOldNode.IsZero() {
		began = timeline.Earliest(began, firstNewNode)
	}
	return began
}

// beganMargin allows for Began being late: a new kubelet makes the static pods anew.
const beganMargin = time.Hour

// Predates says whether a time is known to lie before the upgrade that a snapshot shows.
func Predates(t *timeline.Timeline, at time.Time) bool {
	return at.Before(Began(t).Add(-beganMargin))
}

// Skew is an instance that is further from another than the version skew policy allows.
type Skew struct {
	Instance
	Other Instance
	// Limit is how many minors it may be behind.
	Limit int
}

// Behind is by how many minors it is older than the other. It is negative for one that is newer.
func (s Skew) Behind() int { return s.Other.minor() - s.minor() }

// String says which two components are how far apart.
func (s Skew) String() string {
	own := fmt.Sprintf("%s (%s)", s.Label(), words.Excerpt(s.Version))
	other := fmt.Sprintf("%s (%s)", s.Other.Label(), words.Excerpt(s.Other.Version))
	if s.Behind() < 0 {
		return fmt.Sprintf("%s is newer than %s, which is never supported", own, other)
	}
	return fmt.Sprintf("%s is %s behind %s, and the limit is %d", own, words.Count(s.Behind(), "minor"), other, s.Limit)
}

// Ref is its pod, or else its node, or else the API server's backend.
func (i Instance) Ref() ref.Object {
	switch {
	case i.Pod != "":
		return ref.PodNamed(Namespace, i.Pod)
	case i.Node != "":
		return ref.Node(i.Node)
	}
	return ref.Backend(recording.KubeAPI)
}

// Skews follows https://kubernetes.io/releases/version-skew-policy/. It gives at most one for each instance.
func Skews(all []Instance) (skews []Skew) {
	servers := only(APIServer, all)
	// Where no server's version is known, it is at least that of the newest kubelet.
	leaders := servers
	if len(leaders) == 0 {
		leaders = only(Kubelet, all)
	}
	if len(leaders) == 0 {
		return nil
	}
	newest := slices.MaxFunc(leaders, compareVersions)
	for _, instance := range all {
		limit := MayLag(instance)
		server, known := serverOf(instance, servers)
		switch {
		case newest.minor()-instance.minor() > limit:
			skews = append(skews, Skew{Instance: instance, Other: newest, Limit: limit})
		case known && instance.minor() > server.minor():
			skews = append(skews, Skew{Instance: instance, Other: server, Limit: limit})
		}
	}
	return skews
}

// MayLag is by how many minors an instance may be older than the API server.
func MayLag(instance Instance) int {
	const firstToLagThree = 25
	switch {
	case instance.Component != Kubelet && instance.Component != Proxy:
		return 1
	case instance.minor() < firstToLagThree:
		return 2
	}
	return 3
}

// serverOf is the API server that an instance must not be newer than. kubeadm upgrades one
// control-plane node at a time, and before 1.28 it rolled kube-proxy after the first.
func serverOf(instance Instance, servers []Instance) (Instance, bool) {
	if len(servers) == 0 || instance.Component == APIServer {
		return Instance{}, false
	}
	local := slices.IndexFunc(servers, func(server Instance) bool { return server.Node == instance.Node })
	switch {
	case instance.Component != Proxy && local >= 0:
		return servers[local], true
	case instance.Component == Kubelet && servers[0].Node != "":
		return slices.MinFunc(servers, compareVersions), true
	}
	return slices.MaxFunc(servers, compareVersions), true
}
