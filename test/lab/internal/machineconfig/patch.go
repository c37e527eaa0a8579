package machineconfig

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
)

// nodePatch is one write to a node, as a merge patch.
type nodePatch struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
	Spec struct {
		Unschedulable *bool `json:"unschedulable,omitempty"`
	} `json:"spec"`
}

func (p nodePatch) annotate(key, value string) nodePatch {
	if p.Metadata.Annotations == nil {
		p.Metadata.Annotations = map[string]string{}
	}
	p.Metadata.Annotations[key] = value
	return p
}

func (p nodePatch) cordon(cordoned bool) nodePatch {
	p.Spec.Unschedulable = &cordoned
	return p
}

func (c *Controller) patch(ctx context.Context, name string, patch nodePatch) (node *corev1.Node, err error) {
	encoded, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	err = kube.Until(ctx, func() (err error) {
		node, err = c.Cluster.CoreV1().Nodes().Patch(ctx, name, types.MergePatchType, encoded, metav1.PatchOptions{})
		return err
	})
	return node, err
}

func (c *Controller) patchEach(ctx context.Context, name string, patches ...nodePatch) error {
	for _, patch := range patches {
		if _, err := c.patch(ctx, name, patch); err != nil {
			return err
		}
	}
	return nil
}
