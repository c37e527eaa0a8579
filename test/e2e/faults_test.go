//go:build e2e

package e2e

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/report"
)

// labLease is the lab CVO's lease, in seconds.
const labLease = 10

func faultFlags(faults ...string) (args []string) {
	for _, fault := range faults {
		args = append(args, "--fault", fault)
	}
	return args
}

// survives runs a healthy lab under some faults, each with a part of the proof that it must give.
func survives(t *testing.T, faultsAndProofs ...string) report.Report {
	t.Helper()
	args := []string{"run", "--lab"}
	for pair := range slices.Chunk(faultsAndProofs, 2) {
		args = append(args, "--fault", pair[0])
	}
	p := start(t, args...).exits(0)
	p.keepsPromises()
	r := p.report()
	if r.State != "completed" || len(r.Causes) > 0 || strings.Contains(p.stderr.String(), "cause=") || 2*len(r.Faults) != len(faultsAndProofs) {
		t.Fatalf("state %s, causes %v, faults %+v", r.State, r.Causes, r.Faults)
	}
	for i, f := range r.Faults {
		if !f.Landed || !f.Undone || f.From == nil || !strings.Contains(f.Proof, faultsAndProofs[2*i+1]) {
			t.Errorf("fault %+v, want the proof %q", f, faultsAndProofs[2*i+1])
		}
	}
	return r
}

func checkNamed(t *testing.T, r report.Report, part string) report.Check {
	t.Helper()
	i := slices.IndexFunc(r.Checks, func(c report.Check) bool { return strings.Contains(c.Name, part) })
	if i < 0 {
		t.Fatalf("no check has %q in its name", part)
	}
	return r.Checks[i]
}

func TestAHealthyLabSurvivesAKillACutAndADeletion(t *testing.T) {
	t.Parallel()
	r := survives(t,
		"kill-cvo@request", "code 137",
		"cut-api@operator:dns,for=3s,target=all", "packets",
		"delete-pods@percent:50,operator=ingress", "took its place")

	hop, kill, cut := r.Hops[0], r.Faults[0], r.Faults[1]
	// The successor starts to wait the lease out at about the time of the request.
	if a := hop.Acknowledgement; *a.AcceptedSeconds < labLease/2 || a.LeaseHolders[0].Released || kill.From.After(hop.Requested) {
		t.Errorf("want a kill before the request, and a wait for the lease: %+v, %+v", kill, a)
	}
	if c := checkNamed(t, r, "acknowledges"); c.Result != invariant.Pass || !strings.Contains(c.Message, "put down to fault kill-cvo@request") {
		t.Errorf("%+v", c)
	}
	dns := hop.Operators[slices.IndexFunc(hop.Operators, func(o report.Operator) bool { return o.Name == "dns" })]
	if cut.From.Sub(hop.Requested).Seconds() < *hop.Acknowledgement.AcceptedSeconds+*dns.QueuedSeconds {
		t.Errorf("the cut came before dns had started: %+v", cut)
	}
	for _, d := range r.Disruption {
		if d.FaultSeconds < 2 || d.FaultSeconds > d.Seconds {
			t.Errorf("want the cut seen and attributed: %+v", d)
		}
	}
}

func TestAHealthyLabSurvivesARebootAndAHeldDrain(t *testing.T) {
	t.Parallel()
	r := survives(t,
		"reboot-node@operator:kube-apiserver,mode=forced,role=worker", "boot ID",
		"kill-cvo@accepted,mode=graceful", "took its place",
		// Long enough to fail the drain's budget and to have the pool marked Degraded.
		"block-drain@drain,for=20s", "still draining after 20s")
	if c := checkNamed(t, r, "drains"); c.Result != invariant.Pass || c.Seconds < 20 || !strings.Contains(c.Message, "put down to fault block-drain") {
		t.Errorf("%+v", c)
	}
}

func TestAHealthyLabSurvivesCutsOfTheCVOAndOfANode(t *testing.T) {
	t.Parallel()
	r := survives(t,
		"cut-api@after:3s,for=16s", "packets",
		"cut-api@operator:ingress,for=2s,target=node,mode=drop", "packets",
		`delete-pods@drain,"selector=k8s-app in (dns-default,ovnkube-node)",count=2,every=1s`, "the last of 2")
	if a := r.Hops[0].Acknowledgement; a.Restarts == 0 || r.Disruption[0].FaultSeconds > 0 {
		t.Errorf("want only the CVO cut off, until it gave up: %+v, %+v", a, r.Disruption)
	}
}

