//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// standingLab is a `lab up`, which the suite meets as it would any cluster.
type standingLab struct {
	*cluster.Cluster
	t           *testing.T
	dir, target string
}

func labUp(t *testing.T, args ...string) *standingLab {
	t.Helper()
	l := &standingLab{t: t, dir: t.TempDir()}
	start(t, append([]string{"lab", "up", "--dir", l.dir}, args...)...).says("The lab is ready")
	target, err := os.ReadFile(filepath.Join(l.dir, "target"))
	if err != nil {
		t.Fatal(err)
	}
	l.target = strings.TrimSpace(string(target))
	if l.Cluster, err = cluster.Connect(t.Context(), filepath.Join(l.dir, "kubeconfig"), ""); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *standingLab) prepare(command string, args ...string) *process {
	l.t.Helper()
	return prepare(l.t, append([]string{command, "--kubeconfig", filepath.Join(l.dir, "kubeconfig"), "--config", filepath.Join(l.dir, "config.yaml")}, args...)...)
}

func (l *standingLab) start(command string, args ...string) *process {
	l.t.Helper()
	return l.prepare(command, args...).start()
}

func (l *standingLab) version() *configv1.ClusterVersion {
	l.t.Helper()
	cv, err := l.Config.ClusterVersions().Get(l.t.Context(), "version", metav1.GetOptions{})
	if err != nil {
		l.t.Fatal(err)
	}
	return cv
}

func (l *standingLab) serves(version string) {
	l.t.Helper()
	// Each new connection may go to the other API server.
	for range 4 {
		fresh := *l.REST
		fresh.Proxy = noProxy
		client, err := discovery.NewDiscoveryClientForConfig(&fresh)
		if err != nil {
			l.t.Fatal(err)
		}
		if got, err := client.ServerVersion(); err != nil || got.GitVersion != version {
			l.t.Fatalf("the API server is %v (%v), want %s", got, err, version)
		}
	}
}

// noProxy keeps client-go from sharing a cached transport.
func noProxy(*http.Request) (*url.URL, error) { return nil, nil }

// answering runs with a terminal as its input.
func (p *process) answering(answer string) *process {
	p.t.Helper()
	terminal, tty, err := pty.Open()
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _, _ = terminal.Close(), tty.Close() })
	p.cmd.Stdin = tty
	p.start().says("Upgrade this cluster?")
	fmt.Fprintln(terminal, answer)
	return p
}

// onTerminal runs with a terminal as its standard error.
func (p *process) onTerminal(env string) *process {
	p.t.Helper()
	terminal, tty, err := pty.Open()
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _, _ = terminal.Close(), tty.Close() })
	p.cmd.Stderr, p.cmd.Env = tty, append(p.cmd.Env, "TERM=xterm", env)
	go func() { _, _ = io.Copy(&p.stderr, terminal) }()
	return p.start()
}

func realCRDs(t *testing.T) (args []string) {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/openshift/api").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{
		"config/v1/zz_generated.crd-manifests/0000_00_cluster-version-operator_01_clusterversions-Default.crd.yaml",
		"config/v1/zz_generated.crd-manifests/0000_00_cluster-version-operator_01_clusteroperators.crd.yaml",
		"config/v1/zz_generated.crd-manifests/0000_10_config-operator_01_infrastructures-Default.crd.yaml",
		"machineconfiguration/v1/zz_generated.crd-manifests/0000_80_machine-config_01_machineconfigpools-SelfManagedHA.crd.yaml",
	} {
		args = append(args, "--crd", filepath.Join(string(bytes.TrimSpace(dir)), file))
	}
	return args
}

func TestRunAndWatchWithTheRealCRDs(t *testing.T) {
	t.Parallel()
	l := labUp(t, realCRDs(t)...).patient()
	l.serves("v1.33.4")

	nobody, err := clientcmd.LoadFromFile(filepath.Join(l.dir, "kubeconfig"))
	if err != nil {
		t.Fatal(err)
	}
	nobody.AuthInfos["admin"].Impersonate = "nobody"
	if err := clientcmd.WriteToFile(*nobody, filepath.Join(l.dir, "nobody")); err != nil {
		t.Fatal(err)
	}
	l.start("run", "--to-image", l.target, "--kubeconfig", filepath.Join(l.dir, "nobody")).exits(2).says("missing permissions").says("patch clusterversions.config.openshift.io")
	l.start("run", "--to", "4.20.0").exits(2).says("already at 4.20.0").says("watch")
	l.start("run", "--to", "4.99.0").exits(2).says("the cluster offers 4.20.1, 4.21.0")
	l.start("run", "--to-image", l.target, "--artifact-dir", filepath.Join(l.dir, "target", "below-a-file")).exits(2).says("artifact folder")
	l.start("preflight").exits(0)
	l.start("watch", "--timeout", "1s").exits(3).says("no upgrade began")
	dry := l.start("run", "--to-image", l.target, "--dry-run").exits(0).says(l.Server).says("not forced")
	declined := l.prepare("run", "--to-image", l.target).answering("n").exits(2).says("nothing was changed")
	for _, p := range []*process{dry, declined} {
		if files, _ := os.ReadDir(p.dir); len(files) > 0 {
			t.Errorf("%s wrote %v", p.cmd.Args, files)
		}
	}
	if cv := l.version(); cv.Generation != 1 {
		t.Fatalf("the cluster was changed: %+v", cv.Spec)
	}

	watch := l.prepare("watch").onTerminal("NO_COLOR=1").says("waiting for an upgrade")
	coloured := l.prepare("watch").onTerminal("NO_COLOR=").says("waiting for an upgrade")
	run := l.prepare("run", "--to", "4.20.1").answering("y").says("accepted after")
	l.start("run", "--to", "4.21.0").exits(2).says("already upgrading").says("watch")
	run.exits(0).keepsPromises()
	watch.exits(0).keepsPromises()
	for _, part := range []string{"updating operators", "[############", "waiting on operator", "drains", "disruption kube-api new", "\x1b[J"} {
		watch.says(part)
	}
	colour := regexp.MustCompile(`\x1b\[[0-9;]*m`)
	if colour.MatchString(watch.stderr.String()) || !colour.MatchString(coloured.exits(0).stderr.String()) || strings.Contains(run.stderr.String()+run.stdout.String(), "\x1b") {
		t.Error("want colour only on a terminal, and there only without NO_COLOR")
	}
	if r := watch.report(); r.State != "completed" || r.Hops[0].Acknowledgement.AcceptedSeconds == nil || len(r.Causes) > 0 {
		t.Errorf("watch reports %+v", r)
	}
	if got := *l.version().Spec.DesiredUpdate; got.Version != "4.20.1" || got.Image != l.target || got.Force {
		t.Errorf("the request was %+v", got)
	}
	l.serves("v1.34.3")
}

