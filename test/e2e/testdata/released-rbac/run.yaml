# With watch.yaml: service account upgradecheck/run may also request an upgrade and acknowledge admin gates.
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: upgradecheck, name: run}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: upgradecheck-run}
rules:
  - {apiGroups: [config.openshift.io], resources: [clusterversions], resourceNames: [version], verbs: [get, patch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [admin-gates], verbs: [get]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [admin-acks], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-run-watches}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-watch}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: run}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-run}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-run}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: run}
