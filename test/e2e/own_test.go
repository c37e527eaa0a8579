//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/campaign"
	"github.com/upgradecheck/upgradecheck/framework/check"
)

const ownChecks = `
checks:
  - name: the shop keeps two replicas
    when: always
    object: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: till}
    cel: object.status.readyReplicas >= 2
    tolerate: 2s
  - {name: few errors, when: always, failWhen: 'rate(shop_errors_total[2m]) > 0.01'}
  - {name: smoke test, when: after, run: ./smoke.sh, timeout: 5m}
  - {name: the key is set, when: before, object: {apiVersion: v1, kind: Secret, namespace: shop, name: key}, cel: size(object.data.key) > 0}
quarantine:
  - {cause: BudgetImpossible, subject: "PodDisruptionBudget/*", expires: 2999-03-31}
`

// It begins with a PDB that allows no eviction.
func aTeamsOwnChecksHoldAndThenFail(l *standingLab) {
	t := l.t
	needs(t, "prometheus")
	l.applyRBAC()
	source := startPrometheus(t, `{alert: Watchdog, expr: vector(1)}`)
	l.tool("kubectl", "apply", "-f", writeFile(t, "shop.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"))
	l.tool("kubectl", "-n", "shop", "create", "secret", "generic", "key", "--from-literal", "key=lab-planted-credential")
	l.tool("kubectl", "-n", "shop", "create", "deployment", "till", "--image", "example.com/till:1", "--replicas", "2")
	l.tool("kubectl", "-n", "shop", "rollout", "status", "deployment", "till")
	smokeLog := writeFile(t, "smoke.log", "")
	run := func(config, command string) *process {
		p := l.prepare("run", "--config", l.configWith(config), "--prometheus-url", source.url, "--upgrade-command", command)
		smoke := "#!/bin/sh\necho ran >>" + smokeLog + "\nkubectl -n shop get deployment till | grep 2/2\n"
		must(0, os.WriteFile(filepath.Join(p.dir, "smoke.sh"), []byte(smoke), 0o700))
		return p.withEnv("KUBECACHEDIR=" + t.TempDir()).start()
	}

	l.start("preflight", "--config", l.configWith(ownChecks), l.as("watch")).exits(2).says(`check "the key is set"`)
	l.start("preflight", "--config", l.configWith(ownChecks)).exits(0).says("The quarantine waived")
	run(strings.Replace(ownChecks, "[2m]", "[2 m]", 1), "true").exits(2).says(`check "few errors": failWhen`)
	run(strings.Replace(ownChecks, "Deployment", "Deploymnet", 1), "true").exits(2).says(`did you mean "Deployment"?`)

	held := run(ownChecks, "true").exits(0)
	for _, name := range []string{"two replicas", "few errors", "smoke test", "the key is set"} {
		held.wantCheck(name, check.Pass, "")
	}

	source.broken.Store(true)
	failed := run(ownChecks, "kubectl -n shop scale deployment till --replicas 1").exits(1).says("Play it again: upgradecheck run ")
	failed.wantCheck("two replicas", check.Fail, "status.readyReplicas is 1").wantCheck("few errors", check.Fail, "the query returns").
		wantCheck("smoke test", check.Fail, "exit status 1").keepsPromises()
	if log := string(must(os.ReadFile(smokeLog))); log != "ran\nran\n" {
		t.Errorf("two runs and a replay have left %q", log)
	}
	if bytes.Contains(failed.artifact("recording.jsonl"), []byte("bGFiLXBsYW50ZWQ")) {
		t.Error("a Secret's data is in the recording")
	}
}

func aCampaignRunsOnClustersOfTheUsers(l *standingLab) {
	t := l.t
	dir := t.TempDir()
	teardowns := writeFile(t, "teardowns", "")
	args := []string{
		"campaign", "--runs", "2", "--jobs", "2", "-o", "json", "--artifact-dir", dir, "--config", l.configWith(gentleProbes),
		"--setup", "cp " + l.kubeconfig() + ` "$KUBECONFIG"`, "--teardown", "echo >>" + teardowns, "--upgrade-command", `test "$UPGRADECHECK_SEED" = 1`,
	}
	first := start(t, args...).exits(1).says("2 of 2")
	var result campaign.Result
	must(0, json.Unmarshal([]byte(first.stdout.String()), &result))
	if len(result.Runs) != 2 || result.Runs[0].Verdict != check.Pass || result.Runs[1].Cause != "CommandFailed" {
		t.Fatalf("%+v", result)
	}
	first.leavesNothing()
	again := start(t, args...).exits(1)
	if log := must(os.ReadFile(teardowns)); len(log) != 2 || again.stdout.String() != first.stdout.String() {
		t.Errorf("after %d teardowns, going on gives %s", len(log), &again.stdout)
	}
	start(t, "summary", dir).exits(0).says("1 passed, 1 failed").says(result.Runs[1].Dir)
}
