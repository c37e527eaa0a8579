//go:build e2e

package e2e

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/report"
)

const cvoNamespace, cvoName = "openshift-cluster-version", "cluster-version-operator"

// bed has the lab's CVO in a real container. It shares the API's port with the kubelet and the runner.
type bed struct{ *standingLab }

func (b bed) install() {
	ctx, create := b.t.Context(), metav1.CreateOptions{}
	b.label(`""`)
	cv := must(b.Config.ClusterVersions().Create(ctx, &configv1.ClusterVersion{ObjectMeta: metav1.ObjectMeta{Name: "version"}}, create))
	cv.Status.Desired = configv1.Release{Version: "4.20.1", Image: b.target}
	cv.Status.History = []configv1.UpdateHistory{{State: configv1.CompletedUpdate, Version: "4.20.1", Image: b.target, StartedTime: metav1.Now()}}
	must(b.Config.ClusterVersions().UpdateStatus(ctx, cv, metav1.UpdateOptions{}))
	must(b.Kubernetes.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: cvoNamespace}}, create))
	settings := fmt.Sprintf(`{"Kubeconfig":%q,"Node":%q,"Image":%q}`, filepath.Join(b.dir, "kubeconfig"), bedNode, b.target)
	must(b.Kubernetes.CoreV1().Pods(cvoNamespace).Create(ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: cvoName, Labels: map[string]string{"k8s-app": cvoName}},
		Spec: corev1.PodSpec{
			NodeName: bedNode, HostNetwork: true,
			Volumes: []corev1.Volume{{Name: "host", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/"}}}},
			Containers: []corev1.Container{{
				Name: cvoName, Image: bedImage, Command: []string{"chroot", "/host", binary, "lab", "pod", "cvo", settings},
				Env:          []corev1.EnvVar{{Name: "KUBERNETES_SERVICE_PORT", Value: must(url.Parse(b.Server)).Port()}},
				VolumeMounts: []corev1.VolumeMount{{Name: "host", MountPath: "/host"}},
			}},
		},
	}, create))
	b.awaitRenewal()
}

func (b bed) label(value string) {
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{"node-role.kubernetes.io/control-plane":%s}}}`, value)
	must(b.Kubernetes.CoreV1().Nodes().Patch(b.t.Context(), bedNode, types.MergePatchType, patch, metav1.PatchOptions{}))
}

func (b bed) awaitRenewal() {
	since := time.Now()
	eventually(b.t, "the CVO to renew its lease", func() bool {
		lease, err := b.Kubernetes.CoordinationV1().Leases(cvoNamespace).Get(b.t.Context(), "version", metav1.GetOptions{})
		return err == nil && *lease.Spec.HolderIdentity != "" && lease.Spec.RenewTime.After(since)
	})
}

func (b bed) cvo() *corev1.Pod {
	return must(b.Kubernetes.CoreV1().Pods(cvoNamespace).Get(b.t.Context(), cvoName, metav1.GetOptions{}))
}

// processesOf is a shell expression for the PIDs in a pod's container.
func processesOf(pod *corev1.Pod) string {
	_, id, _ := strings.Cut(pod.Status.ContainerStatuses[0].ContainerID, "://")
	return "$(grep -ls " + id + " /proc/[0-9]*/cgroup | tr -cd '0-9\\n')"
}

// inject requests a release that the CVO refuses, since only the fault matters here.
func (b bed) inject(fault string) *process {
	b.t.Log(fault)
	return b.start("run", "--to-image", "example.com/release@sha256:"+strings.Repeat("0", 64), "--fault", fault, "--fault-image", bedImage, "--no-logs")
}

// outcome ends a run once its fault has.
func (b bed) outcome(p *process) (report.Fault, *report.Report) {
	b.t.Helper()
	eventually(b.t, "the exit", interrupt(p.says(" land")).exited)
	r := p.report()
	b.holdsNoTable()
	return r.Faults[0], r
}

func (b bed) holdsNoTable() {
	b.t.Helper()
	if rules := shell(b.t, "nft list ruleset"); rules != "" {
		b.t.Errorf("the node is left with\n%s", rules)
	}
}

func (b bed) awaitBite() {
	eventually(b.t, "the rule to count a packet", func() bool { return succeeds(b.t, "nft list counters | grep -q 'packets [1-9]'") })
}

func TestFaultPodsOnARealKubelet(t *testing.T) {
	t.Parallel()
	b := bed{onBed(t)}
	if b.standingLab == nil {
		return
	}
	b.install()
	for _, step := range []func(){b.killsTheContainer, b.cutsOnlyTheCVO, b.undoesOnASignal, b.healsWithNobodyLeft, b.cutsANodeAndAllClients, b.refusesWhatIsUnsafe} {
		if step(); t.Failed() {
			return
		}
	}
}

func (b bed) killsTheContainer() {
	before := b.cvo()
	fault, _ := b.outcome(b.inject("kill-cvo@request"))
	b.awaitRenewal()
	after := b.cvo()
	status := after.Status.ContainerStatuses[0]
	if !fault.Landed || after.UID != before.UID || status.RestartCount != 1 || status.LastTerminationState.Terminated.ExitCode != 137 {
		b.t.Errorf("fault %+v, container %+v", fault, status)
	}
}

func (b bed) cutsOnlyTheCVO() {
	for _, mode := range []string{"reject", "drop"} {
		fault, r := b.outcome(b.inject("cut-api@request,for=3s,mode=" + mode))
		if !fault.Landed || r.Disruption[0].Seconds > 0 || r.Disruption[1].Seconds > 0 {
			b.t.Errorf("fault %+v, disruption %+v", fault, r.Disruption)
		}
		b.awaitRenewal()
	}
}

func (b bed) undoesOnASignal() {
	p := b.inject("cut-api@request,for=15m")
	b.awaitBite()
	eventually(b.t, "the exit", interrupt(p).exited)
	eventually(b.t, "the table to go", func() bool { return shell(b.t, "nft list ruleset") == "" })
	b.awaitRenewal()
}

func (b bed) healsWithNobodyLeft() {
	p, restarts := b.inject("cut-api@request,for=20s"), b.cvo().Status.ContainerStatuses[0].RestartCount
	b.awaitBite()
	if rules := shell(b.t, "nft list ruleset"); !strings.Contains(rules, string(b.cvo().UID)+`"`) {
		b.t.Errorf("the rule is not on the pod's cgroup, so a restarted container would escape it:\n%s", rules)
	}
	if err := p.cmd.Process.Kill(); err != nil {
		b.t.Fatal(err)
	}
	for _, pod := range must(b.Kubernetes.CoreV1().Pods("").List(b.t.Context(), metav1.ListOptions{LabelSelector: "upgradecheck/run"})).Items {
		if pod.DeletionTimestamp == nil && pod.Status.Phase == corev1.PodRunning {
			shell(b.t, "kill -9 "+processesOf(&pod))
		}
	}
	eventually(b.t, "the CVO to give up", func() bool { return b.cvo().Status.ContainerStatuses[0].RestartCount > restarts })
	b.awaitRenewal()
	if rules := shell(b.t, "nft list ruleset"); !strings.Contains(rules, "upgradecheck_") || strings.Contains(rules, "elements") {
		b.t.Errorf("want a table that nobody removed, whose port has expired:\n%s", rules)
	}
	b.start("cleanup").exits(0).says("removed")
	if b.holdsNoTable(); len(b.namespacesOfOurs()) > 0 {
		b.t.Errorf("left %v", b.namespacesOfOurs())
	}
	// The killed run could not withdraw its request.
	must(b.Config.ClusterVersions().Patch(b.t.Context(), "version", types.MergePatchType, []byte(`{"spec":{"desiredUpdate":null}}`), metav1.PatchOptions{}))
}

