//go:build e2e

package e2e

import (
	"bytes"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

func (l *standingLab) upgradeScript() string {
	return "KUBECACHEDIR=" + l.t.TempDir() + " " + inCheckout("ci/upgrade-plain-lab.sh")
}

// plantedBudget is the PDB of scenario budget-impossible.
func plantedBudget() string { return must(lab.Culprit("budget-impossible", defaultSeed)) + "-pdb1" }

// setBudget changes the planted PDB, and waits for its controller to have counted the pods again.
func (l *standingLab) setBudget(minAvailable string) {
	namespace := l.tool("kubectl", "get", "pdb", "-A", "--field-selector", "metadata.name="+plantedBudget(), "-o", "jsonpath={.items[0].metadata.namespace}")
	generation := l.tool("kubectl", "-n", namespace, "patch", "pdb", plantedBudget(), "-p", `{"spec":{"minAvailable":"`+minAvailable+`"}}`, "-o", "jsonpath={.metadata.generation}")
	l.tool("kubectl", "-n", namespace, "wait", "pdb", plantedBudget(), "--for", "jsonpath={.status.observedGeneration}="+generation, "--timeout", hang.String())
}

func preflightNamesAnImpossibleBudget(l *standingLab) {
	l.start("preflight").exits(1).says("cause=BudgetImpossible").says(plantedBudget())
	l.setBudget("0%")
	l.start("preflight").exits(0)
}

func aCommandThatUpgradesNothingFails(l *standingLab) {
	t := l.t
	l.start("run", "--to", "4.20.1").exits(2).says("--upgrade-command")
	l.start("run", "--upgrade-command", "true", "--fault", "kill-cvo@request").exits(2).says("no pod of the cluster-version operator")
	l.start("run", "--upgrade-command", "true", "--fault", "delete-pods@percent:5,namespace=kube-system").exits(2).says("no operators to count")
	l.start("run", "--upgrade-command", "true", "--fault", "random,count=5", "--dry-run").exits(0)
	l.start("run", "--upgrade-command", "true", "--expect-version", "1.36", "--dry-run").exits(0).says("1.36 is 3 minor versions after")

	// The command must get the context that was asked for, and not the kubeconfig's current one.
	elsewhere := must(clientcmd.LoadFromFile(l.kubeconfig()))
	elsewhere.CurrentContext = "other"
	idle := l.start("run", "--upgrade-command", "kubectl config current-context", "--kubeconfig", writeFile(t, "kubeconfig", string(must(clientcmd.Write(*elsewhere)))), "--context", "lab",
		"--expect-version", "1.34", "--config", l.configWith("budgets: {settle: 20s}")).exits(1)
	idle.wantCheck("expected version", check.Fail, "an API server is on v1.33.4").wantCauses("VersionNotReached", "VersionNotReached").keepsPromises()
	if log := string(idle.artifact("upgrade-command.log")); log != "lab\n" {
		t.Errorf("the command's context is %q", log)
	}

	failed := l.start("run", "--upgrade-command", "echo kubeadm join --token lab-planted-credential; printf 'no \\033[2Jquota' >&2; exit 7").exits(1).says("no quota")
	failed.wantCheck("command succeeds", check.Fail, "exit status 7").wantCauses("CommandFailed").keepsPromises()
	if log := string(failed.artifact("upgrade-command.log")); log != "kubeadm join --token [redacted]\nno quota\n" {
		t.Errorf("the log holds %q", log)
	}
}

func aCommandUpgradesTheCluster(l *standingLab) {
	t := l.t
	p := l.start("run", append(faultFlags("cut-api@request,for=2s,target=all", "delete-pods@accepted,selector=k8s-app=kube-proxy", "block-drain@drain,for=3s"),
		"--upgrade-command", l.upgradeScript(), "--expect-version", l.target, "--canaries")...).exits(0).wantCauses()
	p.wantCheck("acknowledges", check.Skip, "no ClusterVersion API").wantCheck("drains", check.Pass, "the longest").wantCheck("go unready", check.Pass, "6 of 6").
		wantCheck("expected version", check.Pass, "6 kubelets are on 1.34.3").wantCheck("never drops below", check.Pass, "").wantCheck("kube-api connection/new", check.Pass, "").keepsPromises()
	if r := p.report(); r.State != "completed" || r.Hops[0].From != "v1.33.4" || !bytes.Contains(p.artifact("upgrade-command.log"), []byte("uncordoned")) {
		t.Errorf("%+v", r)
	}
	l.serves("v1.34.3")
}

func anImpossibleBudgetIsNamedWhenTheCommandStops(l *standingLab) {
	t := l.t
	l.setBudget("100%")
	namesTheBudget := func(p *process, how string) {
		t.Helper()
		p.exits(1).wantCauses("BudgetImpossible").wantCheck("command succeeds", check.Fail, how)
		if cause := p.report().Causes[0]; cause.Subject.Name != plantedBudget() || !strings.Contains(cause.Remedy, "kubectl --kubeconfig "+l.kubeconfig()+" -n") || cause.Healed {
			t.Errorf("%+v", cause)
		}
		p.keepsPromises()
		l.tool("kubectl", "uncordon", "-l", corev1.LabelOSStable)
	}
	namesTheBudget(l.start("run", "--upgrade-command", "DRAIN_TIMEOUT=20s "+l.upgradeScript()), "exit status 1")
	tight := writeFile(t, "config.yaml", string(must(lab.Config(lab.Options{Scenarios: []string{"budget-impossible"}}))))
	namesTheBudget(l.start("run", "--upgrade-command", l.upgradeScript(), "--config", tight, "--stall-timeout", "40s"), "nothing has progressed")
}

func aCommandThatHangsIsEndedWithItsChildren(l *standingLab) {
	t := l.t
	// Each has the run's temporary folder in its command line, by which leavesNothing would find it.
	const hangs = `trap '' TERM; forever='while :; do sleep 1; done'; sh -c "$forever" "$TMPDIR" & setsid sh -c "$forever" "$TMPDIR" & echo started; wait`
	timedOut := l.start("run", "--upgrade-command", hangs, "--timeout", "5s").exits(1).says("with its children")
	timedOut.wantCheck("command succeeds", check.Fail, "ended at --timeout").wantCauses("CommandFailed").keepsPromises()

	p := l.start("run", "--upgrade-command", hangs)
	eventually(t, "both children", func() bool { return len(p.children()) >= 2 })
	interrupt(p).exits(3).wantCheck("command succeeds", check.Inconclusive, "interrupted").keepsPromises()
}
