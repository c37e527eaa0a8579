package fault

import (
	"errors"
	"time"

	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// CutAPI costs the time to reconnect, and perhaps the cluster-version operator's lease.
var CutAPI = &Kind{
	Name:    "cut-api",
	Keys:    []string{"for", "target", "mode", "node", "port"},
	Does:    "cuts the cluster-version operator, a node or all clients off from the API",
	modes:   []string{"reject", "drop"},
	longest: 15 * time.Minute,
	validate: func(s Spec) error {
		if s.Node != "" && s.Target != "node" {
			return errors.New("node= needs target=node")
		}
		return nil
	},
	usual: true,
	draw: func(d *draws, s *Spec) {
		s.For = d.length
		s.Target = d.pick("cvo", "cvo", "node", "all")
		s.Mode = d.pick("reject", "drop")
		if d.plain {
			s.Target = "all"
		}
	},
	measure: measureCut,
}

func measureCut(m *measurer) {
	cut := m.held()
	var parts []recovery.Part
	if m.Target == "all" {
		m.Effect.API = true
		m.Effect.EveryNode = true
		parts = append(parts, recovery.API(m.t, cut)...)
	}
	if m.Target != "cvo" {
		m.Effect.Nodes = m.Nodes
		m.Effect.Wide = true
		parts = append(parts, recovery.Nodes(m.t, cut, m.nodesHit(), false)...)
	}
	allowance := m.allowances.Reconnect
	if m.Target != "node" || m.hitCVONode() {
		m.Effect.CVO = true
		parts = append(parts, recovery.Leader(m.t, cut, false)...)
		// A cut of a little over half the lease can already cost it.
		if cut.Length() >= recovery.LeaseDuration(m.t)/2 {
			allowance += recovery.Takeover(m.t)
		}
	}
	m.addImpact(cut, allowance, parts)
}
