package payload

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
)

// Shape is how a cluster departs from three control-plane nodes and three workers with every capability. The zero value does not.
type Shape struct {
	// Replicas, if set, is the most that a workload may have.
	Replicas int32
	// Anywhere lets every pod run on any node.
	Anywhere bool
	// Without names the operators that the cluster does not have.
	Without []string
}

// Operators are those of a cluster of this shape, in run-level order.
func (s Shape) Operators() (all []Operator) {
	for _, o := range operators {
		o.Role = s.role("master")
		if o.Operand != nil {
			operand := *o.Operand
			operand.Role = s.role(operand.Role)
			if s.Replicas > 0 {
				operand.Replicas = min(operand.Replicas, s.Replicas)
			}
			operand.Budget = operand.Budget && operand.Replicas > 1
			o.Operand = &operand
		}
		if !slices.Contains(s.Without, o.Name) {
			all = append(all, o)
		}
	}
	return all
}

func (s Shape) role(usual string) string {
	if s.Anywhere {
		return ""
	}
	return usual
}

// CVODeployment runs the cluster-version operator of a release.
func (s Shape) CVODeployment(r Release) *appsv1.Deployment {
	template := kube.PodTemplate(CVOName, r.Image(), s.role("master"))
	template.Spec.HostNetwork = true
	return kube.Deployment(CVONamespace, CVOName, 1, template)
}
