//go:build e2e

package e2e

import (
	"bytes"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/test/scenarios"
)

func TestHopsAdminGatesAndTheRolesForRunAndWatch(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	l := labUp(t, "--scenario", "admin-gate,endpoints").widened()
	l.applyRBAC()
	watcher, runner := l.as("watch"), l.as("run")
	l.start("run", watcher, "--to", "4.20.1").exits(2).says("patch clusterversions")
	l.start("run", runner, "--to", "4.20.1", "--fault", "kill-cvo@request").exits(2).says("create pods")
	l.start("run", runner, "--to", "4.20.1", "--canaries").exits(2).says("create deployments.apps")

	theRoleForCanariesKeepsToItsNamespaces(l)

	hops := l.start("run", runner, "--to-image", l.imageOf("4.20.1")+","+l.imageOf("4.21.0"), "--config", l.configWith("budgets: {acknowledgement: {fail: 25s}}")).exits(1).says("hop 2 of 2").says("back as it was")
	hops.wantCauses("PreconditionFailed").wantCheck("Operator upgrade dns", check.Pass, "4.20.0 to 4.20.1: ").keepsPromises()
	seen := map[string]bool{}
	for _, c := range hops.junit().Testcases {
		if seen[c.Name] || (strings.Contains(c.Name, "acknowledges") && (c.Failure == nil || !strings.Contains(c.Failure.Data, "4.20.1 to 4.21.0: the request"))) {
			t.Errorf("want each name once, and the second hop's refusal: %s: %+v", c.Name, c.Failure)
		}
		seen[c.Name] = true
	}

	l.start("run", runner, "--to", "4.21.0", "--fault", "rollback@accepted").exits(2).says("never takes an unforced rollback")
	l.start("preflight", watcher).exits(1).says("acknowledgement is pending")
	watch := l.start("watch", watcher).says("waiting for an upgrade")
	run := l.start("run", l.as("canaries"), "--to", "4.21.0", "--ack-admin-gates", "--canaries", "--require-preflight").exits(0).says("4.21 removes several APIs")
	run.gives(scenarios.Named("endpoints"), defaultSeed)
	watch.gives(scenarios.Named("endpoints"), defaultSeed)
	if acks := l.tool("kubectl", "-n", "openshift-config", "get", "configmap", "admin-acks", "-o", "jsonpath={.data}"); acks != `{"ack-4.20-api-removals-in-4.21":"true"}` {
		t.Errorf("want only the current version's gate acknowledged: %s", acks)
	}
}

func theRoleForCanariesKeepsToItsNamespaces(l *standingLab) {
	kubectl := "kubectl --cache-dir " + l.t.TempDir() + " " + l.as("canaries")
	privileged := writeFile(l.t, "namespace.yaml", `{apiVersion: v1, kind: Namespace, metadata: {name: upgradecheck-x,
  labels: {app.kubernetes.io/managed-by: upgradecheck, pod-security.kubernetes.io/enforce: privileged}}}`)
	for _, write := range []string{
		"-n kube-system create deployment canary --image example.com/any",
		"-n kube-system create secret generic canary",
		"create namespace other",
		"create -f " + privileged,
		"delete namespace upgradecheck",
	} {
		// Each API server takes a moment to load the policy.
		eventually(l.t, "the refusal of "+write, func() bool {
			return succeeds(l.t, kubectl+" "+write+" --dry-run=server 2>&1 | grep -q 'may write only to its own namespaces'")
		})
	}
}

func theRoleForFaultsIsEnough(l *standingLab) {
	t := l.t
	l.applyRBAC()
	l.tool("kubectl", "patch", "clusterrole", "upgradecheck-watch", "--type=json", "-p",
		`[{"op":"add","path":"/rules/-","value":{"apiGroups":[""],"resources":["configmaps"],"resourceNames":["version"],"verbs":["get","list","watch"]}}]`)
	account := l.as("faults")
	c := scenarios.Named("compact")
	l.start("run", append(c.Args(), account, "--to-image", l.target, "--canaries")...).gives(c, defaultSeed)
	if leases := l.tool("kubectl", "-n", cvoNamespace, "get", "leases", "-o", "name"); leases != "" {
		t.Errorf("the lab keeps its lock in %s", leases)
	}
	eventually(t, "the namespaces to go", func() bool { return len(l.namespacesOfOurs()) == 0 })
	l.start("cleanup", account).exits(0).says("No run has left anything")
}

func harmToCanariesAndSomeoneElseChangingTheTarget(l *standingLab) {
	t := l.t
	needs(t, "oc")
	theirs := l.imageOf("4.20.0")
	p := l.start("run", "--to", "4.21.0", "--canary-image", "mirror.invalid/tiny:1").says("accepted after")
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
	l.tool("oc", "adm", "upgrade", "--to-image", theirs, "--allow-explicit-upgrade", "--allow-upgrade-with-warnings")

	p.exits(1).says("someone else has changed the target").wantCheck("never drops below", check.Fail, "no ready pod").wantCheck("Canary Secret", check.Fail, "changed").
		wantCheck("Canary ConfigMap", check.Fail, "gone").wantCheck("completes upgrade", check.Inconclusive, "someone else changed the target").keepsPromises()
	start(t, "explain", p.artifacts(), "--label-filter", "acknowledgement").exits(3).says("someone else changed the target")
	if got := l.version().Spec.DesiredUpdate; got.Image != theirs || bytes.Contains(p.artifact("recording.jsonl"), []byte(secret)) {
		t.Errorf("want their request left alone, and the Secret's data out of the recording: %+v", got)
	}
	eventually(t, "the canaries to go", func() bool { return len(l.namespacesOfOurs()) == 0 })
}

func runRefusesAHostedControlPlane(l *standingLab) {
	setTopology := func(topology string) {
		l.tool("kubectl", "patch", "infrastructure", "cluster", "--subresource=status", "--type=merge", "-p", `{"status":{"controlPlaneTopology":"`+topology+`"}}`)
	}
	setTopology("External")
	l.start("run", "--to-image", l.target).exits(2).says("HostedCluster").says("watch")
	setTopology("HighlyAvailable")
}
