plain: true
command: {started: 1m, ended: 3m}
timeline:
  2m: {Node w1: {kubelet: v1.34.3}, Node w2: {kubelet: v1.34.3}}
end: 3m30s
ended: finished
want: &broken {exit: 1, state: stuck, checks: {skew policy: fail}, causes: [VersionSkew w1 confirmed], says: [is newer than kube-apiserver on cp, upgrade the API servers first]}
dump: *broken
