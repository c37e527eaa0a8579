package fault

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// RebootNode costs a reboot. A forced one of a control-plane node takes an API server down with no warning.
var RebootNode = &Kind{
	Name:        "reboot-node",
	Keys:        []string{"mode", "node", "role"},
	Does:        "reboots a node, unless etcd would lose its quorum",
	modes:       []string{"graceful", "forced"},
	modeAliases: map[string]string{"force": "forced"}, // upstream's word
	draw: func(d *draws, s *Spec) {
		s.Mode = d.pick("graceful", "forced")
	},
	measure: func(m *measurer) {
		m.Effect.Nodes = m.Nodes
		m.Effect.Wide = true
		m.Effect.API = m.Mode == "forced" && slices.ContainsFunc(m.nodesHit(), timeline.ControlPlane)
		m.Effect.APIFailsLate = true
		parts := recovery.Nodes(m.t, m.instant(), m.nodesHit(), true)
		if m.hitCVONode() {
			m.Effect.CVO = true
			parts = append(parts, recovery.Leader(m.t, m.held(), false)...)
		}
		m.addImpact(m.instant(), m.allowances.Reboot, parts)
	},
}
