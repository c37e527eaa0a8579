package replay

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

func TestRealKubeadmUpgrades(t *testing.T) {
	for name, want := range map[string]expectation{
		"healthy-upgrade.jsonl.gz":        {State: "completed", Says: []string{"while replacing etcd, kube-apiserver and kubelet"}},
		"etcd-is-only-restarted.jsonl.gz": {State: "completed", Says: []string{"while replacing etcd, kube-apiserver and kubelet"}},
		"etcd-does-not-return.jsonl.gz": {
			Exit: 1, State: "stuck", Causes: []string{"APIUnavailable kube-api confirmed"}, Says: []string{"did not come back"},
		},
		"health-check-image-missing.jsonl.gz": {
			Exit: 1, Causes: []string{"ImageUnavailable kube-system/upgrade-health-check-1798540582554-tp8n4 confirmed"},
			Says: []string{"pause:3.10.1", "[ERROR CreateJob]", "Resume at shop-control-plane"}, Never: []string{"stack trace"},
		},
		"kube-proxy-image-missing.jsonl.gz": {Exit: 1, State: "stuck", Causes: []string{"ImageUnavailable kube-system/kube-proxy-4kfc6 confirmed"}},
		"kubelet-does-not-return.jsonl.gz": {
			Exit: 1, State: "stuck", Causes: []string{"NodeNotReady shop-worker2 confirmed", "VersionNotReached shop-worker confirmed"}, Never: []string{"completed in"},
		},
		"node-left-cordoned.jsonl.gz": {Exit: 1, State: "stuck", Causes: []string{"NodeLeftCordoned shop-worker2 confirmed"}},
		"pdb-blocks-drain.jsonl.gz": {
			Exit: 1, Causes: []string{"BudgetImpossible shop/ledger confirmed preexisting"},
			Says: []string{"Nodes done: shop-control-plane. Cordoned: shop-worker.", "Resume at shop-worker."},
		},
		"scheduler-crash-loop.jsonl.gz": {
			Exit: 1, State: "stuck", Causes: []string{"ControlPlaneComponentFailing kube-system/kube-scheduler-shop-control-plane confirmed"},
		},
		"script-meets-api-restart.jsonl.gz": {
			Exit: 1, Causes: []string{"CommandFailed upgrade likely"}, Checks: map[string]check.Outcome{"kube-api connection/new": check.Pass},
			Says: []string{"connection refused", "while a new kubelet restarted the control plane"},
		},
		"midway-control-plane-cordoned.tar.gz": {State: "progressing"},
		"midway-worker-draining.yaml.gz":       {State: "progressing"},
		"pdb-blocks-drain-objects.yaml.gz":     {Exit: 1, State: "stuck", Causes: []string{"BudgetImpossible shop/ledger confirmed"}},
		"scheduler-crash-loop-cluster-info.tar.gz": {
			Exit: 1, State: "stuck", Causes: []string{"ControlPlaneComponentFailing kube-system/kube-scheduler-shop-control-plane confirmed"},
			Says: []string{"unrecognized feature gate: PodDisruptionConditions"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := explainPaths(t, nil, nil, filepath.Join("testdata/kubeadm", name))
			want.verify(t, r)
			verifyPlainWording(t, r)
		})
	}
}

var openShiftWords = regexp.MustCompile(`\boc |openshift-[a-z-]+ (?:get|logs)|-n openshift|\brouters?\b|machine-config|must-gather`)

// verifyPlainWording holds a plain cluster's report to that cluster's own tools and parts.
func verifyPlainWording(t *testing.T, r *report.Report) {
	t.Helper()
	if found := openShiftWords.Find(written(r.WriteJSON)); found != nil {
		t.Errorf("the report of a plain cluster says %q", found)
	}
}

func TestEachComponentOfARealUpgradeHasItsVersionsAndItsTime(t *testing.T) {
	type step struct {
		name, before, after string
		seconds             int
	}
	want := []step{
		{"etcd", "3.5.21-0", "3.6.5-0", 70},
		{"kube-apiserver", "v1.33.4", "v1.34.3", 68},
		{"kube-controller-manager", "v1.33.4", "v1.34.3", 20},
		{"kube-scheduler", "v1.33.4", "v1.34.3", 20},
		{"coredns", "v1.12.0", "v1.12.1", 11},
		{"kube-proxy", "v1.33.4", "v1.34.3", 20},
		{"kubelet", "v1.33.4", "v1.34.3", 53},
		{"kubelet", "v1.33.4", "v1.34.3", 66},
		{"kubelet", "v1.33.4", "v1.34.3", 38},
	}
	var got []step
	for _, c := range explainPaths(t, nil, nil, "testdata/kubeadm/healthy-upgrade.jsonl.gz").Components {
		got = append(got, step{c.Name, c.Before, c.After, int(*c.Seconds)})
	}
	if !slices.Equal(got, want) {
		t.Errorf("the components are\n%v, want\n%v", got, want)
	}
}

// The evidence of a replacement comes after its outage, and --fail-fast would end kubeadm half way.
func TestNoLiveRoundActsOnAHealthyRealUpgrade(t *testing.T) {
	content := unzip(t, "testdata/kubeadm/healthy-upgrade.jsonl.gz")
	settings := config.Default()
	live := &timeline.Timeline{}
	var lastRound time.Time
	var outages []string
	err := recording.Read(t.Name(), bytes.NewReader(content), func(entry recording.Entry) {
		live.Add(entry)
		if live.Command == nil || live.Ended != "" || live.End.Sub(lastRound) < time.Second {
			return
		}
		lastRound = live.End
		u := measure.Upgrades(live, settings)[0]
		results := check.RunAll(invariant.Upgrade, u)
		for _, result := range results {
			if result.Outcome == check.Fail {
				t.Errorf("at %s a check fails: %s", live.End, result.Message)
			}
			if strings.Contains(result.Message, "was unavailable") {
				outages = append(outages, result.Message)
			}
		}
		for _, cause := range rules.Walker.Established(u, results) {
			t.Errorf("at %s it names %s", live.End, cause)
		}
		if u.Over() {
			t.Errorf("at %s the run would end, before the cluster is seen at rest", live.End)
		}
	})
	if err != nil || len(outages) == 0 {
		t.Errorf("no round met an outage: %v", err)
	}
}
