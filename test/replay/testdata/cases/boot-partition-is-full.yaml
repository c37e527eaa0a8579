follows: 24m
timeline:
  0s:
    Pod openshift-machine-config-operator/machine-config-daemon-a: {owner: DaemonSet/machine-config-daemon, spec.nodeName: w1, Ready: true}
  27m:
    Node w1: {Ready: true, machine: {state: Degraded, reason: 'unexpected on-disk state validating against new: expected target osImageURL "a", have "b"'}}
    MachineConfigPool worker: {Degraded: true}
logs: [{namespace: openshift-machine-config-operator, pod: machine-config-daemon-a, container: c, text: "Warning: failed to finalize previous deployment\n         error: Installing kernel: regfile copy: No space left on device\n"}]
end: 2h
ended: stalled
want: {exit: 1, causes: [NodeDiskFull w1 confirmed], says: [Installing kernel], never: [hand edit]}
