//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/test/scenarios"
)

// The remedies that are given must work, and the run must see that they did.
func TestCausesClearWhenTheirRemediesAreApplied(t *testing.T) {
	t.Parallel()
	l := labUp(t, "--scenario", "stale-status,drain-blocked-network")
	run := l.start("run", "--to-image", l.target, "--stall-timeout", "5m", "--config", l.configWith(gentleProbes))
	deletePod := func(namespace, name string) {
		if err := l.Kubernetes.CoreV1().Pods(namespace).Delete(t.Context(), name, metav1.DeleteOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	_, remedy, _ := strings.Cut(run.says("cause=OperatorStatusStale").says("restarts only the operator").stderr.String(), "Try:    ")
	var namespace, name string
	if _, err := fmt.Sscanf(remedy, "oc --kubeconfig "+l.kubeconfig()+" -n %s delete pod %s", &namespace, &name); err != nil {
		t.Fatalf("%q: %v", remedy, err)
	}
	// The run names the cause before the lab's stall timeout has passed, and only then is a snapshot stuck.
	eventually(t, "a snapshot to fail", func() bool {
		explain := l.start("explain")
		eventually(t, "the exit", explain.exited)
		return explain.cmd.ProcessState.ExitCode() == 1 && strings.Contains(explain.stdout.String(), "state stuck")
	})
	l.verifySnapshots(scenarios.Named("stale-status"), "dns")
	deletePod(namespace, name)
	run.says("cleared: OperatorStatusStale")

	// Until a drain has failed, the lab's network would break the replacement too.
	eventually(t, "a failed drain", func() bool { return bytes.Contains(run.artifact("recording.jsonl"), []byte("FailedToDrain")) })
	pods, err := l.Kubernetes.CoreV1().Pods("").List(t.Context(), metav1.ListOptions{LabelSelector: "k8s-app in (router-default,thanos-querier,image-registry)"})
	if err != nil {
		t.Fatal(err)
	}
	run.says("cause=PodAddressMismatch")
	// The router goes last, since its replacement ends the drain.
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int {
		return strings.Count(a.Name, "router") - strings.Count(b.Name, "router")
	})
	for _, pod := range pods.Items {
		if !timeline.PodReady(&pod) {
			deletePod(pod.Namespace, pod.Name)
		}
	}
	r := run.exits(1).report()
	if run.says("cleared: PodAddressMismatch"); r.State != "completed" || len(r.Causes) == 0 {
		t.Errorf("state %s, causes %v", r.State, r.Causes)
	}
	for _, cause := range r.Causes {
		if !cause.Healed || (cause.Code.Name != "PodAddressMismatch" && cause.Code.Name != "OperatorStatusStale") {
			t.Errorf("the recovery is taken for a cause: %v", cause)
		}
	}
}
