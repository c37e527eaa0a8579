# With watch.yaml and run.yaml: service account upgradecheck/faults may also inject faults, keep canaries and run cleanup.
# It creates privileged pods, so it is as good as root on every node.
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: upgradecheck, name: faults}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: upgradecheck-faults}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [create, get, patch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [create, get, patch, delete, deletecollection]}
  - {apiGroups: [""], resources: [nodes], verbs: [get]}
  - {apiGroups: [batch], resources: [jobs], verbs: [create, patch, delete, deletecollection]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [create, delete, deletecollection]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, get, patch]}
  - {apiGroups: [config.openshift.io], resources: [clusteroperators], verbs: [get]}
  - {apiGroups: [apps], resources: [daemonsets], resourceNames: [machine-config-daemon], verbs: [get]}
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
  # The canaries.
  - {apiGroups: [""], resources: [configmaps, secrets], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps, secrets], resourceNames: [canary], verbs: [get]}
  - {apiGroups: [apps], resources: [deployments, daemonsets, statefulsets], verbs: [create]}
  - {apiGroups: [apps], resources: [deployments, daemonsets, statefulsets], resourceNames: [canary], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-faults-watches}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-watch}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: faults}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-faults-runs}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-run}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: faults}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-faults}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-faults}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: faults}
