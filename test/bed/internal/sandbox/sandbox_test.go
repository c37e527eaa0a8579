package sandbox

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAChangedSettingIsNamed(t *testing.T) {
	procSys := fstest.MapFS{
		"kernel/panic":       {Mode: 0o644, Data: []byte("0\n")},
		"kernel/ns_last_pid": {Mode: 0o666, Data: []byte("1\n")},
		"kernel/random/uuid": {Mode: 0o444, Data: []byte("a\n")},
		"net/veth0/mtu":      {Mode: 0o644, Data: []byte("1500\n")},
	}
	before := readSettings(procSys)
	procSys["kernel/ns_last_pid"].Data = []byte("2\n")
	procSys["kernel/random/uuid"].Data = []byte("b\n")
	delete(procSys, "net/veth0/mtu")
	if err := before.compare(readSettings(procSys)); err != nil {
		t.Errorf("no setting has changed, but: %v", err)
	}
	procSys["kernel/panic"].Data = []byte("10\n")
	err := before.compare(readSettings(procSys))
	if err == nil || !strings.Contains(err.Error(), `/proc/sys/kernel/panic was "0" and is "10"`) {
		t.Error(err)
	}
}

func TestEachHierarchyHasItsFolder(t *testing.T) {
	got := cgroupsOf("3:name=systemd:/user.slice\n2:cpu,cpuacct:/\n1:memory:/a:b\n0::/user.slice\n")
	want := []string{"/sys/fs/cgroup/systemd/user.slice", "/sys/fs/cgroup/cpu,cpuacct", "/sys/fs/cgroup/memory/a:b", "/sys/fs/cgroup/unified/user.slice"}
	if !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestTheUsersClustersAndProxiesStayOutside(t *testing.T) {
	for _, name := range []string{"KUBECONFIG", "CONTAINER_HOST", "DOCKER_HOST", "HTTPS_PROXY", "HOME"} {
		t.Setenv(name, "the user's")
	}
	if kept := strings.Join(environment(), " "); strings.Contains(kept, "the user's") {
		t.Error(kept)
	}
}

func TestASecondSandboxIsRefused(t *testing.T) {
	work := filepath.Join(t.TempDir(), "work")
	first, err := lockFile(work + ".lock")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = first.Close() })
	if _, err := lockFile(work + ".lock"); err == nil || !strings.Contains(err.Error(), "another bed is running") {
		t.Error(err)
	}
}
