# A policy engine that sees every request is no evidence.
follows: 23m
timeline:
  0s:
    Pod queue/broker-0: {owner: StatefulSet/broker, spec.nodeName: w1, Ready: true}
    ValidatingWebhookConfiguration policies: {webhooks: [{name: all.example.com, rules: [{operations: ["*"], resources: ["*", pods/eviction]}]}]}
end: 2h
ended: stalled
want: {exit: 1, causes: [DrainBlocked worker unknown], says: [queue/broker-0], never: [all.example.com]}
