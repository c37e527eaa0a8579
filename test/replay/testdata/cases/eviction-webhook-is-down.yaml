follows: 23m
timeline:
  0s:
    Pod queue/broker-0: {owner: StatefulSet/broker, spec.nodeName: w1, Ready: true}
    ValidatingWebhookConfiguration cleaner: {webhooks: [{name: cleaner.example.com, rules: [{operations: [CREATE], resources: [pods/eviction]}]}]}
logs: [{namespace: openshift-machine-config-operator, pod: machine-config-controller-a, container: c, text: 'error when evicting pods/"broker-0" -n "queue": failed calling webhook "cleaner.example.com": no endpoints'}]
end: 2h
ended: stalled
want: {exit: 1, causes: [WebhookFailing cleaner confirmed]}
