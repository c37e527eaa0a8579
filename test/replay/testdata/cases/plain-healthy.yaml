plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
end: 9m30s
ended: finished
want:
  state: completed
  checks: {connection/new: pass, Control plane: pass, ready and schedulable: pass, skew policy: pass, changes a version: pass}
  says: [3.5.21-0 to 3.6.5-0  in 1m08s, "to v1.34.3   in 30s", 1m40s of it while replacing etcd and kube-apiserver]
  never: [Resume]
  over: true
dump: {state: idle, everything: true, checks: {Control plane: pass, ready and schedulable: pass}}
