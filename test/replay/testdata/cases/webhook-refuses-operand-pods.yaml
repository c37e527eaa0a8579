follows: 11m
timeline:
  0s:
    MutatingWebhookConfiguration policies: {webhooks: [{name: mutate.example.com, clientConfig: {service: {namespace: policy, name: engine}}}]}
  11m:
    DaemonSet openshift-dns/dns-default: {pods: [0, 2, 3]}
  12m:
    DaemonSet openshift-dns/dns-default: {status.currentNumberScheduled: 2}
    Event openshift-dns/dns-default.1: {type: Warning, reason: FailedCreate, count: 40, lastTimestamp: "2026-01-05T10:12:00Z", involvedObject: {kind: DaemonSet, name: dns-default}, message: "Error creating: Internal error occurred: failed calling webhook \"mutate.example.com\": no endpoints available"}
end: 2h
ended: stalled
want: {exit: 1, causes: [WebhookFailing policies confirmed], victims: [dns], says: [Service policy/engine]}
