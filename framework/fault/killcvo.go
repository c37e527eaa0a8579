package fault

import "github.com/upgradecheck/upgradecheck/monitors/recovery"

// KillCVO costs a whole lease, unless the operator is let release it.
var KillCVO = &Kind{
	Name:           "kill-cvo",
	Keys:           []string{"mode"},
	Does:           "kills the cluster-version operator, so that its lease is not released",
	modes:          []string{"hard", "graceful"},
	usual:          true,
	needsOpenShift: true,
	draw: func(d *draws, s *Spec) {
		s.Mode = d.pick("hard", "hard", "graceful")
	},
	measure: func(m *measurer) {
		m.Effect.CVO = true
		allowance := recovery.Takeover(m.t)
		if m.Mode == "graceful" {
			allowance = m.allowances.Restart
		}
		m.addImpact(m.instant(), allowance, recovery.Leader(m.t, m.instant(), true))
	},
}
