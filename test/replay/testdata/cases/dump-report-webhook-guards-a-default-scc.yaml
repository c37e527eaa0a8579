# https://github.com/openshift/managed-cluster-validating-webhooks/pull/208
# A healthy webhook that protects the default SCCs refuses the release's own change to one. The messages are rebuilt.
follows: 8m
timeline:
  0s:
    ValidatingWebhookConfiguration sre-scc-validation: {webhooks: [{name: scc-validation.managed.openshift.io, failurePolicy: Ignore, rules: [{apiGroups: [security.openshift.io], operations: [UPDATE, DELETE], resources: [securitycontextconstraints]}], clientConfig: {service: {namespace: openshift-validation-webhook, name: validation-webhook}}}]}
    Pod openshift-validation-webhook/validation-webhook-a: {owner: DaemonSet/validation-webhook, spec.nodeName: m1, Ready: true}
    Pod openshift-cluster-version/cluster-version-operator-a: {owner: Deployment/cluster-version-operator, spec.nodeName: m1, Ready: true}
  14m:
    ClusterVersion version: {Failing: "True UpdatePayloadResourceForbidden: Could not update securitycontextconstraints \"hostnetwork-v2\" (96 of 900): the server has forbidden updates to this resource", Progressing: "True UpdatePayloadResourceForbidden: Unable to apply 4.20.1: the server is rejecting updates"}
logs:
  - namespace: openshift-cluster-version
    pod: cluster-version-operator-a
    container: main
    text: |
      E0105 12:58:10.100000       1 task.go:122] error running apply for securitycontextconstraints "hostnetwork-v2" (96 of 900): admission webhook "scc-validation.managed.openshift.io" denied the request: Modifying default SCCs [anyuid hostaccess hostmount-anyuid hostnetwork hostnetwork-v2 node-exporter nonroot nonroot-v2 privileged restricted restricted-v2] is not allowed
      I0105 12:58:30.100000       1 sync_worker.go:1170] Update error 96 of 900: UpdatePayloadResourceForbidden Could not update securitycontextconstraints "hostnetwork-v2" (96 of 900): the server has forbidden updates to this resource
end: 3h
dump: {everything: true, exit: 1, causes: ["ManifestRejected hostnetwork-v2 confirmed"], says: ["scc-validation.managed.openshift.io"]}
