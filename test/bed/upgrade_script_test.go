package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// fakeCluster is the state of testdata/fake-cluster.sh. The bed runs ci/upgrade-kubeadm.sh on a real cluster;
// these tests hold what it does not play: several control-plane nodes, failures, a second run, and bad input.
type fakeCluster struct {
	t   *testing.T
	dir string
	env []string
}

func newFakeCluster(t *testing.T, nodes ...string) *fakeCluster {
	t.Helper()
	c := &fakeCluster{t: t, dir: t.TempDir()}
	fake, err := filepath.Abs("testdata/fake-cluster.sh")
	if err != nil {
		t.Fatal(err)
	}
	c.set("install.sh", `install-program "$@"`)
	c.set("bin/.keep", "")
	for _, program := range []string{"kubectl", "on-node", "id", "install-program", "kubeadm", "kubelet", "systemctl"} {
		if err := os.Symlink(fake, filepath.Join(c.dir, "bin", program)); err != nil {
			t.Fatal(err)
		}
	}
	for _, node := range nodes {
		for _, fact := range []string{"kubeadm", "kubelet", "running", "server"} {
			c.set(node+"/"+fact, "1.33.4")
		}
	}
	return c
}

func (c *fakeCluster) set(name, content string) {
	c.t.Helper()
	path := filepath.Join(c.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		c.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

func (c *fakeCluster) has(name string) bool {
	_, err := os.Stat(filepath.Join(c.dir, name))
	return err == nil
}

// scriptRun is what one run of the script did.
type scriptRun struct {
	failed  bool
	output  string
	changes []string
}

func (c *fakeCluster) upgrade(args ...string) scriptRun {
	c.t.Helper()
	c.set("changes", "")
	usual := []string{"--version", "1.34.3", "--exec", "on-node {}", "--install", filepath.Join(c.dir, "install.sh"), "--steady=0"}
	cmd := exec.CommandContext(c.t.Context(), "../../ci/upgrade-kubeadm.sh", append(usual, args...)...)
	cmd.Env = slices.Concat(os.Environ(), []string{"CLUSTER=" + c.dir, "PATH=" + c.dir + "/bin:" + os.Getenv("PATH")}, c.env)
	output, runErr := cmd.CombinedOutput()
	log, err := os.ReadFile(filepath.Join(c.dir, "changes"))
	if err != nil {
		c.t.Fatal(err)
	}
	changes := strings.FieldsFunc(string(log), func(r rune) bool { return r == '\n' })
	return scriptRun{failed: runErr != nil, output: string(output), changes: changes}
}

func (r scriptRun) wantChanges(t *testing.T, want []string) {
	t.Helper()
	if r.failed || !slices.Equal(r.changes, want) {
		t.Errorf("failed: %t, with the changes\n%q, want\n%q\n%s", r.failed, r.changes, want, r.output)
	}
}

func (r scriptRun) wantError(t *testing.T, want string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(r.output), "\n")
	if !r.failed || !strings.Contains(lines[len(lines)-1], want) {
		t.Errorf("failed: %t, and the last line should have %q:\n%s", r.failed, want, r.output)
	}
}

// procedure is kubeadm's documented one, for one node.
func procedure(node, kubeadmAction string) []string {
	var steps []string
	for _, step := range []string{"install kubeadm", "kubeadm " + kubeadmAction, "drain", "install kubelet", "restart", "uncordon"} {
		steps = append(steps, node+" "+step)
	}
	return steps
}

func TestScriptUpgradesTheControlPlaneFirstAndOnlyOnce(t *testing.T) {
	t.Parallel()
	c := newFakeCluster(t, "control-1", "control-2", "worker-1")
	want := slices.Concat(procedure("control-1", "apply"), procedure("control-2", "node"), procedure("worker-1", "node"))
	c.upgrade("worker-1", "control-2", "node/control-1").wantChanges(t, want)
	c.upgrade().wantChanges(t, nil)
}

func TestScriptResumesAfterAnyStepHasFailed(t *testing.T) {
	t.Parallel()
	all := slices.Concat(procedure("control-1", "apply"), procedure("worker-1", "node"))
	for i, step := range all {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			c := newFakeCluster(t, "control-1", "worker-1")
			c.set("fails", step)
			first := c.upgrade("--timeout", "1")
			if !first.failed || !slices.Equal(first.changes, all[:i]) {
				t.Fatalf("it should have stopped there: %+v", first)
			}
			// A node starts over unless its new kubelet runs.
			node, action, _ := strings.Cut(step, " ")
			from := slices.Index(all, node+" install kubeadm")
			if action == "uncordon" {
				from = i
			}
			c.set("fails", "")
			c.upgrade().wantChanges(t, all[from:])
			if c.has(node + "/mark") {
				t.Error("its annotation is left")
			}
		})
	}
}

