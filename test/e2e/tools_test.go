//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
)

// needs skips a test whose programs are not installed, unless UPGRADECHECK_REQUIRE_TOOLS is set.
func needs(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			lacking(t, program)
		}
	}
}

func lacking(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("UPGRADECHECK_REQUIRE_TOOLS") != "" {
		t.Fatal("this test needs " + what)
	}
	t.Skip("this test needs " + what)
}

// inCheckout is the absolute path of one of the project's files.
func inCheckout(name string) string { return must(filepath.Abs(filepath.Join("../..", name))) }

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, []byte(content), 0o700))
	return path
}

func (l *standingLab) kubeconfig() string { return filepath.Join(l.dir, "kubeconfig") }

// tool runs kubectl or oc against the lab.
func (l *standingLab) tool(program string, args ...string) string {
	l.t.Helper()
	cmd := exec.CommandContext(l.t.Context(), program, args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+l.kubeconfig(), "KUBECACHEDIR="+filepath.Join(l.dir, "cache"))
	var problems output
	cmd.Stderr = &problems
	said, err := cmd.Output()
	if err != nil {
		l.t.Fatalf("%s: %v\n%s%s", cmd.Args, err, said, &problems)
	}
	return strings.TrimSpace(string(said))
}

// roomyBudgets hold on a busy machine too.
const roomyBudgets = `
stallTimeout: 5m
patience: 1m
budgets:
  acknowledgement: {warn: 30s, fail: 1m}
  operator: {warn: 1m, fail: 2m}
  drain: {warn: 1m, fail: 2m}
  poolRound: 2m
  unhealthy: 1m
  disruption: {warn: 3s, fail: 5s}
  recovery: 1m`

// patient widens the budgets for a test that is about none of them, and that runs more at once than a scenario does.
func (l *standingLab) patient() *standingLab { return l.configured(roomyBudgets) }

// roomyOperators is for a test that needs the lab's other budgets. This is the one that a busy machine comes nearest to.
const roomyOperators = "budgets: {operator: {warn: 1m, fail: 2m}}"

// configured lays more over the lab's config, for every later command.
func (l *standingLab) configured(more string) *standingLab {
	must(0, os.Rename(l.configWith(more), filepath.Join(l.dir, "config.yaml")))
	return l
}

// configWith is the lab's config, with more laid over it.
func (l *standingLab) configWith(more string) string {
	return writeFile(l.t, "config.yaml", string(must(os.ReadFile(filepath.Join(l.dir, "config.yaml"))))+"\n---\n"+more)
}

// kubeconfigWith is the lab's, changed.
func (l *standingLab) kubeconfigWith(change func(cluster *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo)) string {
	config := must(clientcmd.LoadFromFile(l.kubeconfig()))
	change(config.Clusters["lab"], config.AuthInfos["admin"])
	return writeFile(l.t, "kubeconfig", string(must(clientcmd.Write(*config))))
}

// applyRBAC applies the files that users copy.
func (l *standingLab) applyRBAC() {
	for _, name := range []string{"watch", "run", "faults"} {
		l.tool("kubectl", "apply", "-f", inCheckout("ci/rbac/"+name+".yaml"))
	}
}

func (l *standingLab) token(account string) string {
	return l.tool("kubectl", "-n", "upgradecheck", "create", "token", account)
}

// as is the flag for running as one of the service accounts of ci/rbac.
func (l *standingLab) as(account string) string {
	return "--kubeconfig=" + l.kubeconfigWith(func(_ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
		*user = clientcmdapi.AuthInfo{Token: l.token(account)}
	})
}

func (p *process) withEnv(variables ...string) *process {
	p.cmd.Env = append(p.cmd.Env, variables...)
	return p
}

// wantCheck finds the first check with a part in its name.
func (p *process) wantCheck(part string, result invariant.Outcome, phrase string) *process {
	p.t.Helper()
	if c := checkNamed(p.t, p.report(), part); c.Result != result || !strings.Contains(c.Message, phrase) {
		p.t.Errorf("%s: want %s with %q, got %s: %s", c.Name, result, phrase, c.Result, c.Message)
	}
	return p
}

// wantCauses takes all of them, in any order.
func (p *process) wantCauses(want ...diagnose.Code) *process {
	p.t.Helper()
	var got []diagnose.Code
	for _, cause := range p.report().Causes {
		got = append(got, cause.Code)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		p.t.Errorf("causes are %v, want %v", p.report().Causes, want)
	}
	return p
}
