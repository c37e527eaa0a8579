# https://github.com/hitachienergy/epiphany/issues/2380
# Istio's gateway and control plane each have one replica and a PDB that wants one, so the drain hangs for hours.
plain: true
follows: 7m
timeline:
  0s:
    Deployment istio-system/istio-ingressgateway: {generation: [1, 1], pods: [1, 1, 1]}
    Pod istio-system/istio-ingressgateway-a: {owner: Deployment/istio-ingressgateway, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget istio-system/istio-ingressgateway: {selects: istio-ingressgateway, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
    Deployment istio-system/istiod: {generation: [1, 1], pods: [1, 1, 1]}
    Pod istio-system/istiod-a: {owner: Deployment/istiod, spec.nodeName: w2, Ready: true}
    PodDisruptionBudget istio-system/istiod: {selects: istiod, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
end: 3h
dump: {everything: true, exit: 1, causes: ["BudgetImpossible istio-system/istio-ingressgateway confirmed"], says: ["istio-ingressgateway"]}
