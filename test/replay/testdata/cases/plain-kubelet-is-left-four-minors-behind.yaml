plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  0s:
    Node three: {Ready: true, kubelet: v1.31.0}
    Node four: {Ready: true, kubelet: v1.30.9}
end: 9m30s
ended: finished
want: {exit: 1, causes: [VersionSkew four confirmed], says: [4 minors behind], never: [kubelet on three (]}
