# The image, the user and the data are filled in. Under OpenShift's SCCs the cluster picks the user and the seccomp profile.
apiVersion: v1
kind: ConfigMap
metadata: {name: canary}
---
apiVersion: v1
kind: Secret
metadata: {name: canary}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: canary}
spec:
  replicas: 2
  selector: {matchLabels: {upgradecheck/canary: deployment}}
  template:
    metadata: {labels: {upgradecheck/canary: deployment}}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {upgradecheck/canary: deployment}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: canary}
spec:
  selector: {matchLabels: {upgradecheck/canary: daemonset}}
  template:
    metadata: {labels: {upgradecheck/canary: daemonset}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: canary}
spec:
  replicas: 1
  serviceName: canary
  selector: {matchLabels: {upgradecheck/canary: statefulset}}
  template:
    metadata: {labels: {upgradecheck/canary: statefulset}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: canary}
spec:
  minAvailable: 1
  # A canary that is broken must not hold a drain up.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {matchLabels: {upgradecheck/canary: deployment}}
