plain: true
unlisted: [Pod]
end: 1m
dump: {exit: 3, checks: {Control plane: inconclusive}, says: ["kubectl get nodes,pods"]}
