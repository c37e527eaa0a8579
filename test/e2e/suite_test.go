//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
)

// These run the Ginkgo suite as a Go programmer does.

func saved(scenario string) string {
	return inCheckout("test/scenarios/testdata/" + scenario + ".jsonl.xz")
}

// buildSuite compiles the tests in one of the project's folders.
func buildSuite(t *testing.T, dir string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "suite.test")
	shell(t, fmt.Sprintf("cd %s; go test -c -vet=off %s -o %s", inCheckout(dir), strings.Join(flags, " "), path))
	return path
}

// prepareSuite has the reports written where process.report looks for them.
func prepareSuite(t *testing.T, suite string, args ...string) *process {
	t.Helper()
	p := prepare(t, append(args, "-artifact-dir", "artifacts/suite")...)
	p.cmd.Path = suite
	return p
}

func TestGinkgoRunsOneSpecOnASavedRecording(t *testing.T) {
	t.Parallel()
	ginkgo := filepath.Join(t.TempDir(), "ginkgo")
	shell(t, fmt.Sprintf("cd %s; go build -o %s github.com/onsi/ginkgo/v2/ginkgo", inCheckout(""), ginkgo))
	suite := buildSuite(t, "test/conformance")
	run := func(scenario string, flags ...string) *process {
		p := prepare(t, append(flags, "--no-color", suite, "--", "-recording", saved(scenario))...)
		p.cmd.Path = ginkgo
		return p.withEnv("ARTIFACT_DIR=" + filepath.Join(p.dir, "artifacts", "suite")).start()
	}

	blocked := run("budget-impossible", "--focus", "drains are not blocked").exits(1).says("Ran 1 of ").says("cause=BudgetImpossible")
	if cases := blocked.junit().Testcases; len(cases) != 1 || cases[0].Failure == nil {
		t.Errorf("the junit file has %+v", cases)
	}
	run("budget-impossible", "--focus", "acknowledges").exits(0).says("Ran 1 of ")
	run("healthy", "--focus", "no such spec").exits(1).says("no spec was run")
	run("healthy", "--procs", "2").exits(1).says("cannot run under ginkgo -p")
}

func TestFlippingAnAssertionChangesTheExitCode(t *testing.T) {
	t.Parallel()
	start(t, "explain", saved("healthy")).exits(0)

	original := inCheckout("framework/invariant/drains.go")
	flipped := strings.Replace(string(must(os.ReadFile(original))), ".To(check.KeepLimit(budget.Fail))", ".NotTo(check.KeepLimit(budget.Fail))", 1)
	overlay := must(json.Marshal(map[string]map[string]string{"Replace": {original: writeFile(t, "drains.go", flipped)}}))
	p := prepare(t, "explain", saved("healthy"), "--artifact-dir", "artifacts/flipped")
	p.cmd.Path = filepath.Join(t.TempDir(), "upgradecheck")
	shell(t, fmt.Sprintf("cd %s; go build -overlay %s -o %s ./cmd/upgradecheck", inCheckout(""), writeFile(t, "overlay.json", string(overlay)), p.cmd.Path))

	p.start().exits(1).wantCheck("drains are not blocked", check.Fail, "within the limit")
}

func TestAnotherModuleAddsItsOwnSpecs(t *testing.T) {
	t.Parallel()
	suite := buildSuite(t, "ci/own-suite")
	prepareSuite(t, suite, "-recording", saved("healthy")).start().exits(0).
		wantCheck("room for the shop", check.Pass, "").wantCheck("shop's window", check.Pass, "no drain took").wantCheck("completes upgrade", check.Pass, "")

	// This upgrade is healthy too, on three nodes.
	small := prepareSuite(t, suite, "-recording", saved("compact")).start().exits(1).wantCauses("CheckFailed")
	var failures []string
	for _, c := range small.junit().Testcases {
		if c.Failure != nil && c.Name == "[shop] The cluster has room for the shop" {
			failures = append(failures, c.Failure.Data)
		}
	}
	if len(failures) != 1 || !strings.HasPrefix(failures[0], "cause=CheckFailed") || !strings.Contains(failures[0], "five nodes") {
		t.Errorf("the plain It's failures in the junit file are %q", failures)
	}
}

// The role is that of the first release, which knew no optional kind.
func TestTheGinkgoSuiteUpgradesAClusterWithAnOldRole(t *testing.T) {
	t.Parallel()
	needs(t, "kubectl")
	suite := buildSuite(t, "test/conformance")
	l := labUp(t).widened()
	l.tool("kubectl", "apply", "-f", "testdata/released-rbac/watch.yaml", "-f", "testdata/released-rbac/run.yaml")
	kubeconfig := strings.TrimPrefix(l.as("run"), "--kubeconfig=")
	drive := func(args ...string) *process {
		args = append(args, "-to", "4.20.1", "-config", filepath.Join(l.dir, "config.yaml"))
		return prepareSuite(t, suite, args...).withEnv("KUBECONFIG=" + kubeconfig).start()
	}

	drive("-test.timeout", "10m").exits(1).says("pass -timeout 0")
	if requested := l.version().Spec.DesiredUpdate; requested != nil {
		t.Fatalf("a run that was refused has requested %v", requested)
	}
	p := drive().exits(0).wantCheck("completes upgrade", check.Pass, "").wantCheck("drains", check.Pass, "the longest").wantCauses()
	start(t, "explain", p.artifacts()).exits(0)
}
