apiVersion: v1
kind: Pod
metadata:
  annotations:
    k8s.v1.cni.cncf.io/network-status: |-
      [{
          "name": "ovn",
          "ips": ["10.129.0.7"]
      }]
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    app: operand
    pod-template-hash: 7c4975f766
  name: POD
  namespace: NAMESPACE
  ownerReferences:
  - apiVersion: apps/v1
    controller: true
    kind: ReplicaSet
    name: operand-7c4975f766
    uid: "1"
  resourceVersion: "1234"
  uid: 0a1b2c3d-0000-4000-8000-0123456789ab
spec:
  containers:
  - command:
    - /bin/bash
    - -c
    - |
      set -euo pipefail
      echo "starting $(date)"
      exec operand --config /etc/operand/config.yaml --v=2
    env:
    - name: SETTING_0
      value: /var/run/operand/setting-0
    - name: SETTING_1
      value: /var/run/operand/setting-1
    - name: SETTING_2
      value: /var/run/operand/setting-2
    - name: SETTING_3
      value: /var/run/operand/setting-3
    - name: SETTING_4
      value: /var/run/operand/setting-4
    image: registry.invalid/release@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    imagePullPolicy: IfNotPresent
    name: c
    readinessProbe:
      httpGet:
        path: /readyz
        port: 8443
        scheme: HTTPS
      periodSeconds: 10
    resources:
      requests:
        cpu: 10m
        memory: 50Mi
    terminationMessagePath: /dev/termination-log
    volumeMounts:
    - mountPath: /etc/volume-0
      name: volume-0
      readOnly: true
    - mountPath: /etc/volume-1
      name: volume-1
      readOnly: true
    - mountPath: /etc/volume-2
      name: volume-2
      readOnly: true
  - command:
    - /bin/bash
    - -c
    - |
      set -euo pipefail
      echo "starting $(date)"
      exec operand --config /etc/operand/config.yaml --v=2
    env:
    - name: SETTING_0
      value: /var/run/operand/setting-0
    - name: SETTING_1
      value: /var/run/operand/setting-1
    - name: SETTING_2
      value: /var/run/operand/setting-2
    - name: SETTING_3
      value: /var/run/operand/setting-3
    - name: SETTING_4
      value: /var/run/operand/setting-4
    image: registry.invalid/release@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    imagePullPolicy: IfNotPresent
    name: proxy
    readinessProbe:
      httpGet:
        path: /readyz
        port: 8443
        scheme: HTTPS
      periodSeconds: 10
    resources:
      requests:
        cpu: 10m
        memory: 50Mi
    terminationMessagePath: /dev/termination-log
    volumeMounts:
    - mountPath: /etc/volume-0
      name: volume-0
      readOnly: true
    - mountPath: /etc/volume-1
      name: volume-1
      readOnly: true
    - mountPath: /etc/volume-2
      name: volume-2
      readOnly: true
  nodeName: worker-0
  volumes:
  - name: volume-0
    secret:
      defaultMode: 420
      secretName: operand-0
  - name: volume-1
    secret:
      defaultMode: 420
      secretName: operand-1
  - name: volume-2
    secret:
      defaultMode: 420
      secretName: operand-2
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-01-05T10:00:00Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-01-05T10:00:00Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-01-05T10:00:00Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-01-05T10:00:00Z"
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: registry.invalid/release@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    imageID: registry.invalid/release@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    lastState: {}
    name: c
    ready: true
    restartCount: 0
    state:
      running:
        startedAt: "2026-01-05T10:00:00Z"
  - image: registry.invalid/release@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    imageID: registry.invalid/release@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    lastState: {}
    name: proxy
    ready: true
    restartCount: 0
    state:
      running:
        startedAt: "2026-01-05T10:00:00Z"
  phase: Running
  podIP: 10.129.0.7
