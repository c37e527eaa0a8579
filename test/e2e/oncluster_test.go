//go:build e2e

package e2e

import (
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
)

func theLabRefusesAClusterThatIsNotMeantForIt(l *standingLab) {
	t := l.t
	up := func(args ...string) *process {
		return l.start("lab", append([]string{"up", "--on-cluster", "--dir", t.TempDir()}, args...)...).exits(2)
	}
	prepare(t, "lab", "up", "--on-cluster", "--dir", "d").withEnv("KUBECONFIG=" + l.kubeconfig()).start().exits(2).says("explicit --kubeconfig")
	up("--dir", l.dir).says("would overwrite")
	up("--disposable-cluster", "--scenario", "lease-lost").says("cannot play scenario")
	nodes := strings.Fields(l.tool("kubectl", "get", "nodes", "-o", "name"))
	for _, node := range nodes[1:] {
		l.tool("kubectl", "patch", node, "-p", `{"spec":{"providerID":"kind://docker/kind/`+node+`"}}`)
	}
	up().says(strings.TrimPrefix(nodes[0], "node/") + " is not kind's").says("--disposable-cluster")
	l.tool("kubectl", "create", "namespace", "openshift-dns")
	up("--disposable-cluster").says("namespace openshift-dns that is not the lab's")
	l.start("cleanup").exits(0).says("No run has left anything")
	if left := l.tool("kubectl", "get", "crds,namespaces", "-o", "name"); strings.Count(left, "openshift") != 1 || strings.Contains(left, "upgradecheck") {
		t.Errorf("the cluster was changed: %s", left)
	}
}

func TestTheStandInsRunAsPodsOnARealKubelet(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	b := onBed(t)
	if b == nil {
		return
	}
	const image = "localhost/upgradecheck:dev"
	shell(t, "ctr -n k8s.io images import "+writeFile(t, "ours.tar", string(ourImage(t, image))))
	b.tool("kubectl", "delete", "crds", "--all")
	b.tool("kubectl", "taint", "node", bedNode, "bed-")
	b.tool("kubectl", "patch", "node", bedNode, "-p", `{"metadata":{"labels":{"node-role.kubernetes.io/control-plane":""}},"spec":{"providerID":"kind://docker/kind/bed"}}`)
	everything := func() string {
		return b.tool("kubectl", "get", "crds,namespaces,clusterrolebindings", "-o", "name") + b.tool("kubectl", "get", "node", bedNode, "-o", "jsonpath={.metadata.annotations}{.spec}")
	}
	before, l := everything(), &standingLab{t: t, dir: t.TempDir(), Cluster: b.Cluster}
	b.start("lab", "up", "--on-cluster", "--dir", l.dir, "--image", "localhost/absent:1").exits(2).says("--image must name")
	if after := everything(); after != before {
		t.Fatalf("a failed installation left\n%s", after)
	}

	up := b.start("lab", "up", "--on-cluster", "--dir", l.dir).says("The lab is ready")
	for _, pod := range must(b.Kubernetes.CoreV1().Pods("").List(t.Context(), metav1.ListOptions{})).Items {
		if !pod.Spec.HostNetwork || pod.Spec.Containers[0].Image != image {
			t.Errorf("pod %s: %+v", pod.Name, pod.Spec)
		}
	}
	p := l.start("run", "--to", "4.20.1", "--fault", "kill-cvo@request", "--fault-image", bedImage, "--canary-image", bedImage, "--no-logs").exits(0).wantCauses()
	p.wantCheck("acknowledges", check.Pass, "put down to fault kill-cvo").wantCheck("fault/kill-cvo", check.Pass, "exited with code 137").
		wantCheck("completes upgrade", check.Pass, "4.20.1").wantCheck("Canary StatefulSet", check.Pass, "").wantCheck("never drops below", check.Skip, "fewer than two nodes")

	// The bed's /run is its own, so it can look like a pod's.
	const account = "/var/run/secrets/kubernetes.io/serviceaccount/"
	b.applyRBAC()
	must(0, errors.Join(os.MkdirAll(account, 0o700), os.WriteFile(account+"token", []byte(b.token("watch")), 0o600), os.WriteFile(account+"ca.crt", b.REST.CAData, 0o600)))
	prepare(t, "explain").withEnv("KUBECONFIG=", "HOME="+t.TempDir(), "KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT="+must(url.Parse(b.Server)).Port()).start().exits(0).says("4.20.0 to 4.20.1")
	b.tool("kubectl", "delete", "--ignore-not-found", "-f", inCheckout("ci/rbac"))

	// A single node is not drained, so it is put in the state of one that is being.
	must(0, up.cmd.Process.Kill())
	b.tool("kubectl", "patch", "node", bedNode, "-p", `{"metadata":{"annotations":{"machineconfiguration.openshift.io/desiredDrain":"drain-next"}},"spec":{"unschedulable":true}}`)
	b.start("cleanup", "--dry-run").exits(0).says("installed")
	if b.start("cleanup").exits(0).says("removed"); everything() != before {
		t.Errorf("cleanup left\n%s\nof what was\n%s", everything(), before)
	}
}
