# With watch.yaml and run.yaml: service account upgradecheck/canaries may also keep canaries and pollers.
# A role cannot be limited to namespaces that do not exist yet, so the admission policy does that.
# It needs Kubernetes 1.30 or OpenShift 4.17. Do not apply this file to an older cluster: the role alone may create pods anywhere.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: upgradecheck-canaries}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: ["*"], operations: ["*"], resources: [namespaces, configmaps, secrets, pods]}
      - {apiGroups: [apps, batch, policy, coordination.k8s.io], apiVersions: ["*"], operations: ["*"], resources: ["*"]}
  matchConditions:
    - {name: our-account, expression: "request.userInfo.username == 'system:serviceaccount:upgradecheck:canaries'"}
    - {name: not-the-admin-acks, expression: "!(request.operation == 'UPDATE' && request.resource.resource == 'configmaps' && request.name == 'admin-acks')"}
  variables:
    - name: target
      expression: "request.resource.resource != 'namespaces' ? dyn(namespaceObject) : request.operation == 'DELETE' ? oldObject : object"
    - name: labels
      expression: "variables.target.metadata.?labels.orValue({})"
  validations:
    - expression: >-
        variables.target.metadata.name.startsWith('upgradecheck-') &&
        variables.labels[?'app.kubernetes.io/managed-by'].orValue('') == 'upgradecheck' &&
        variables.labels[?'pod-security.kubernetes.io/enforce'].orValue('') == 'restricted'
      message: upgradecheck/canaries may write only to its own namespaces, under restricted pod security
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: upgradecheck-canaries}
spec: {policyName: upgradecheck-canaries, validationActions: [Deny]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: upgradecheck, name: canaries}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: upgradecheck-canaries}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [create, get, delete]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, patch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [create]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], resourceNames: [canary], verbs: [delete]}
  - {apiGroups: [""], resources: [configmaps, secrets], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps, secrets], resourceNames: [canary], verbs: [get]}
  - {apiGroups: [apps], resources: [deployments, daemonsets, statefulsets], verbs: [create]}
  - {apiGroups: [apps], resources: [deployments, daemonsets, statefulsets], resourceNames: [canary], verbs: [get]}
  # The pollers.
  - {apiGroups: [batch], resources: [jobs], verbs: [create, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [patch]}
  # The default image.
  - {apiGroups: [apps], resources: [daemonsets], resourceNames: [machine-config-daemon], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-canaries-watches}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-watch}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: canaries}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-canaries-runs}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-run}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: canaries}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: upgradecheck-canaries}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgradecheck-canaries}
subjects:
  - {kind: ServiceAccount, namespace: upgradecheck, name: canaries}
