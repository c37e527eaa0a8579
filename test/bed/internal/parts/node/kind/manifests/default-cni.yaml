# kind applies this file, and wants an object in it. The bed has no add-on to install here.
apiVersion: v1
kind: ConfigMap
metadata:
  name: kind-default-cni
  namespace: kube-public
