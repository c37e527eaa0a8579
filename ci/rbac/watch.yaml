# Service account upgradecheck/watch may run watch, preflight and explain. It can change nothing, and read no Secret.
apiVersion: v1
kind: Namespace
metadata: {name: upgradecheck}
---
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: upgradecheck, name: watch}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: upgradecheck-watch}
rules:
  - {apiGroups: [config.openshift.io], resources: [clusterversions, clusteroperators, infrastructures], verbs: [list, watch]}
  - {apiGroups: [machineconfiguration.openshift.io], resources: [machineconfigpools], verbs: [list, watch]}
  - {apiGroups: [""], resources: [namespaces, nodes, pods, events], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [deployments, daemonsets, statefulsets], verbs: [list, watch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [list, watch]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations], verbs: [list, watch]}
  # Optional: without these the run goes on, and a diagnosis has less to show.
  - {apiGroups: [""], resources: [resourcequotas, persistentvolumeclaims, persistentvolumes], verbs: [list, watch]}
  - {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [list, watch]}
  - {apiGroups: [apiregistration.k8s.io], resources: [apiservices], verbs: [list, watch]}
  - {apiGroups: [controlplane.operator.openshift.io], resources: [podnetworkconnectivitychecks], verbs: [list, watch]}
  - {apiGroups: [machineconfiguration.openshift.io], resources: [machineconfignodes], verbs: [list, watch]}
  - {apiGroups: [""], resources: [services], verbs: [list, watch]}
  # Optional, and read once: without these preflight says what it could not judge.
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], verbs: [list]}
  - {apiGroups: [apiserver.openshift.io], resources: [apirequestcounts], verbs: [list]}
  - {apiGroups: [operators.coreos.com], resources: [clusterserviceversions], verbs: [list]}
  - {apiGroups: [kubevirt.io], resources: [virtualmachineinstances], verbs: [list]}
  - {apiGroups: [longhorn.io], resources: [replicas, settings], verbs: [list]}
  - {nonResourceURLs: [/metrics], verbs: [get]}
  # The probes, and the authority of the routes.
  - {apiGroups: [""], resources: [namespaces], resourceNames: [default], verbs: [get]}
  - {apiGroups: [image.openshift.io], resources: [imagestreams], verbs: [list]}
  - {apiGroups: [route.openshift.io], resources: [routes], resourceNames: [console, oauth-openshift, thanos-querier], verbs: [get]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [default-ingress-cert], verbs: [get]}
  # Optional: the logs that a diagnosis asks for. Before 4.11, add get, list and watch on ConfigMap openshift-cluster-version/version.
  - {apiGroups: [""], resources: [pods, pods/log], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-watch}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-watch}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: watch}
---
# Only this account's tokens are shown to the thanos-querier route.
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: upgradecheck, name: alerts}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-alerts}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-monitoring-view}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: alerts}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: upgradecheck-alerts-token}
rules:
  - {apiGroups: [""], resources: [serviceaccounts/token], resourceNames: [alerts], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: upgradecheck, name: alerts-token}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-alerts-token}
subjects:
  - {kind: Group, apiGroup: rbac.authorization.k8s.io, name: "system:serviceaccounts:upgradecheck"}
