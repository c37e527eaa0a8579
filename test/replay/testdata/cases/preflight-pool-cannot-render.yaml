preflight: 4.20.1
timeline:
  0s:
    MachineConfigPool master: {Degraded: true, RenderDegraded: "True: parsing Ignition config failed for 99-custom"}
end: 1h
ended: finished
want: {exit: 1, state: idle, causes: [NodeUpdateFailed master confirmed], says: [delete the MachineConfig], never: [replace the machine]}
