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

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/test/internal/expect"
)

// It begins on 4.21.0, with an operator that forbids any change of the minor version.
func theProwStepRunsTheAlias(l *standingLab) {
	t := l.t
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
	reportIn := func(dir string) *report.Report {
		r := &report.Report{}
		must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(artifacts, dir, "report.json"))), r))
		return r
	}
	first := l.imageOf("4.20.0")
	run(first, "--print-commands", "TEST_UPGRADE_OPTIONS=abort-at=0,disrupt-reboot=force").exits(0).says("--fault rollback@percent:1 --fault reboot-node@accepted,mode=forced").says("dry run")

	// Each hop passes only because it is forced.
	run(first+",4.21.0", "--provider {} --max-parallel-tests=4 --fail-fast").exits(0).says("forces the upgrade").says("WARNING: --provider")
	if r := reportIn("junit"); len(r.Hops) != 2 || r.Hops[1].To != "4.21.0" || expect.Named(t, r, "Canary StatefulSet").Result != check.Pass || len(r.Causes) > 0 {
		t.Errorf("%+v", r)
	}
	if log := string(must(os.ReadFile(filepath.Join(artifacts, "e2e.log")))); !strings.Contains(log, "hop 2 of 2") || !strings.Contains(log, "PASS: ") {
		t.Errorf("the log file holds %s", log)
	}

	must(0, os.WriteFile(filepath.Join(shared, "override-upgrade"), []byte(first+"\n"), 0o600))
	interrupt(run("", "", "TEST_UPGRADE_SUITE=none", "TEST_UPGRADE_OPTIONS=abort-at=20").says("landed: ClusterVersion accepted the way back to 4.21.0")).exits(3)
	if r := reportIn("junit/upgrade-2"); len(r.Hops) != 2 || slices.ContainsFunc(r.Checks, func(c report.Check) bool { return strings.Contains(c.Name, "Canary") }) {
		t.Errorf("%+v", r)
	}
}

func TestTheWorkflowAndTheScriptsPassTheirLinters(t *testing.T) {
	t.Parallel()
	needs(t, "actionlint", "shellcheck")
	shell(t, "cd "+inCheckout("")+"; actionlint ci/github-workflow.yaml; shellcheck $(find ci test -name '*.sh') .ci/run")
}

// No container runs here, so this shows only what the pods would run. `make scenarios` runs it.
func theCampaignGivesEachPodASeedOfItsOwn(l *standingLab) {
	l.tool("kubectl", "label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted")
	l.tool("kubectl", "apply", "-f", inCheckout("ci/campaign-job.yaml"))
	var pods []corev1.Pod
	eventually(l.t, "the Job's pods", func() bool {
		pods = must(l.Kubernetes.CoreV1().Pods("default").List(l.t.Context(), metav1.ListOptions{})).Items
		return len(pods) >= 10
	})
	plans := map[string]bool{}
	for _, pod := range pods[1:3] {
		container := pod.Spec.Containers[0]
		annotation := strings.Split(container.Env[0].ValueFrom.FieldRef.FieldPath, "'")[1]
		args := campaignArgs(container, pod.Annotations[annotation], l.t.TempDir())
		// This lab takes the place of the pod's own.
		args[slices.Index(args, "--lab")] = "--upgrade-command=true"
		p := l.start(args[0], append(args[1:], "--dry-run")...).exits(0)
		plans[faultPlan.FindString(p.stdout.String())] = true
	}
	if len(plans) != 2 {
		l.t.Errorf("the plans are %v", plans)
	}
}

var faultPlan = regexp.MustCompile(`Faults: .* --seed`)

// campaignArgs are a pod's arguments, for its index in the Job and with a folder in place of its volume.
func campaignArgs(container corev1.Container, index, results string) (args []string) {
	replacer := strings.NewReplacer("$("+container.Env[0].Name+")", index, container.VolumeMounts[0].MountPath, results)
	for _, arg := range container.Args {
		args = append(args, replacer.Replace(arg))
	}
	return args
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
