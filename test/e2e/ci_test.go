//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/report"
)

func TestTheProwStepRunsTheAlias(t *testing.T) {
	t.Parallel()
	var step struct {
		Ref struct {
			As, Commands string
			GracePeriod  metav1.Duration `json:"grace_period"`
			Env          []struct{ Name, Default string }
		}
	}
	must(0, yaml.Unmarshal(must(os.ReadFile(inCheckout("ci/prow/upgradecheck-run-ref.yaml"))), &step))
	if step.Ref.Commands != step.Ref.As+"-commands.sh" || step.Ref.GracePeriod.Duration < 10*time.Second {
		t.Fatalf("%+v", step)
	}
	l := labUp(t, "--scenario", "not-upgradeable").patient()
	shared, artifacts := t.TempDir(), t.TempDir()
	run := func(target, more string, env ...string) *process {
		p := prepare(t)
		p.cmd.Path = inCheckout("ci/prow/" + step.Ref.Commands)
		for _, variable := range step.Ref.Env {
			p.withEnv(variable.Name + "=" + variable.Default)
		}
		return p.withEnv("PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"), "KUBECONFIG="+l.kubeconfig(), "SHARED_DIR="+shared, "ARTIFACT_DIR="+artifacts,
			"OPENSHIFT_UPGRADE_RELEASE_IMAGE_OVERRIDE="+target, "UPGRADECHECK_ARGS=--config "+filepath.Join(l.dir, "config.yaml")+" "+more).withEnv(env...).start()
	}
	reportIn := func(dir string) (r report.Report) {
		must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(artifacts, dir, "report.json"))), &r))
		return r
	}
	run(l.target, "--print-commands", "TEST_UPGRADE_OPTIONS=abort-at=0,disrupt-reboot=force").exits(0).says("--fault rollback@percent:1 --fault reboot-node@accepted,mode=forced").says("dry run")

	// The second hop passes only because it is forced.
	patch := l.imageOf("4.20.1")
	run(patch+",4.21.0", "--provider {} --max-parallel-tests=4 --fail-fast").exits(0).says("forces the upgrade").says("WARNING: --provider")
	if r := reportIn("junit"); len(r.Hops) != 2 || r.Hops[1].To != "4.21.0" || checkNamed(t, r, "Canary StatefulSet").Result != invariant.Pass || len(r.Causes) > 0 {
		t.Errorf("%+v", r)
	}
	if log := string(must(os.ReadFile(filepath.Join(artifacts, "e2e.log")))); !strings.Contains(log, "hop 2 of 2") || !strings.Contains(log, "PASS: ") {
		t.Errorf("the log file holds %s", log)
	}

	must(0, os.WriteFile(filepath.Join(shared, "override-upgrade"), []byte(patch+"\n"), 0o600))
	interrupt(run("", "", "TEST_UPGRADE_SUITE=none", "TEST_UPGRADE_OPTIONS=abort-at=20").says("landed: ClusterVersion accepted the way back to 4.21.0")).exits(3)
	if r := reportIn("junit/upgrade-2"); len(r.Hops) != 2 || slices.ContainsFunc(r.Checks, func(c report.Check) bool { return strings.Contains(c.Name, "Canary") }) {
		t.Errorf("%+v", r)
	}
}

func TestTheWorkflowAndTheScriptsPassTheirLinters(t *testing.T) {
	t.Parallel()
	needs(t, "actionlint", "shellcheck")
	shell(t, "cd "+inCheckout("")+"; actionlint ci/github-workflow.yaml; shellcheck ci/*.sh ci/prow/*.sh .ci/run")
}

// No container runs here, so the Job's pods are made by the lab's controllers and their arguments are run by the test.
func TestTheCampaignGivesEachPodASeedOfItsOwn(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	var pods []corev1.Pod
	t.Run("the Job", func(t *testing.T) {
		l := labUp(t, "--plain")
		l.tool("kubectl", "label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted")
		l.tool("kubectl", "apply", "-f", inCheckout("ci/campaign-job.yaml"))
		eventually(t, "the Job's pods", func() bool {
			pods = must(l.Kubernetes.CoreV1().Pods("default").List(t.Context(), metav1.ListOptions{})).Items
			return len(pods) == 10
		})
	})
	results, plans := t.TempDir(), map[string]bool{}
	for _, pod := range pods[1:3] {
		c := pod.Spec.Containers[0]
		annotation := strings.Split(c.Env[0].ValueFrom.FieldRef.FieldPath, "'")[1]
		p := start(t, strings.Fields(strings.NewReplacer("$("+c.Env[0].Name+")", pod.Annotations[annotation], c.VolumeMounts[0].MountPath, results).Replace(strings.Join(c.Args, " ")))...)
		eventually(t, "the exit", p.exited)
		plans[regexp.MustCompile(`Faults: .* --seed`).FindString(p.stderr.String())] = true
	}
	// A random fault may miss, which is inconclusive, but a healthy lab fails under none.
	if start(t, "summary", results).exits(0).says("2 runs").says("0 failed"); len(plans) != 2 {
		t.Errorf("the plans are %v", plans)
	}
}

// It builds for this machine alone, and with the flags whose packages are compiled already.
func TestDistMakesABinaryThatKnowsItsVersion(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	said := shell(t, fmt.Sprintf(`make -s -C %s dist DIST=%s DIST_BUILD='go build' VERSION=v9.9.9 PLATFORMS=linux/%s; cd %[2]s; sha256sum -c SHA256SUMS; ./upgradecheck-linux-%[3]s version`, inCheckout(""), dir, runtime.GOARCH))
	if !strings.Contains(said, ": OK") || !strings.Contains(said, "upgradecheck v9.9.9 ") {
		t.Error(said)
	}
}
