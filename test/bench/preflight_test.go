//go:build linux

package bench

import (
	"fmt"
	"testing"
)

// BenchmarkPreflight has 500 nodes, 15,000 pods and 1,000 PDBs in one namespace. To read that dump is to explain it, since it shows no upgrade.
func BenchmarkPreflight(b *testing.B) {
	binary := build(b)
	preflight := growing{command: "preflight", write: crowdedCluster, says: "cause=BudgetImpossible"}
	read := growing{command: "explain", write: crowdedCluster, says: "It shows no upgrade"}
	for b.Loop() {
		whole := preflight.time(b, binary, 500)
		b.ReportMetric(whole.Seconds(), "cpu-s")
		atMost(b, float64(whole)/float64(read.time(b, binary, 500)), 3, "times-reading")
		atMost(b, float64(whole)/float64(preflight.time(b, binary, 50)), 12, "times-a-tenth")
	}
}

const roomyNode = `apiVersion: v1
kind: Node
metadata:
  labels:
    kubernetes.io/hostname: node-%[1]d
    topology.kubernetes.io/zone: zone-%[2]d
  name: node-%[1]d
status:
  allocatable:
    cpu: "16"
    memory: 64Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: "2026-01-05T07:00:00Z"
    status: "True"
    type: Ready
  nodeInfo:
    kubeletVersion: v1.33.4`

const placedPod = `apiVersion: v1
kind: Pod
metadata:
  labels:
    app: app-%[1]d
    team: all
  name: app-%[1]d-%[2]d
  namespace: apps
  ownerReferences:
  - controller: true
    kind: StatefulSet
    name: app-%[1]d
spec:%[4]s
  containers:
  - image: registry.example.com/app:1
    name: main
    resources:
      requests:
        cpu: 400m
        memory: 1Gi
  nodeName: node-%[3]d
status:
  conditions:
  - status: "True"
    type: Ready
  phase: Running`

const antiAffinity = `
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: app-%d
        topologyKey: kubernetes.io/hostname`

const zoneSpread = `
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        app: app-%d
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule`

const crowdedBudget = `apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: app-%[1]d
  namespace: apps
spec:
  minAvailable: %[2]d
  selector:
    matchLabels:
      app: app-%[1]d
      team: all
status:
  currentHealthy: 15
  desiredHealthy: %[2]d
  disruptionsAllowed: %[3]d
  expectedPods: 15`

// crowdedCluster has its nodes three quarters full. A third of its apps have anti-affinity, and a third a spread. One in fifty blocks.
func crowdedCluster(nodes int) []byte {
	const replicas = 15
	items := []string{"apiVersion: v1\nkind: Pod\nmetadata: {namespace: kube-system, name: other}\nstatus: {phase: Succeeded}"}
	for i := range nodes {
		items = append(items, fmt.Sprintf(roomyNode, i, i%3))
	}
	for app := range 2 * nodes {
		minAvailable := replicas - 1
		if app%50 == 0 {
			minAvailable = replicas
		}
		items = append(items, fmt.Sprintf(crowdedBudget, app, minAvailable, replicas-minAvailable))
		constraint := []string{"", fmt.Sprintf(antiAffinity, app), fmt.Sprintf(zoneSpread, app)}[app%3]
		for i := range replicas {
			items = append(items, fmt.Sprintf(placedPod, app, i, (app*replicas+i)%nodes, constraint))
		}
	}
	return list("", items)
}
