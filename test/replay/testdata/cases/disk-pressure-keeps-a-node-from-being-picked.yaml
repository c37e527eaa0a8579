follows: 27m
timeline:
  26m:
    Node w2: {DiskPressure: "True KubeletHasDiskPressure: kubelet has disk pressure"}
end: 2h5m
ended: stalled
want: {exit: 1, causes: [NodeDiskFull w2 confirmed]}
