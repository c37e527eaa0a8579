//go:build e2e

package e2e

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The lab runs no containers, so this is only about what is put on the cluster. The test bed has pollers that run.
func pollersEndWithoutTheirRunner(l *standingLab) {
	t := l.t
	l.applyRBAC()
	const flag = "--probe-from-cluster=example.com/upgradecheck:1"
	l.start("run", "--upgrade-command", "true", flag, l.as("run")).exits(2).says("--probe-from-cluster").says("jobs.batch")
	l.start("run", "--upgrade-command", "true", flag, "--probe", "in-cluster-dns=http://127.0.0.1:1/").exits(2).says("choose another for the URL")

	pollers := func() []corev1.Pod {
		return must(l.Kubernetes.CoreV1().Pods("").List(t.Context(), metav1.ListOptions{LabelSelector: "app.kubernetes.io/managed-by=upgradecheck"})).Items
	}
	runner := l.start("run", "--upgrade-command", "true", flag, l.as("canaries")).says("starting the pollers")
	nodes := len(must(l.Kubernetes.CoreV1().Nodes().List(t.Context(), metav1.ListOptions{})).Items)
	eventually(t, "a poller with three peers on each node", func() bool {
		withPeers := slices.DeleteFunc(pollers(), func(pod corev1.Pod) bool { return len(strings.Fields(pod.Annotations["upgradecheck/peers"])) != 3 })
		return len(withPeers) == nodes || runner.exited()
	})
	must(0, runner.cmd.Process.Kill())
	eventually(t, "the runner's end", runner.exited)

	// This brings forward the deadline that the runner no longer moves.
	namespace := pollers()[0].Namespace
	l.tool("kubectl", "-n", namespace, "patch", "job", "poller", "-p", `{"spec":{"activeDeadlineSeconds":1}}`)
	eventually(t, "the pollers to end", func() bool { return len(pollers()) == 0 })
	l.start("cleanup").exits(0)
	if left := l.tool("kubectl", "get", "namespaces", "-o", "name"); strings.Contains(left, namespace) {
		t.Errorf("cleanup has left %s", namespace)
	}
}
