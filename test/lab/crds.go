package lab

import (
	"fmt"
	"os"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
)

// openShiftCRDs are the lab's own, or else those in some files.
func openShiftCRDs(files []string) (crds []*apiextensionsv1.CustomResourceDefinition, err error) {
	if len(files) == 0 {
		return []*apiextensionsv1.CustomResourceDefinition{
			kube.Schemaless("config.openshift.io", "ClusterVersion"),
			kube.Schemaless("config.openshift.io", "ClusterOperator", "co"),
			kube.Schemaless("config.openshift.io", "Infrastructure"),
			kube.Schemaless("machineconfiguration.openshift.io", "MachineConfigPool", "mcp"),
		}, nil
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		crds = append(crds, &apiextensionsv1.CustomResourceDefinition{})
		if err := yaml.Unmarshal(text, crds[len(crds)-1]); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return crds, nil
}
