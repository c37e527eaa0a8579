package main

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestItSaysAllThatTheMachineLacks(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the bed runs on Linux only")
	}
	t.Setenv("PATH", t.TempDir())
	const notRoot = 1000
	err := checkMachine(notRoot)
	for _, want := range []string{"needs root", "not on PATH: podman", "apt-get install podman", "micromamba"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v does not say %q", err, want)
		}
	}
	if err := checkMachine(0); err == nil || strings.Contains(err.Error(), "needs root") {
		t.Errorf("root is told: %v", err)
	}
}

func TestTheHealthyPlayComesFirst(t *testing.T) {
	chosen, err := choosePlays("kubelet, healthy")
	if err != nil || !slices.Equal(chosen, []play{plays[0], plays[len(plays)-1]}) {
		t.Errorf("%v, %v", chosen, err)
	}
}

func TestBadArgumentsAreRefusedBeforeAnythingIsBuilt(t *testing.T) {
	cases := map[string]string{
		"":                                   "usage",
		"kubeadm -save":                      "usage",
		"minikube upgradecheck":              "usage",
		"kubeadm -plays cordon upgradecheck": `no play "cordon"; choose all, or from healthy, services`,
		"kubeadm -plays=, bin/upgradecheck":  `no play ","`,
	}
	for line, want := range cases {
		_, err := parse(strings.Fields(line))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", line, err, want)
		}
	}
}

func TestAWrongVerdictIsNoticed(t *testing.T) {
	healthy := play{name: "healthy"}
	broken := play{name: "kubelet", cause: "NodeNotReady", subject: "worker2"}
	cases := []struct {
		play  play
		got   verdict
		right bool
	}{
		{healthy, verdict{}, true},
		{play{cut: "dns"}, verdict{longest: map[string]float64{"dns": 20.4}}, true},
		{play{cut: "dns"}, verdict{longest: map[string]float64{"dns": 19.4}}, false},
		{healthy, verdict{exitCode: 3}, false},
		{healthy, verdict{cause: "NodeNotReady"}, false},
		{broken, verdict{exitCode: 1, cause: "NodeNotReady", subject: "bed-worker2"}, true},
		{broken, verdict{exitCode: 0, cause: "NodeNotReady", subject: "bed-worker2"}, false},
		{broken, verdict{exitCode: 1, cause: "VersionSkew", subject: "bed-worker2"}, false},
		{broken, verdict{exitCode: 1, cause: "NodeNotReady", subject: "bed-worker"}, false},
	}
	for _, tc := range cases {
		if err := tc.play.check(tc.got); (err == nil) != tc.right {
			t.Errorf("%s judged as %v: %v", tc.play.name, tc.got, err)
		}
	}
}
