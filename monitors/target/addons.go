package target

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/kinds/addons"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// AddOn is an installed operator that does not support a target.
type AddOn struct {
	ref.Object
	// Limit is the newest minor version that it supports, and Beyond the first hop that is past it.
	Limit  string
	Beyond Version
}

// incompatibleAddOns finds none for a patch update, which OLM never holds up.
func incompatibleAddOns(t *timeline.Timeline, m Measurement) (found []AddOn) {
	for _, installed := range timeline.At(t.End, timeline.Of[addons.ClusterServiceVersion](t).All()) {
		limit := Parse(installed.Annotations[kinds.MaxOpenShiftVersion])
		if limit.Name == "" || installed.Labels[kinds.CopiedFrom] != "" || t.Plain() {
			continue
		}
		beyond := slices.IndexFunc(m.Hops, func(hop Version) bool { return hop.Kubernetes > max(limit.Kubernetes, m.From.Kubernetes) })
		if beyond >= 0 {
			found = append(found, AddOn{ref.Object{Kind: installed.Kind, Namespace: installed.Namespace, Name: installed.Name}, limit.Name, m.Hops[beyond]})
		}
	}
	return found
}
