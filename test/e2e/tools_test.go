//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/test/internal/expect"
	"github.com/upgradecheck/upgradecheck/test/lab"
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

// gentleProbes is for a run that measures no outage. Each probe over a new connection costs the lab a TLS handshake.
const gentleProbes = "probe: {interval: 500ms}"

// widened takes the scenarios' tight budgets out of the lab's config, for every later command.
func (l *standingLab) widened() *standingLab {
	must(0, os.WriteFile(filepath.Join(l.dir, "config.yaml"), must(lab.Config(lab.Options{})), 0o600))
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
	for _, name := range []string{"watch", "run", "canaries", "faults"} {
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

func (p *process) wantCheck(part string, result check.Outcome, phrase string) *process {
	p.t.Helper()
	expect.Check(p.t, p.report(), part, result, phrase)
	return p
}

func (p *process) wantCauses(want ...string) *process {
	p.t.Helper()
	expect.Causes(p.t, p.report(), want...)
	return p
}
