follows: 10m10s
timeline:
  10m10s:
    Pod openshift-dns-operator/dns-operator-a: {deleted: true}
    Pod openshift-dns-operator/dns-operator-b: {owner: Deployment/dns-operator, spec.nodeName: m1, Ready: false, status.containerStatuses: [{name: operator, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 2, reason: Error}}}]}
logs: [{namespace: openshift-dns-operator, pod: dns-operator-b, container: operator, previous: true, text: "starting\npanic: \e[31mno config\e[0m ]]>\ngoroutine 1\n"}]
end: 2h
ended: stalled
want: {exit: 1, causes: [OperatorPodFailing openshift-dns-operator/dns-operator-b confirmed], says: ["container operator exits with code 2: panic: no config ]]>"]}
dump: {exit: 1, state: stuck, causes: [OperatorPodFailing openshift-dns-operator/dns-operator-b confirmed], says: ["panic: no config"]}
