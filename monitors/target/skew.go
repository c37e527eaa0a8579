package target

import (
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// Skew is a component that a hop would put too far from another.
type Skew struct {
	Subject ref.Object
	// Component is "kubelet" or the like. Skews of one component have one remedy.
	Component string
	// Text is a whole clause, and Remedy a sentence.
	Text, Remedy string
	// Inferred is set if the API server's version is not known, so that it may be newer than the kubelets'.
	Inferred bool
}

func skews(t *timeline.Timeline, m Measurement) []Skew {
	if !t.Plain() {
		return pausedKubelets(t, m)
	}
	instances := components.Instances(t)
	serverKnown := slices.ContainsFunc(instances, func(i components.Instance) bool { return i.Component == components.APIServer })
	from := m.From
	for _, hop := range m.Hops {
		if skew, bad := badHop(from, hop); bad {
			skew.Inferred = !serverKnown && from == m.From && hop.Kubernetes > from.Kubernetes
			return []Skew{skew}
		}
		from = hop
	}
	// Each hop brings every node along, so only the first can leave one too far behind.
	return leftBehind(instances, m.Hops[0])
}

func badHop(from, to Version) (Skew, bool) {
	skew := Skew{Subject: ref.Backend(recording.KubeAPI), Component: components.APIServer}
	switch {
	case to.Kubernetes < from.Kubernetes:
		skew.Text = fmt.Sprintf("%s is older than %s, and Kubernetes cannot go back a minor version", to.Name, from.Name)
		skew.Remedy = "name a later version; to go back, restore a backup of etcd"
	case to.Kubernetes > from.Kubernetes+1:
		skew.Text = fmt.Sprintf("%s is %d minor versions after %s, and the control plane may move only one at a time", to.Name, to.Kubernetes-from.Kubernetes, from.Name)
		skew.Remedy = fmt.Sprintf("upgrade to 1.%d first, and then one minor version at a time", from.Kubernetes+1)
	}
	return skew, skew.Text != ""
}

func leftBehind(instances []components.Instance, hop Version) (found []Skew) {
	for _, instance := range instances {
		behind := hop.Kubernetes - Parse(instance.Version).Kubernetes
		// kubeadm upgrades the servers together.
		onNode := instance.Component == components.Kubelet || instance.Component == components.Proxy
		if limit := components.MayLag(instance); onNode && behind > limit {
			found = append(found, Skew{
				Subject: instance.Ref(), Component: instance.Component,
				Text:   fmt.Sprintf("%s (%s) would be %s behind %s, and the limit is %d", instance.Label(), words.Excerpt(instance.Version), words.Count(behind, "minor"), hop.Name, limit),
				Remedy: fmt.Sprintf("upgrade %s to the control plane's present version first", instance.Component),
			})
		}
	}
	return found
}

// pausedKubelets follows kube-apiserver's operator: a kubelet may be one minor behind an odd version of OpenShift, and two behind an even one.
func pausedKubelets(t *timeline.Timeline, m Measurement) (found []Skew) {
	poolOf := drain.PoolFinder(t, t.End)
	for _, node := range timeline.At(t.End, t.Nodes.In("")) {
		pool := poolOf(node)
		kubelet := Parse(node.Status.NodeInfo.KubeletVersion)
		if pool == nil || !pool.Spec.Paused || kubelet.Name == "" {
			continue
		}
		for _, hop := range m.Hops {
			limit := 2 - (hop.Kubernetes-kubernetesIn[4])%2
			if behind := hop.Kubernetes - kubelet.Kubernetes; behind > limit && hop.Kubernetes > m.From.Kubernetes {
				found = append(found, Skew{
					Subject: ref.Node(node.Name), Component: components.Kubelet,
					Text: fmt.Sprintf("kubelet on %s (%s) would be %s behind %s while pool %s is paused, and the limit is %d",
						node.Name, words.Excerpt(kubelet.Name), words.Count(behind, "minor"), hop.Name, pool.Name, limit),
					Remedy: fmt.Sprintf("unpause pool %s, and let it finish, before the hop to %s", pool.Name, hop.Name),
				})
				break
			}
		}
	}
	return found
}
