//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// growing is an input that once took quadratic time.
type growing struct {
	name, command string
	small         int
	write         func(n int) []byte
	// says shows that the input was read and judged.
	says string
}

// BenchmarkGrowth compares the processor time for an input with that for ten times as much.
func BenchmarkGrowth(b *testing.B) {
	binary := build(b)
	for _, input := range []growing{
		{"budgets-in-one-namespace", "preflight", 200, budgetsInOneNamespace, "cause=BudgetImpossible"},
		{"draining-workers", "explain", 200, drainingWorkers, "cause=NodeNotReady"},
		{"a-comment-in-a-list", "explain", 1000, commentedPods, "cause=OperatorUnhealthy"},
		{"log-lines-after-a-list", "explain", 20000, logLinesAfterAList, "cause=OperatorUnhealthy"},
	} {
		b.Run(input.name, func(b *testing.B) {
			for b.Loop() {
				small := input.time(b, binary, input.small)
				large := input.time(b, binary, 10*input.small)
				b.ReportMetric(large.Seconds(), "cpu-s-at-10x")
				atMost(b, float64(large)/float64(small), 12, "times-slower")
			}
		})
	}
}

// time is the least of three runs, since a shared host only ever adds to it.
func (g growing) time(b *testing.B, binary string, n int) time.Duration {
	b.Helper()
	path := filepath.Join(b.TempDir(), "dump.yaml")
	must(0, os.WriteFile(path, g.write(n), 0o600))
	least := time.Hour
	for range 3 {
		p := start(b, binary, g.command, path)
		p.report()
		if !strings.Contains(p.log(), g.says) {
			b.Fatalf("%.3000s", p.log())
		}
		least = min(least, p.ProcessState.UserTime()+p.ProcessState.SystemTime())
	}
	return least
}

const workerPool = `apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: {name: worker}
spec:
  nodeSelector: {matchLabels: {worker: ""}}
  configuration: {name: new}
status: {machineCount: %d, configuration: {name: old}}`

const worker = `apiVersion: v1
kind: Node
metadata:
  name: node-%d
  labels: {worker: ""}
  annotations:
    machineconfiguration.openshift.io/currentConfig: old
    machineconfiguration.openshift.io/desiredConfig: %[2]s
    machineconfiguration.openshift.io/desiredDrain: %[3]s-%[2]s
    machineconfiguration.openshift.io/lastAppliedDrain: uncordon-old
status:
  conditions: [{type: Ready, status: "%[4]s", lastTransitionTime: "2026-01-05T07:00:00Z"}]`

const appPod = `apiVersion: v1
kind: Pod
metadata:
  namespace: apps
  name: app-%d-%d
  labels: {app: app-%[1]d, team: all}
  ownerReferences: [{kind: StatefulSet, name: app-%[1]d, controller: true}]
spec: {nodeName: node-%[3]d}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}`

const appBudget = `apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {namespace: apps, name: app-%d}
spec:
  minAvailable: %[2]d
  selector: {matchLabels: {app: app-%[1]d, team: all}}
status: {expectedPods: 3, currentHealthy: 3, desiredHealthy: %[2]d, disruptionsAllowed: %[3]d}`

// withStuckUpgrade lists objects after those of an upgrade that waits on an unhealthy operator.
func withStuckUpgrade(items []string) []byte {
	return append([]byte(clusterVersion), list("", items)...)
}

func budgetsInOneNamespace(workloads int) []byte {
	nodes := workloads / 5
	items := []string{fmt.Sprintf(workerPool, nodes)}
	for i := range nodes {
		items = append(items, fmt.Sprintf(worker, i, "old", "uncordon", "True"))
	}
	for i := range workloads {
		minAvailable := 2
		if i%10 == 0 {
			minAvailable = 3
		}
		items = append(items, fmt.Sprintf(appBudget, i, minAvailable, 3-minAvailable))
		for replica := range 3 {
			items = append(items, fmt.Sprintf(appPod, i, replica, (i+replica)%nodes))
		}
	}
	return withStuckUpgrade(items)
}

func drainingWorkers(nodes int) []byte {
	items := []string{fmt.Sprintf(workerPool, nodes)}
	for i := range nodes {
		ready := []string{"True", "Unknown"}[i%2]
		items = append(items, fmt.Sprintf(worker, i, "new", "drain", ready))
		for replica := range 10 {
			items = append(items, fmt.Sprintf(appPod, i, replica, i))
		}
	}
	return withStuckUpgrade(items)
}

func commentedPods(count int) []byte {
	var items []string
	for i := range count {
		items = append(items, strings.NewReplacer("NAMESPACE", "apps", "POD", fmt.Sprint("pod-", i)).Replace(pod))
	}
	items[count/2] = strings.Replace(items[count/2], "\n", "\n# a comment\n", 1)
	return withStuckUpgrade(items)
}

func logLinesAfterAList(lines int) []byte {
	items := []string{fmt.Sprintf(workerPool, 0)}
	return append(withStuckUpgrade(items), bytes.Repeat([]byte("msg: retry 1: connection refused\n"), lines)...)
}
