//go:build e2e

package e2e

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
)

func (l *standingLab) imageOf(version string) string {
	updates := l.version().Status.AvailableUpdates
	return updates[slices.IndexFunc(updates, func(r configv1.Release) bool { return r.Version == version })].Image
}

func TestHopsAdminGatesAndTheRolesForRunAndWatch(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	l := labUp(t, "--scenario", "admin-gate,endpoints").patient()
	l.applyRBAC()
	watcher, runner := l.as("watch"), l.as("run")
	l.start("run", watcher, "--to", "4.20.1").exits(2).says("patch clusterversions")
	l.start("run", runner, "--to", "4.20.1", "--fault", "kill-cvo@request").exits(2).says("create pods")
	l.start("run", runner, "--to", "4.20.1", "--canaries").exits(2).says("create deployments.apps")

	hops := l.start("run", runner, "--to-image", l.imageOf("4.20.1")+","+l.imageOf("4.21.0"), "--config", l.configWith("budgets: {acknowledgement: {fail: 15s}}")).exits(1).says("hop 2 of 2").says("back as it was")
	hops.wantCauses(diagnose.PreconditionFailed).wantCheck("Operator upgrade dns", invariant.Pass, "4.20.0 to 4.20.1: ").keepsPromises()
	seen := map[string]bool{}
	for _, c := range hops.junit().Testcases {
		if seen[c.Name] || (strings.Contains(c.Name, "acknowledges") && (c.Failure == nil || !strings.Contains(c.Failure.Data, "4.20.1 to 4.21.0: the request"))) {
			t.Errorf("want each name once, and the second hop's refusal: %s: %+v", c.Name, c.Failure)
		}
		seen[c.Name] = true
	}

	l.start("preflight", watcher).exits(1).says("acknowledgement is pending")
	watch := l.start("watch", watcher).says("waiting for an upgrade")
	run := l.start("run", runner, "--to", "4.21.0", "--ack-admin-gates", "--require-preflight").exits(0).says("4.21 removes several APIs")
	for _, p := range []*process{run, watch.exits(0)} {
		for _, backend := range []string{"openshift-api", "oauth-api", "ingress-to-console", "ingress-to-oauth-server"} {
			p.wantCheck(backend+" connection/new", invariant.Pass, "answered all").wantCheck(backend+" connection/reused", invariant.Pass, "answered all")
		}
		p.wantCauses().wantCheck("acknowledges", invariant.Pass, "")
	}
	if acks := l.tool("kubectl", "-n", "openshift-config", "get", "configmap", "admin-acks", "-o", "jsonpath={.data}"); acks != `{"ack-4.20-api-removals-in-4.21":"true"}` {
		t.Errorf("want only the current version's gate acknowledged: %s", acks)
	}
}

func TestTheRoleForFaultsOnACompactClusterWithAnOldLockAndFewCapabilities(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	l := labUp(t, "--scenario", "compact,configmap-lock,no-capabilities").patient()
	l.applyRBAC()
	l.tool("kubectl", "patch", "clusterrole", "upgradecheck-watch", "--type=json", "-p",
		`[{"op":"add","path":"/rules/-","value":{"apiGroups":[""],"resources":["configmaps"],"resourceNames":["version"],"verbs":["get","list","watch"]}}]`)
	account := l.as("faults")
	p := l.start("run", append(faultFlags("kill-cvo@request", "cut-api@operator:dns,for=2s", "delete-pods@percent:50,operator=dns", "block-drain@drain,for=2s"),
		account, "--to-image", l.target, "--canaries")...).exits(0).wantCauses()
	p.wantCheck("ingress-to-console", invariant.Skip, "no route openshift-console/console").wantCheck("ingress-to-oauth-server", invariant.Pass, "").
		wantCheck("pools complete", invariant.Pass, "pool worker had nothing to update").wantCheck("never drops below", invariant.Pass, "")
	hop := p.report().Hops[0]
	if holders := hop.Acknowledgement.LeaseHolders; len(hop.Nodes) != 3 || len(hop.Operators) != 11 || len(holders) < 3 || holders[0].Released {
		t.Errorf("want 3 nodes, 11 operators, and the killed holder's lock: %+v", hop)
	}
	if leases := l.tool("kubectl", "-n", cvoNamespace, "get", "leases", "-o", "name"); leases != "" {
		t.Errorf("the lab keeps its lock in %s", leases)
	}
	eventually(t, "the namespaces to go", func() bool { return len(l.namespacesOfOurs()) == 0 })
	l.start("cleanup", account).exits(0).says("No run has left anything")
}

