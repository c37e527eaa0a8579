follows: 28m
timeline:
  16m:
    MachineConfigPool worker: {Updated: false, Updating: true}
logs:
  - {namespace: openshift-machine-config-operator, pod: machine-config-controller-a, container: c, text: "error when evicting pods/\"db-0\" -n \"shop\" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.\n"}
end: 47m
ended: timeout
dump: {exit: 0, checks: {drains: warn}, causes: [DrainBlocked shop/db-0 likely], says: [w2 is still draining after 20m]}
