package operators

import (
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
)

// Layout is where an operator and its operands run.
type Layout struct {
	// Namespace and Deployment are its own, and empty for an operator that is not in the table.
	Namespace, Deployment string
	// Namespaces hold its own pods and its operands.
	Namespaces []string
}

// LayoutOf combines the table with the operator's relatedObjects. Those alone
// do not do: they are incomplete, and also name other operators' namespaces.
func LayoutOf(co *configv1.ClusterOperator) Layout {
	var layout Layout
	if row, known := layouts[co.Name]; known {
		layout.Namespace = "openshift-" + row.namespace
		layout.Deployment = row.deployment
		for _, namespace := range append([]string{row.namespace}, strings.Fields(row.operands)...) {
			layout.Namespaces = append(layout.Namespaces, "openshift-"+namespace)
		}
	}
	for _, related := range co.Status.RelatedObjects {
		isNewNamespace := related.Resource == "namespaces" && !slices.Contains(layout.Namespaces, related.Name)
		if isNewNamespace && (layout.Namespace == "" || !claimed(related.Name)) {
			layout.Namespaces = append(layout.Namespaces, related.Name)
		}
	}
	return layout
}

func claimed(namespace string) bool {
	short := strings.TrimPrefix(namespace, "openshift-")
	for _, row := range layouts {
		if row.namespace == short || slices.Contains(strings.Fields(row.operands), short) {
			return true
		}
	}
	return !strings.HasPrefix(namespace, "openshift-")
}

// Known lists the operators of OpenShift's releases.
func Known() []string { return slices.Sorted(maps.Keys(layouts)) }

// OwnerOf names the operator that a Deployment runs, or is "".
func OwnerOf(namespace, deployment string) string {
	for name, row := range layouts {
		if "openshift-"+row.namespace == namespace && row.deployment == deployment {
			return name
		}
	}
	return ""
}

// layouts leaves the "openshift-" off each namespace.
var layouts = map[string]struct{ namespace, deployment, operands string }{
	"authentication":                     {"authentication-operator", "authentication-operator", "authentication oauth-apiserver"},
	"baremetal":                          {"machine-api", "cluster-baremetal-operator", ""},
	"cloud-controller-manager":           {"cloud-controller-manager-operator", "cluster-cloud-controller-manager-operator", "cloud-controller-manager"},
	"cloud-credential":                   {"cloud-credential-operator", "cloud-credential-operator", ""},
	"cluster-api":                        {"cluster-api", "cluster-capi-operator", ""},
	"cluster-autoscaler":                 {"machine-api", "cluster-autoscaler-operator", ""},
	"config-operator":                    {"config-operator", "openshift-config-operator", ""},
	"console":                            {"console-operator", "console-operator", "console"},
	"control-plane-machine-set":          {"machine-api", "control-plane-machine-set-operator", ""},
	"csi-snapshot-controller":            {"cluster-storage-operator", "csi-snapshot-controller-operator", ""},
	"dns":                                {"dns-operator", "dns-operator", "dns"},
	"etcd":                               {"etcd-operator", "etcd-operator", "etcd"},
	"image-registry":                     {"image-registry", "cluster-image-registry-operator", ""},
	"ingress":                            {"ingress-operator", "ingress-operator", "ingress ingress-canary"},
	"insights":                           {"insights", "insights-operator", ""},
	"kube-apiserver":                     {"kube-apiserver-operator", "kube-apiserver-operator", "kube-apiserver"},
	"kube-controller-manager":            {"kube-controller-manager-operator", "kube-controller-manager-operator", "kube-controller-manager"},
	"kube-scheduler":                     {"kube-scheduler-operator", "openshift-kube-scheduler-operator", "kube-scheduler"},
	"kube-storage-version-migrator":      {"kube-storage-version-migrator-operator", "kube-storage-version-migrator-operator", "kube-storage-version-migrator"},
	"machine-api":                        {"machine-api", "machine-api-operator", ""},
	"machine-approver":                   {"cluster-machine-approver", "machine-approver", ""},
	"machine-config":                     {"machine-config-operator", "machine-config-operator", ""},
	"marketplace":                        {"marketplace", "marketplace-operator", ""},
	"monitoring":                         {"monitoring", "cluster-monitoring-operator", "user-workload-monitoring"},
	"network":                            {"network-operator", "network-operator", "ovn-kubernetes sdn multus network-diagnostics"},
	"node-tuning":                        {"cluster-node-tuning-operator", "cluster-node-tuning-operator", ""},
	"olm":                                {"cluster-olm-operator", "cluster-olm-operator", "catalogd operator-controller"},
	"openshift-apiserver":                {"apiserver-operator", "openshift-apiserver-operator", "apiserver"},
	"openshift-controller-manager":       {"controller-manager-operator", "openshift-controller-manager-operator", "controller-manager route-controller-manager"},
	"openshift-samples":                  {"cluster-samples-operator", "cluster-samples-operator", ""},
	"operator-lifecycle-manager":         {"operator-lifecycle-manager", "olm-operator", ""},
	"operator-lifecycle-manager-catalog": {"operator-lifecycle-manager", "catalog-operator", ""},
	"operator-lifecycle-manager-packageserver": {"operator-lifecycle-manager", "packageserver", ""},
	"service-ca": {"service-ca-operator", "service-ca-operator", "service-ca"},
	"storage":    {"cluster-storage-operator", "cluster-storage-operator", "cluster-csi-drivers"},
}
