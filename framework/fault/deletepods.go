package fault

import (
	"errors"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// DeletePods costs a restart for each pod.
var DeletePods = &Kind{
	Name:      "delete-pods",
	Keys:      []string{"namespace", "selector", "operator", "count", "every"},
	Does:      "deletes pods that a workload will replace",
	mostCount: 100,
	validate: func(s Spec) error {
		if s.Namespace == "" && s.Selector == "" && s.Operator == "" {
			return errors.New("delete-pods needs a scope: namespace=, selector= or operator=")
		}
		return nil
	},
	usual: true,
	draw: func(d *draws, s *Spec) {
		s.Operator = d.pick("dns", "network", "machine-config") // no cluster can switch these off
		s.Count = 1 + d.IntN(2)
		if d.plain {
			s.Operator = ""
			s.Namespace = "kube-system"
		}
	},
	measure: measureDeletions,
}

func measureDeletions(m *measurer) {
	m.Effect.Pods = true
	replacements := recovery.Replacements{}
	for _, pod := range m.Pods {
		hit := timeline.Span{From: pod.Deleted, To: pod.Deleted}
		parts := replacements.Of(m.t, pod)
		if pod.Namespace == acknowledgement.Namespace {
			m.Effect.CVO = true
			parts = append(parts, recovery.Leader(m.t, hit, true)...)
		}
		m.addImpact(hit, m.allowances.Restart, parts)
		for _, co := range timeline.At(pod.Deleted, m.t.Operators.In("")) {
			if slices.Contains(operators.LayoutOf(co).Namespaces, pod.Namespace) {
				m.Effect.Operators = append(m.Effect.Operators, co.Name)
			}
		}
	}
}
