package messages

import (
	"strings"
	"testing"
)

const footer = "To see the stack trace of this error execute with --v=5 or higher"

func TestCommandError(t *testing.T) {
	for name, c := range map[string]struct {
		output []string
		want   string
	}{
		"kubeadm 1.34 fails a preflight check": {
			[]string{"[preflight] Some fatal errors occurred:", "\t[ERROR CreateJob]: no condition", "error: error execution phase preflight: preflight checks failed", footer},
			"[ERROR CreateJob]: no condition",
		},
		"an older kubeadm fails two": {
			[]string{"error execution phase preflight: [preflight] Some fatal errors occurred:", "\t[ERROR A]: one", "\t[ERROR B]: two", "[preflight] If you know what you are doing", footer},
			"[ERROR A]: one; [ERROR B]: two",
		},
		"kubeadm fails a phase": {
			[]string{"[upgrade] Reading configuration", "error: unable to fetch the kubeadm-config ConfigMap", footer},
			"error: unable to fetch the kubeadm-config ConfigMap",
		},
		"kubeadm lists its reasons": {
			[]string{"[upgrade/version] FATAL: the --version argument is invalid due to these errors:", "", "\t- too high", "", "Can be bypassed if you pass the --force flag", footer},
			"[upgrade/version] FATAL: the --version argument is invalid due to these errors: too high",
		},
		"kubeadm's error has no prefix": {[]string{"[upgrade] Running", "couldn't create a Kubernetes client", footer}, "couldn't create a Kubernetes client"},
		"a script adds a line":          {[]string{"error: no such host", footer, "ERROR: the upgrade of w1 failed"}, "error: no such host"},
		"an earlier kubeadm was retried": {
			[]string{"[ERROR CreateJob]: no condition", footer, "retrying", "error: etcd is not healthy", footer},
			"error: etcd is not healthy",
		},
		"a drain gives up": {
			[]string{`error: unable to drain node "w1" due to error: cannot delete Pods with local storage`, "There are pending nodes to be drained:", " w1"},
			`error: unable to drain node "w1" due to error: cannot delete Pods with local storage`,
		},
		"a drain's retry is no error": {
			[]string{`error when evicting pods/"a" -n "shop" (will retry after 5s): Cannot evict pod`, "node/w1 drained", "ssh: connect to host w1: no route"},
			"ssh: connect to host w1: no route",
		},
		"an error long before the end": {[]string{"error: try again", "1", "2", "3", "4", "5", "6", "disk is full", ""}, "disk is full"},
		"no output":                    {nil, ""},
	} {
		if got := CommandError(strings.Join(c.output, "\n")); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestStackFrame(t *testing.T) {
	for line, want := range map[string]bool{
		"k8s.io/kubernetes/cmd/kubeadm/app/cmd/phases/workflow.(*Runner).Run.func1": true,
		"\tk8s.io/kubernetes/cmd/kubeadm/app/cmd/phases/workflow/runner.go:262":     true,
		"runtime.goexit":           true,
		"\truntime/asm_amd64.s:17": true,
		"node/w1.example.com":      false,
		"registry.k8s.io/pause:3":  false,
		"error: no such host":      false,
	} {
		if got := StackFrame(line); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func TestFatal(t *testing.T) {
	for line, want := range map[string]bool{
		`E1229 10:56:53.159826       1 run.go:72] "command failed" err="unrecognized feature gate: PodDisruptionConditions"`: true,
		`Error: invalid argument "BlockVolume=true" for "--feature-gates" flag`:                                              true,
		"flag provided but not defined: -enable-v2":                                                                          true,
		"panic: runtime error": true,
		`E1229 10:56:53.159826       1 reflector.go:138] Failed to watch`: false,
		"      --vmodule moduleSpec":                                      false,
	} {
		if got := Fatal(line); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
