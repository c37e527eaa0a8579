//go:build e2e

package e2e

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/test/scenarios"
)

func faultFlags(faults ...string) (args []string) {
	for _, fault := range faults {
		args = append(args, "--fault", fault)
	}
	return args
}

func TestAHealthyLabSurvivesAKillACutAndADeletion(t *testing.T) {
	t.Parallel()
	c := scenarios.Named("kill-cut-delete")
	runOnLab(t, c, defaultSeed).gives(c, defaultSeed)
}

func (l *standingLab) namespacesOfOurs() (names []string) {
	l.t.Helper()
	list, err := l.Kubernetes.CoreV1().Namespaces().List(l.t.Context(), metav1.ListOptions{})
	if err != nil {
		l.t.Fatal(err)
	}
	for _, namespace := range list.Items {
		if strings.HasPrefix(namespace.Name, "upgradecheck-") {
			names = append(names, namespace.Name)
		}
	}
	return names
}

func (l *standingLab) runWith(faults ...string) *process {
	return l.start("run", append(faultFlags(faults...), "--to-image", l.target)...)
}

func aFaultThatCannotLandIsRefused(l *standingLab) {
	for fault, want := range map[string]string{
		"kill-cvo@operator:nonesuch":                    `no operator "nonesuch"`,
		"delete-pods@accepted,namespace=default":        "no ready pod",
		"cut-api@accepted,for=1s,target=node,node=none": `no node "none"`,
	} {
		l.runWith(fault).exits(2).says(want)
	}
	l.start("run", "--to-image", l.target, "--dry-run", "--fault", "random,count=3", "--seed", "7").exits(0).says(" --seed 7")
	l.start("cleanup").exits(0).says("No run has left anything")
	if cv := l.version(); cv.Generation != 1 || len(l.namespacesOfOurs()) > 0 {
		l.t.Fatalf("the cluster was changed: %+v, %v", cv.Spec, l.namespacesOfOurs())
	}
}

func faultsAreUndoneOnASignal(l *standingLab) {
	p := l.runWith("cut-api@request,for=15m").says("requested")
	fault := interrupt(p).exits(3).says("may still accept the request").report().Faults[0]
	if fault.Landed || !fault.Undone {
		l.t.Errorf("%+v", fault)
	}
	eventually(l.t, "the CVO to reach the API again", func() bool {
		cv := l.version()
		return cv.Status.ObservedGeneration == cv.Generation
	})
	eventually(l.t, "the namespaces to go", func() bool { return len(l.namespacesOfOurs()) == 0 })
}

func cleanupAfterTheRunnerIsKilledInMidFault(l *standingLab) {
	t := l.t
	for _, lookalike := range []metav1.ObjectMeta{
		{Name: "upgradecheck-mine"},
		{Name: "mine", Labels: map[string]string{"app.kubernetes.io/managed-by": "upgradecheck", "upgradecheck/run": "mine"}},
	} {
		if _, err := l.Kubernetes.CoreV1().Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: lookalike}, metav1.CreateOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	// The first cut keeps the upgrade from starting while cleanup meets a live run.
	killed := l.runWith("cut-api@request,for=20s", "block-drain@drain,for=1h", "cut-api@accepted,for=5s,target=all").says("fault cut-api@request,for=20s fires")
	l.start("cleanup").exits(0).says("alive")
	if ours := l.namespacesOfOurs(); len(ours) != 2 {
		t.Fatalf("a live run was not spared: %v", ours)
	}
	answers := func() bool {
		return l.Kubernetes.Discovery().RESTClient().Get().AbsPath("/version").MaxRetries(0).Do(t.Context()).Error() == nil
	}
	eventually(t, "the cut of all clients", func() bool { return !answers() })
	if err := killed.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the cut to heal", answers)
	start(t, "explain", killed.artifacts()).exits(3).says("not known to be undone")

	l.start("cleanup").exits(0).says("removed")
	l.start("cleanup").exits(0).says("No run has left anything")
	mine, err := l.Kubernetes.CoreV1().Namespaces().Get(t.Context(), "mine", metav1.GetOptions{})
	if ours := l.namespacesOfOurs(); err != nil || mine.DeletionTimestamp != nil || !slices.Equal(ours, []string{"upgradecheck-mine"}) {
		t.Errorf("left %v; the user's own namespace: %v", ours, err)
	}
	eventually(t, "every worker to be drained and updated", func() bool {
		nodes, err := l.Kubernetes.CoreV1().Nodes().List(t.Context(), metav1.ListOptions{})
		return err == nil && !slices.ContainsFunc(nodes.Items, func(n corev1.Node) bool { return n.Status.NodeInfo.KubeletVersion != "v1.34.3" })
	})
}

func aFaultThatNeverFiresIsNoPass(l *standingLab) {
	l.awaitRest()
	p := l.start("run", "--to", "4.21.0", "--fault", "kill-cvo@after:1h", "--label-filter", "completion").exits(3).says("its trigger never came")
	if r := p.report(); r.State != "completed" || r.Faults[0].From != nil || !bytes.Contains(p.artifact("junit_upgrade.xml"), []byte("never came")) {
		l.t.Errorf("state %s, faults %+v", r.State, r.Faults)
	}
	eventually(l.t, "the run's namespace to go", func() bool { return slices.Equal(l.namespacesOfOurs(), []string{"upgradecheck-mine"}) })
}
