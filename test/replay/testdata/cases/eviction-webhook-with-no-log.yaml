follows: 23m
timeline:
  0s:
    Pod queue/broker-0: {owner: StatefulSet/broker, spec.nodeName: w1, Ready: true}
    ValidatingWebhookConfiguration cleaner: {webhooks: [{name: cleaner.example.com, rules: [{operations: [CREATE], resources: [pods/eviction]}]}]}
    ValidatingWebhookConfiguration elsewhere: {webhooks: [{name: other.example.com, namespaceSelector: {matchLabels: {team: b}}, rules: [{operations: [CREATE], resources: [pods/eviction]}]}]}
end: 2h
ended: stalled
want: {exit: 1, causes: [EvictionDenied cleaner likely]}