func TestRestartsAndRepeatedEventsWithACustomPool(t *testing.T) {
	t.Parallel()
	p := start(t, "run", "--lab=platform-noise,custom-pool", "--config", writeFile(t, "config.yaml", roomyOperators)).
		exits(1).wantCauses(diagnose.ContainerRestarting, diagnose.EventRepeating)
	p.wantCheck("restart excessively", invariant.Fail, "container gatherer").wantCheck("pathologically", invariant.Fail, "ConfigMapUpdateFailed").keepsPromises()
	if p.wantCheck("pools complete", invariant.Pass, "pool lab-infra took"); !bytes.Contains(p.artifact("junit_upgrade.xml"), []byte("cannot parse the new config")) {
		t.Error("junit lacks the container's last words")
	}
}

func TestWatchOnAHostedControlPlane(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	l := labUp(t, "--scenario", "hosted").patient()
	l.start("run", "--to-image", l.target).exits(2).says("HostedCluster").says("watch")
	watch := l.start("watch").says("waiting for an upgrade")
	l.tool("kubectl", "-n", "management", "patch", "configmap", "hosted-cluster", "-p", `{"data":{"release":"`+l.target+`"}}`)
	watch.exits(0).wantCauses().wantCheck("acknowledges", invariant.Skip, "unobserved").wantCheck("completes upgrade", invariant.Pass, "4.20.1").
		wantCheck("Operator upgrade dns", invariant.Pass, "").wantCheck("pools complete", invariant.Skip, "no machine config pools").keepsPromises()
	if cv := l.version(); cv.Spec.DesiredUpdate != nil {
		t.Errorf("the request was made in the guest: %+v", cv.Spec)
	}
}

func TestHarmToCanariesAndSomeoneElseChangingTheTarget(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl", "oc")
	l := labUp(t).patient()
	minor := l.imageOf("4.21.0")
	p := l.start("run", "--to-image", l.target, "--canary-image", "mirror.invalid/tiny:1").says("accepted after")
	namespace := l.namespacesOfOurs()[0]
	in := func(args ...string) string { return l.tool("kubectl", append([]string{"-n", namespace}, args...)...) }
	level := in("get", "namespace", namespace, "-o", `jsonpath={.metadata.labels.pod-security\.kubernetes\.io/enforce}`)
	if image := in("get", "pod", "canary-0", "-o", "jsonpath={.spec.containers[0].image}"); level != "restricted" || image != "mirror.invalid/tiny:1" {
		t.Errorf("the canaries run under %q, from %s", level, image)
	}
	secret := in("get", "secret", "canary", "-o", "jsonpath={.data.data}")
	in("patch", "secret", "canary", "-p", `{"stringData":{"data":"other"}}`)
	in("delete", "configmap", "canary")
	// With every node cordoned, no replacement can be ready before both pods have gone.
	l.tool("kubectl", "cordon", "-l", corev1.LabelOSStable)
	in("delete", "pods", "-l", "upgradecheck/canary=deployment")
	l.tool("kubectl", "uncordon", "-l", corev1.LabelOSStable)
	l.tool("oc", "adm", "upgrade", "--to-image", minor, "--allow-explicit-upgrade", "--allow-upgrade-with-warnings")

	p.exits(1).says("someone else has changed the target").wantCheck("never drops below", invariant.Fail, "no ready pod").wantCheck("Canary Secret", invariant.Fail, "changed").
		wantCheck("Canary ConfigMap", invariant.Fail, "gone").wantCheck("completes upgrade", invariant.Inconclusive, "someone else changed the target").keepsPromises()
	start(t, "explain", p.artifacts(), "--label-filter", "acknowledgement").exits(3).says("someone else changed the target")
	if got := l.version().Spec.DesiredUpdate; got.Image != minor || bytes.Contains(p.artifact("recording.jsonl"), []byte(secret)) {
		t.Errorf("want their request left alone, and the Secret's data out of the recording: %+v", got)
	}
	eventually(t, "the canaries to go", func() bool { return len(l.namespacesOfOurs()) == 0 })
}