func TestARollbackIsAHopOfItsOwn(t *testing.T) {
	t.Parallel()
	r := survives(t, "rollback@operator:dns", "the way back to 4.20.0")
	if len(r.Hops) != 2 || !r.Hops[0].Superseded || r.Hops[1].To != "4.20.0" || r.Hops[1].CompletedSeconds == nil || r.Hops[1].Acknowledgement.AcceptedSeconds == nil {
		t.Errorf("hops %+v", r.Hops)
	}
}

// TestScenarios shows that fragile-cvo passes with no fault.
func TestInjectionFindsTheBugThatAPlainRunMisses(t *testing.T) {
	t.Parallel()
	p := start(t, "run", "--lab=fragile-cvo", "--fault", "kill-cvo@request").exits(1)
	p.keepsPromises()
	r := p.report()
	if len(r.Causes) != 1 || r.Causes[0].Code != diagnose.CVOLeaderAbsent || !strings.Contains(r.Causes[0].Summary, "took over an expired lease") {
		t.Errorf("causes %v", r.Causes)
	}
	for _, name := range []string{"acknowledges", "fault/kill-cvo"} {
		if c := checkNamed(t, r, name); c.Result != invariant.Fail || len(c.Causes) != 1 {
			t.Errorf("%+v", c)
		}
	}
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

func TestCleanupAfterTheRunnerIsKilledInMidFault(t *testing.T) {
	t.Parallel()
	l := labUp(t).patient()
	run := func(faults ...string) *process {
		return l.start("run", append(faultFlags(faults...), "--to-image", l.target)...)
	}
	for fault, want := range map[string]string{
		"kill-cvo@operator:nonesuch":                    `no operator "nonesuch"`,
		"delete-pods@accepted,namespace=default":        "no ready pod",
		"cut-api@accepted,for=1s,target=node,node=none": `no node "none"`,
	} {
		run(fault).exits(2).says(want)
	}
	l.start("run", "--to-image", l.target, "--dry-run", "--fault", "random,count=3", "--seed", "7").exits(0).says(" --seed 7")
	l.start("cleanup").exits(0).says("No run has left anything")
	if cv := l.version(); cv.Generation != 1 || len(l.namespacesOfOurs()) > 0 {
		t.Fatalf("the cluster was changed: %+v, %v", cv.Spec, l.namespacesOfOurs())
	}

	for _, lookalike := range []metav1.ObjectMeta{
		{Name: "upgradecheck-mine"},
		{Name: "mine", Labels: map[string]string{"app.kubernetes.io/managed-by": "upgradecheck", "upgradecheck/run": "mine"}},
	} {
		if _, err := l.Kubernetes.CoreV1().Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: lookalike}, metav1.CreateOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	// The first cut keeps the upgrade from starting while cleanup meets a live run.
	killed := run("cut-api@request,for=20s", "block-drain@drain,for=1h", "cut-api@accepted,for=5s,target=all").says("fault cut-api@request,for=20s fires")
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

func TestFaultsAreUndoneOnASignalAndOneThatNeverFiresIsNoPass(t *testing.T) {
	t.Parallel()
	l := labUp(t).patient()
	interrupted := l.start("run", "--to-image", l.target, "--fault", "cut-api@request,for=15m").says("requested")
	if r := interrupt(interrupted).exits(3).says("back as it was").report(); r.Faults[0].Landed || !r.Faults[0].Undone {
		t.Errorf("%+v", r.Faults)
	}

	// The upgrade can complete only if that cut was undone.
	p := l.start("run", "--to-image", l.target, "--fault", "kill-cvo@after:1h", "--label-filter", "completion").exits(3).says("its trigger never came")
	if r := p.report(); r.State != "completed" || r.Faults[0].From != nil || !bytes.Contains(p.artifact("junit_upgrade.xml"), []byte("never came")) {
		t.Errorf("state %s, faults %+v", r.State, r.Faults)
	}
	eventually(t, "the namespaces to go", func() bool { return len(l.namespacesOfOurs()) == 0 })
}
