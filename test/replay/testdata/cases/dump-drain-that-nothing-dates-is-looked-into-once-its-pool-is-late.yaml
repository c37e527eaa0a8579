follows: 28m
timeline:
  16m:
    MachineConfigPool worker: {Updated: false}
logs:
  - {namespace: openshift-machine-config-operator, pod: machine-config-controller-a, container: c, text: "error when evicting pods/\"db-0\" -n \"shop\" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.\n"}
end: 80m
ended: timeout
dump: {exit: 1, checks: {drains: skip, pools complete: fail}, causes: [DrainBlocked shop/db-0 likely], says: [does not show since when]}