func TestScriptLeavesAnAdministratorsCordon(t *testing.T) {
	t.Parallel()
	c := newFakeCluster(t, "control-1", "worker-1")
	c.set("worker-1/cordoned", "true")
	all := slices.Concat(procedure("control-1", "apply"), procedure("worker-1", "node"))
	c.upgrade().wantChanges(t, all[:len(all)-1])
}

func TestScriptOutlastsTheOutageThatANewKubeletCauses(t *testing.T) {
	t.Parallel()
	c := newFakeCluster(t, "control-1", "worker-1")
	c.set("control-1/outage-at-restart", "refused\nrefused\n")
	c.upgrade("control-1").wantChanges(t, procedure("control-1", "apply"))
}

func TestScriptUpgradesAControlPlaneWhoseKubeletIsAhead(t *testing.T) {
	t.Parallel()
	c := newFakeCluster(t, "control-1", "worker-1")
	c.set("control-1/running", "1.34.3")
	c.upgrade("control-1").wantChanges(t, procedure("control-1", "apply"))
}

func TestScriptDrainsNothingAfterAStepThatHadNoEffect(t *testing.T) {
	t.Parallel()
	cases := []struct{ file, content, want string }{
		{"install.sh", "true", "kubeadm on control-1 is still v1.33.4"},
		{"rollout", "1 of 2 are available", "for deployment.apps/coredns to roll out: 1 of 2 are available"},
	}
	for _, tc := range cases {
		c := newFakeCluster(t, "control-1", "worker-1")
		c.set(tc.file, tc.content)
		c.upgrade("--timeout", "1").wantError(t, tc.want)
		if c.has("control-1/cordoned") {
			t.Errorf("%s: the node was drained", tc.file)
		}
	}
}

func TestScriptRefusesBadInputBeforeAnyChange(t *testing.T) {
	t.Parallel()
	cases := []struct {
		args []string
		env  []string
		want string
	}{
		{args: []string{"--version", "1.34"}, want: "--version needs a whole version"},
		{args: []string{"--exec", "ssh"}, want: "--exec needs a command with {}"},
		{args: []string{"--install", "absent.sh"}, want: "'absent.sh' is none"},
		{args: []string{"--timeout", "10m"}, want: "a number of seconds"},
		{args: []string{"--timeout"}, want: "--timeout needs a value"},
		{args: []string{"--force"}, want: "unknown option --force"},
		{args: []string{"worker-9"}, want: "no node worker-9"},
		{args: []string{"worker-1"}, want: "control-1 has to be upgraded before worker-1"},
		{args: []string{"--exec", "test {} = control-1 && on-node {}"}, want: "cannot run a command on worker-1"},
		{args: []string{"--exec", "on-node {} </dev/null"}, want: "need -i"},
		{env: []string{"NODE_USER=1000"}, want: "does not run commands as root"},
	}
	for _, tc := range cases {
		c := newFakeCluster(t, "control-1", "worker-1")
		c.env = tc.env
		run := c.upgrade(tc.args...)
		run.wantError(t, tc.want)
		if len(run.changes) > 0 {
			t.Errorf("%q changed %q", tc.args, run.changes)
		}
	}
}
