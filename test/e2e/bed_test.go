//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

// The bed is one node with a real kubelet and containerd, on the lab's bare control plane.
// It lives in network, mount, PID and UTS namespaces of its own, and changes nothing outside them but a cgroup that it removes.
const (
	bedNode  = "bed"
	bedImage = "localhost/busybox:bed"
	// The peer is another machine, as far as the network goes.
	nodeAddress, peerAddress = "192.0.2.1", "192.0.2.2"
	cniPlugins               = "/usr/lib/cni"
	cgroupVariable           = "UPGRADECHECK_BED_CGROUP"
)

// onBed runs the calling test again inside the namespaces. It returns nil in the outer one.
func onBed(t *testing.T) *standingLab {
	t.Helper()
	if os.Getenv(cgroupVariable) != "" {
		return startBed(t)
	}
	if os.Geteuid() != 0 {
		lacking(t, "root")
	}
	needs(t, "containerd", "ctr", "runc", "nft", "ip", "unshare", "busybox", "kubelet", cniPlugins+"/macvlan")
	// There is no network inside, so the servers are fetched here.
	must(0, lab.FetchServers(t.Context(), t.Output()))
	inner := exec.CommandContext(t.Context(), "unshare", "--net", "--mount", "--pid", "--uts", "--fork", "--kill-child", "--mount-proc",
		// The first process of a PID namespace has to reap orphans, which a shell does.
		"sh", "-c", `"$@"; exit $?`, "sh", os.Args[0], "-test.v", "-test.run", "^"+t.Name()+"$")
	inner.Env = append(os.Environ(), cgroupVariable+"="+makeCgroup(t), binaryVariable+"="+binary, "TMPDIR="+t.TempDir())
	var said output
	both := io.MultiWriter(&said, t.Output())
	inner.Stdout, inner.Stderr = both, both
	if err := inner.Run(); err != nil || !strings.Contains(said.String(), "--- PASS: "+t.Name()) {
		t.Errorf("on the bed: %v", err)
	}
	return nil
}

// makeCgroup makes one in every hierarchy, for all the kubelet's pods.
func makeCgroup(t *testing.T) string {
	t.Helper()
	name := fmt.Sprintf("upgradecheck-bed-%d-%s", os.Getpid(), t.Name())
	roots, _ := filepath.Glob("/sys/fs/cgroup/*/cgroup.procs")
	if _, err := os.Stat("/sys/fs/cgroup/cgroup.procs"); err == nil {
		roots = []string{"/sys/fs/cgroup/cgroup.procs"}
	}
	for _, root := range roots {
		dir := filepath.Join(filepath.Dir(root), name)
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			var dirs []string
			_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.IsDir() {
					dirs = append(dirs, path)
				}
				return nil
			})
			for _, path := range slices.Backward(dirs) {
				if err := os.Remove(path); err != nil {
					t.Error(err)
				}
			}
		})
	}
	return "/" + name
}

func shell(t *testing.T, script string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "sh", "-ec", script).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func succeeds(t *testing.T, script string) bool {
	t.Helper()
	return exec.CommandContext(t.Context(), "sh", "-ec", script).Run() == nil
}

func daemon(t *testing.T, program string, args ...string) {
	t.Helper()
	var log output
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, 1
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		// Nothing that the test waits for can come without it.
		if err := cmd.Wait(); t.Context().Err() == nil {
			panic(fmt.Sprintf("%s ended: %v\n%s", program, err, &log))
		}
	}()
}

func startBed(t *testing.T) *standingLab {
	t.Helper()
	if os.Getppid() != 1 {
		t.Fatal("this is not the bed's own PID namespace")
	}
	// The kubelet writes machine-wide sysctls unless they seem to hold its values already.
	shell(t, `
		for dir in /run /var/lib /var/log; do mount -t tmpfs tmpfs $dir; done
		mount --bind -o ro /proc/sys /proc/sys
		for setting in kernel/panic=10 kernel/panic_on_oops=1 vm/overcommit_memory=1; do
			file=$(mktemp -p /run); echo ${setting#*=} >$file; mount --bind $file /proc/sys/${setting%=*}
		done
		ip link set lo up
		ip netns add peer
		ip link add node type veth peer name peer netns peer
		ip address add `+nodeAddress+`/24 dev node; ip link set node up
		ip -n peer address add `+peerAddress+`/24 dev peer; ip -n peer link set peer up
		mkdir /run/cni
		echo '{"cniVersion":"0.4.0","name":"bed","plugins":[{"type":"macvlan","master":"node","ipam":{"type":"host-local","subnet":"198.51.100.0/24"}}]}' >/run/cni/bed.conflist`)

	plane, err := lab.Start(t.Context(), lab.Options{Bare: true, Progress: t.Output()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = plane.Stop() })
	l := &standingLab{t: t, dir: t.TempDir(), target: plane.Target}
	shell(t, fmt.Sprintf("cp %s %s/kubeconfig", plane.Kubeconfig, l.dir))
	for name, content := range map[string]string{
		"config.yaml": string(must(lab.Config(lab.Options{}))),
		"image.tar":   string(busyboxImage(t)),
		"containerd.toml": fmt.Sprintf(`version = 2
			disabled_plugins = ["io.containerd.internal.v1.opt"]
			[plugins."io.containerd.grpc.v1.cri"]
			sandbox_image = %q
			restrict_oom_score_adj = true
			cni.bin_dir = %q
			cni.conf_dir = "/run/cni"`, bedImage, cniPlugins),
		"kubelet.yaml": fmt.Sprintf(`---
{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration,
 cgroupRoot: %s, enforceNodeAllocatable: [], failSwapOn: false, makeIPTablesUtilChains: false, resolvConf: "",
 featureGates: {KubeletInUserNamespace: true}, enableServer: false, healthzPort: 0, volumePluginDir: /run/volumes,
 evictionHard: {memory.available: 1Mi}, imageGCHighThresholdPercent: 100, localStorageCapacityIsolation: false,
 registerWithTaints: [{key: bed, effect: NoSchedule}]}`, os.Getenv(cgroupVariable)),
	} {
		if err := os.WriteFile(filepath.Join(l.dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	daemon(t, "containerd", "--config", filepath.Join(l.dir, "containerd.toml"))
	eventually(t, "containerd", func() bool { return succeeds(t, "test -S /run/containerd/containerd.sock") })
	shell(t, "ctr -n k8s.io images import "+filepath.Join(l.dir, "image.tar"))
	daemon(t, "kubelet", "--config", filepath.Join(l.dir, "kubelet.yaml"), "--kubeconfig", plane.Kubeconfig, "--hostname-override", bedNode, "--node-ip", nodeAddress)

	if l.Cluster, err = cluster.Connect(t.Context(), plane.Kubeconfig, ""); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the node to be ready", func() bool {
		node, err := l.Kubernetes.CoreV1().Nodes().Get(t.Context(), bedNode, metav1.GetOptions{})
		return err == nil && !timeline.NodeUnready(node)
	})
	return l
}