// Loopback is spared by these cuts and is all that the lab listens on, so servers on the node and its peer stand in for the API.
func (b bed) cutsANodeAndAllClients() {
	daemon(b.t, "busybox", "httpd", "-f", "-p", "7443", "-h", "/run/cni")
	daemon(b.t, "ip", "netns", "exec", "peer", "busybox", "httpd", "-f", "-p", "7443", "-h", "/run/cni")
	reaches := func(from, address string) bool {
		return succeeds(b.t, from+" busybox wget -q -O /dev/null http://"+address+":7443/bed.conflist")
	}
	for _, target := range []struct{ name, from, address string }{{"all", "ip netns exec peer", nodeAddress}, {"node", "", peerAddress}} {
		eventually(b.t, "the server", func() bool { return reaches(target.from, target.address) })
		p := b.inject("cut-api@request,for=4s,port=7443,target=" + target.name)
		eventually(b.t, "the cut to bite", func() bool { return p.exited() || !reaches(target.from, target.address) })
		if !reaches("", nodeAddress) {
			b.t.Errorf("target=%s cuts loopback", target.name)
		}
		if fault, _ := b.outcome(p); !fault.Landed || !reaches(target.from, target.address) {
			b.t.Errorf("%+v", fault)
		}
	}
}

func (b bed) refusesWhatIsUnsafe() {
	shell(b.t, `root=$(awk '$3 == "cgroup2" {print $2; exit}' /proc/mounts); for pid in `+processesOf(b.cvo())+`; do echo $pid >$root/cgroup.procs; done`)
	// With no cgroup v1 either, its process cannot even be found.
	if fault, _ := b.outcome(b.inject("cut-api@request,for=1m")); fault.Landed || fault.From != nil ||
		(!strings.Contains(fault.Error, "cannot be singled out") && !strings.Contains(fault.Error, "no process of container")) {
		b.t.Errorf("%+v", fault)
	}

	// No order is ever given here: the triggers cannot come, and the refusals are before them.
	b.inject("reboot-node@percent:100").exits(2).says("etcd would lose its quorum")
	b.label("null")
	b.inject("reboot-node@percent:100,role=worker").exits(2).says("does not own its kernel")
	must(b.Kubernetes.CoreV1().Nodes().Patch(b.t.Context(), bedNode, types.MergePatchType, []byte(`{"spec":{"providerID":"kind://docker/kind/bed"}}`), metav1.PatchOptions{}))
	b.inject("reboot-node@percent:100,role=worker").exits(2).says("a container of kind")
}
