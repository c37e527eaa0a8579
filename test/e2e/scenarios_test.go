//go:build e2e && scenarios

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/test/lab"
	"github.com/upgradecheck/upgradecheck/test/scenarios"
)

// TestScenarios plays each case once for each of the comma-separated UPGRADECHECK_SEEDS.
// A run that passes with the default seed replaces the case's saved recording.
func TestScenarios(t *testing.T) {
	for _, c := range scenarios.All {
		for text := range strings.SplitSeq(cmp.Or(os.Getenv("UPGRADECHECK_SEEDS"), fmt.Sprint(scenarios.Seed)), ",") {
			seed, err := strconv.ParseUint(text, 10, 64)
			if err != nil {
				t.Fatalf("UPGRADECHECK_SEEDS: %v", err)
			}
			t.Run(c.Name+"/"+text, func(t *testing.T) {
				t.Parallel()
				p := play(t, c, seed)
				if seed == scenarios.Seed && !t.Failed() {
					must(0, c.Save(inCheckout("test/scenarios/testdata"), p.artifact("recording.jsonl")))
				}
			})
		}
	}
	t.Run("campaign", func(t *testing.T) {
		t.Parallel()
		playCampaign(t)
	})
}

func play(t *testing.T, c scenarios.Case, seed uint64) *process {
	t.Helper()
	if c.Name != "hosted" && !c.StaysStuck() {
		p := runOnLab(t, c, seed)
		p.gives(c, seed)
		return p
	}
	l := labUp(t, "--scenario", c.Name, "--seed", fmt.Sprint(seed))
	if c.Name == "hosted" {
		p := l.upgradeFromOutside()
		p.gives(c, seed)
		return p
	}
	p := l.start("run", "--to-image", l.target, "--keep-request", "--config", l.configWith(gentleProbes))
	p.gives(c, seed)
	l.verifySnapshots(c, must(lab.Culprit(c.Name, seed)))
	return p
}

func (l *standingLab) upgradeFromOutside() (watch *process) {
	needs(l.t, "kubectl")
	l.start("run", "--to-image", l.target).exits(2).says("HostedCluster").says("watch")
	watch = l.start("watch").says("waiting for an upgrade")
	l.tool("kubectl", "-n", "management", "patch", "configmap", "hosted-cluster", "-p", `{"data":{"release":"`+l.target+`"}}`)
	return watch
}

// playCampaign runs what two pods of ci/campaign-job.yaml would.
func playCampaign(t *testing.T) {
	t.Helper()
	_, manifest, _ := strings.Cut(string(must(os.ReadFile(inCheckout("ci/campaign-job.yaml")))), "\n---\n")
	var job batchv1.Job
	must(0, yaml.Unmarshal([]byte(manifest), &job))
	results := t.TempDir()
	plans := map[string]bool{}
	for _, index := range []string{"1", "2"} {
		p := start(t, campaignArgs(job.Spec.Template.Spec.Containers[0], index, results)...)
		eventually(t, "the exit", p.exited)
		plans[faultPlan.FindString(p.stderr.String())] = true
	}
	// A random fault may miss, which is inconclusive, but a healthy lab fails under none.
	start(t, "summary", results).exits(0).says("2 runs").says("0 failed")
	if len(plans) != 2 {
		t.Errorf("the plans are %v", plans)
	}
}
