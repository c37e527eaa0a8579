package lab

import (
	"context"
	"fmt"
	"os"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
)

func installCRDs(ctx context.Context, clients *kube.Clients, files []string) error {
	crds := []*apiextensionsv1.CustomResourceDefinition{
		schemaless("config.openshift.io", "ClusterVersion"),
		schemaless("config.openshift.io", "ClusterOperator", "co"),
		schemaless("config.openshift.io", "Infrastructure"),
		schemaless("machineconfiguration.openshift.io", "MachineConfigPool", "mcp"),
	}
	if len(files) > 0 {
		crds = make([]*apiextensionsv1.CustomResourceDefinition, len(files))
	}
	for i, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		crds[i] = &apiextensionsv1.CustomResourceDefinition{}
		if err := yaml.Unmarshal(text, crds[i]); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	client, err := apiextensionsclient.NewForConfig(clients.REST)
	if err != nil {
		return err
	}
	for _, crd := range crds {
		if _, err := client.CustomResourceDefinitions().Create(ctx, crd, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// schemaless is a cluster-scoped kind with a status subresource and any fields.
func schemaless(group, kind string, shortNames ...string) *apiextensionsv1.CustomResourceDefinition {
	plural := strings.ToLower(kind) + "s"
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: group, Scope: apiextensionsv1.ClusterScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural, ShortNames: shortNames},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: "v1", Served: true, Storage: true,
				Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
				Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{
					Type: "object", XPreserveUnknownFields: new(true),
				}},
			}},
		},
	}
}
