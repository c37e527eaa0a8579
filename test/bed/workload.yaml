# A workload that makes drains real: its second pod cannot be evicted until the first one's replacement is ready.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels: {app: till}
  template:
    metadata:
      labels: {app: till}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {app: till}
      containers:
        - name: till
          image: busybox:1.37
          command: [sh, -c, "trap 'exit 0' TERM; echo open >/tmp/index.html; httpd -f -p 8080 -h /tmp & wait"]
          readinessProbe:
            httpGet: {port: 8080}
            initialDelaySeconds: 1
            periodSeconds: 2
            timeoutSeconds: 5
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: till
  namespace: shop
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: till}