func TestARefusedRequestIsWithdrawnAndAnAcceptedOneIsNot(t *testing.T) {
	t.Parallel()
	l := labUp(t, "--scenario", "not-upgradeable")
	l.start("preflight").exits(1).says("cause=PreconditionFailed")
	l.start("preflight", "--to", "4.20.1").exits(0)
	l.start("run", "--to-image", l.target, "--require-preflight").exits(1).says("Nothing was changed")
	if cv := l.version(); cv.Generation != 1 {
		t.Fatalf("the cluster was changed: %+v", cv.Spec)
	}

	l.start("run", "--to-image", l.target, "--fail-fast").exits(1).says("--fail-fast").says("back as it was")
	if got := l.version().Spec.DesiredUpdate; got != nil {
		t.Fatalf("the request stays armed: %+v", got)
	}
	l.start("run", "--to-image", l.target, "--fail-fast", "--keep-request").exits(1).says("stays in place")
	unknown := "example.com/release@sha256:" + strings.Repeat("0", 64)
	second := l.start("run", "--to-image", unknown).says("cause=PayloadUnverified")
	interrupt(second).exits(1).says("back as it was")
	if got := l.version().Spec.DesiredUpdate; got == nil || got.Image != l.target || len(second.report().Hops) != 1 {
		t.Fatalf("the earlier request was not restored: %+v", got)
	}

	eventually(t, "the restored request to be refused", func() bool {
		return slices.ContainsFunc(l.version().Status.Conditions, func(c configv1.ClusterOperatorStatusCondition) bool { return c.Reason == "PreconditionChecks" })
	})
	forced := l.start("run", "--to-image", l.target, "--force").says("FORCED").says("accepted after")
	interrupt(forced).exits(3).says("goes on without us")
	joined := l.patient().start("watch").says("joining an upgrade").exits(0)
	if r := joined.report(); r.State != "completed" || r.Hops[0].To != "4.21.0" || r.Hops[0].Acknowledgement.AcceptedSeconds != nil {
		t.Errorf("watch reports %+v", r)
	}
}

// The remedies that are given must work, and the run must see that they did.
func TestCausesClearWhenTheirRemediesAreApplied(t *testing.T) {
	t.Parallel()
	l := labUp(t, "--scenario", "stale-status,drain-blocked-network")
	run := l.start("run", "--to-image", l.target, "--stall-timeout", "5m")
	deletePod := func(namespace, name string) {
		if err := l.Kubernetes.CoreV1().Pods(namespace).Delete(t.Context(), name, metav1.DeleteOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	_, remedy, _ := strings.Cut(run.says("cause=OperatorStatusStale").says("restarts only the operator").stderr.String(), "Try:    ")
	var namespace, name string
	if _, err := fmt.Sscanf(remedy, "oc -n %s delete pod %s", &namespace, &name); err != nil {
		t.Fatalf("%q: %v", remedy, err)
	}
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
		if !cause.Healed || (cause.Code != diagnose.PodAddressMismatch && cause.Code != diagnose.OperatorStatusStale) {
			t.Errorf("the recovery is taken for a cause: %v", cause)
		}
	}
}

// interrupt signals the whole group as a terminal does, and then again as Prow does.
func interrupt(p *process) *process {
	p.t.Helper()
	if err := syscall.Kill(-p.cmd.Process.Pid, syscall.SIGINT); err != nil {
		p.t.Fatal(err)
	}
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have gone already
	return p
}

func TestNothingOutlivesTheRunner(t *testing.T) {
	t.Parallel()
	starting := start(t, "run", "--lab")
	eventually(t, "an API server", func() bool { return len(starting.children()) > 0 })
	interrupt(starting).exits(3).leavesNothing()

	upgrading := start(t, "run", "--lab").says("operator config-operator done")
	interrupt(upgrading).exits(3).keepsPromises()
	if suite := upgrading.junit(); suite.Failures == 0 {
		t.Error("the junit of an interrupted run is green")
	}

	killed := start(t, "run", "--lab").says("accepted after")
	if len(killed.children()) == 0 {
		t.Fatal("the lab's processes cannot be seen")
	}
	if err := killed.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the children to die", func() bool { return len(killed.children()) == 0 })
	start(t, "explain", killed.artifacts()).exits(3).says("no end line")
}
