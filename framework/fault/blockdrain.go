package fault

import (
	"time"

	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// BlockDrain costs the time for which it holds, and the drain's next try.
var BlockDrain = &Kind{
	Name:       "block-drain",
	Keys:       []string{"for", "node", "role"},
	Does:       "holds one node's drain with a Job and a PDB",
	HoldsDrain: true,
	longest:    2 * time.Hour,
	usual:      true,
	draw: func(d *draws, s *Spec) {
		s.For = d.length
		s.Trigger.Phase = "drain"
	},
	measure: func(m *measurer) {
		m.Effect.Drains = m.Nodes
		m.Effect.Operators = []string{"machine-config"}
		for _, node := range m.nodesHit() {
			if pool := drain.PoolOf(m.t, node, m.From); pool != nil {
				m.Effect.Pools = append(m.Effect.Pools, pool.Name)
			}
			m.addImpact(m.held(), m.allowances.Reconnect, recovery.Drain(m.t, m.held(), node.Name))
		}
	},
}
