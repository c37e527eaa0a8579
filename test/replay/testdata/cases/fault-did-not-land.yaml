follows: 33m
faults:
  - {spec: kill-cvo@accepted, error: no such process}
  - {spec: "delete-pods@after:9h,namespace=a", stage: planned}
end: 33m
ended: finished
want: {exit: 3, checks: {fault/kill-cvo: inconclusive, fault/delete-pods: inconclusive}, says: ["did not land: no such process", its trigger never came]}
