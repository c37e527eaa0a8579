package dump

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// guessType knows an object with no kind by a field that only its kind has.
func guessType(value []byte) metav1.TypeMeta {
	var top map[string]jsontext.Value
	if unmarshal(value, &top) != nil || top["metadata"] == nil {
		return metav1.TypeMeta{}
	}
	parts := map[string]map[string]jsontext.Value{"": top}
	for _, name := range []string{"spec", "status"} {
		var part map[string]jsontext.Value
		_ = unmarshal(top[name], &part) // one that is absent has no field
		parts[name] = part
	}
	for _, sign := range [][3]string{
		{"spec", "clusterID", "ClusterVersion"}, {"status", "versionHash", "ClusterVersion"},
		{"status", "relatedObjects", "ClusterOperator"}, {"status", "extension", "ClusterOperator"}, {"status", "versions", "ClusterOperator"},
		{"status", "machineCount", "MachineConfigPool"}, {"status", "infrastructureName", "Infrastructure"}, {"status", "controlPlaneTopology", "Infrastructure"},
		{"status", "nodeInfo", "Node"}, {"spec", "containers", "Pod"}, {"", "involvedObject", "Event"}, {"", "regarding", "Event"},
		{"status", "disruptionsAllowed", "PodDisruptionBudget"}, {"status", "desiredNumberScheduled", "DaemonSet"}, {"spec", "podManagementPolicy", "StatefulSet"},
		{"spec", "progressDeadlineSeconds", "Deployment"}, {"spec", "leaseDurationSeconds", "Lease"}, {"spec", "finalizers", "Namespace"},
	} {
		if parts[sign[0]][sign[1]] != nil {
			var version string
			_ = unmarshal(top["apiVersion"], &version) // it may be absent too
			return metav1.TypeMeta{Kind: sign[2], APIVersion: version}
		}
	}
	switch hooks := string(top["webhooks"]); {
	case strings.Contains(hooks, `"reinvocationPolicy"`):
		return metav1.TypeMeta{Kind: "MutatingWebhookConfiguration"}
	case hooks != "":
		return metav1.TypeMeta{Kind: "ValidatingWebhookConfiguration"}
	case strings.Contains(string(top["metadata"]), "machineconfiguration.openshift.io/currentConfig"):
		return metav1.TypeMeta{Kind: "Node"}
	}
	return metav1.TypeMeta{}
}
