//go:build e2e

package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

type outcome struct {
	exit  int
	state string
	cause diagnose.Code
	// kind is the subject's; its name must begin with the scenario's culprit, unless subject is given.
	kind, subject string
	// check is part of the name of a junit case that must carry the explanation.
	check string
	// headline is what ClusterVersion must have said, and says what the explanation must.
	headline      string
	says, victims []string
	// witness is text that must have been recorded from a log.
	witness string
	// knockOn is a true consequence that the run may print on its way.
	knockOn diagnose.Code
	// gathered is what a must-gather of the stuck lab gives instead of the cause, since it leaves users' namespaces out.
	gathered diagnose.Code
}

var outcomes = map[string]outcome{
	"healthy":       {state: "completed"},
	"healthy-noisy": {state: "completed"},
	"fragile-cvo":   {state: "completed"},
	"lease-lost": {state: "completed", cause: diagnose.CVOLeaderAbsent, kind: "Lease", check: "acknowledges",
		says: []string{"was accepted only after", "never released it", "could not renew the lease", "was restarted", "took the lease"}},
	"version-not-reported": {exit: 1, state: "stuck", cause: diagnose.OperatorVersionNotReported, kind: "ClusterOperator", check: "Operator upgrade openshift-controller-manager",
		headline: "Cluster operator openshift-controller-manager is still updating", says: []string{"reports no version"}},
	"stale-status": {exit: 1, state: "stuck", cause: diagnose.OperatorStatusStale, kind: "ClusterOperator", check: "Operator upgrade dns",
		headline: "Cluster operator dns is updating versions", says: []string{"likely", "delete pod dns-operator-"}, witness: "rolling openshift-dns/dns-default"},
	"slow-predecessor": {exit: 1, state: "completed", cause: diagnose.OperatorSlow, kind: "ClusterOperator", check: "Operator upgrade machine-api",
		headline: "Cluster operator monitoring is still updating", says: []string{"queued", "working"}, victims: []string{"monitoring"}},
	"controller-manager-down": {exit: 1, state: "stuck", cause: diagnose.ControllerManagerUnavailable, kind: "Lease", check: "Operator upgrade monitoring",
		headline: "Cluster operator monitoring is still updating", victims: []string{"monitoring"}},
	"drain-blocked-network": {exit: 1, state: "stuck", cause: diagnose.PodAddressMismatch, kind: "Pod", check: "drains",
		headline: `wait has exceeded 40 minutes for these operators: ingress"`, victims: []string{"ingress", "machine-config", "monitoring", "image-registry"},
		says: []string{"Operator machine-config", "Pool worker", "has been draining", "PDB router-default", "no route to host", "but OVN programmed"}},
	"payload-unsigned":   {exit: 1, state: "rejected", cause: diagnose.PayloadUnverified, kind: "ClusterVersion", check: "acknowledges"},
	"payload-pull-fails": {exit: 1, state: "rejected", cause: diagnose.PayloadRetrievalFailed, kind: "Pod", check: "acknowledges", says: []string{"ErrImagePull"}},
	"not-upgradeable":    {exit: 1, state: "rejected", cause: diagnose.PreconditionFailed, kind: "ClusterOperator", check: "acknowledges", says: []string{"before the upgrade"}},
	"operator-crashloop": {exit: 1, state: "stuck", cause: diagnose.OperatorPodFailing, kind: "Pod", check: "completes upgrade",
		says: []string{"container ", "exits with code 2", "its last message is"}},
	"budget-impossible":         {exit: 1, gathered: diagnose.DrainBlocked, cause: diagnose.BudgetImpossible, kind: "PodDisruptionBudget", check: "drains", says: []string{"drain of worker-", "one more replica", "before the upgrade"}},
	"budget-peer-unready":       {exit: 1, gathered: diagnose.DrainBlocked, cause: diagnose.BudgetPeerUnready, kind: "Pod", check: "drains", says: []string{"drain of worker-", "-pdb1", "statuscode: 50", "leave the PDB alone"}},
	"budget-overlap":            {exit: 1, cause: diagnose.BudgetOverlap, kind: "Pod", check: "drains", says: []string{"drain of worker-", "-pdb1", "-pdb2", "narrow"}},
	"eviction-webhook":          {exit: 1, cause: diagnose.EvictionDenied, kind: "ValidatingWebhookConfiguration", check: "drains", says: []string{"moved by its own operator"}},
	"stuck-finalizer":           {exit: 1, cause: diagnose.PodStuckTerminating, kind: "Pod", check: "drains", says: []string{"example.com/cleanup", "risk"}},
	"replacement-unschedulable": {exit: 1, gathered: diagnose.DrainBlocked, cause: diagnose.PodUnschedulable, kind: "Pod", check: "drains", says: []string{"node affinity/selector"}},
	"node-not-returning": {exit: 1, state: "stuck", cause: diagnose.NodeNotReady, kind: "Node", check: "pools complete",
		victims: []string{"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "machine-config"}},
	"admin-gate": {exit: 1, state: "rejected", cause: diagnose.PreconditionFailed, kind: "ClusterVersion", check: "acknowledges", says: []string{"admin-acks", "removes several APIs"}},
	"route-outage": {exit: 1, state: "completed", cause: diagnose.EndpointUnavailable, kind: "Backend", check: "ingress-to-console connection/new",
		says: []string{"503 Service Unavailable", "while no router was ready", "ingress-to-oauth-server"}},
	"single-node":  {state: "completed", cause: diagnose.APIUnavailable, kind: "Backend", check: "kube-api connection/new", knockOn: diagnose.CVOLeaderAbsent, says: []string{"a single node"}},
	"stray-cordon": {exit: 1, state: "workers-behind", cause: diagnose.PoolNoCapacity, kind: "MachineConfigPool", subject: "worker", check: "pools complete", says: []string{"adm uncordon"}},
	"pool-paused":  {state: "workers-behind", cause: diagnose.PoolPaused, kind: "MachineConfigPool", check: "pools complete"},
	"ungraceful-apiserver": {exit: 1, cause: diagnose.APIUnavailable, kind: "Backend", check: "kube-api connection/new", knockOn: diagnose.CVOLeaderAbsent,
		says: []string{"new connections failed", "reused connections failed", "kube-apiserver"}},
}

// playedElsewhere are the scenarios that have tests of their own.
var playedElsewhere = []string{"endpoints", "platform-noise", "compact", "custom-pool", "no-capabilities", "configmap-lock", "hosted"}

// TestScenarios plays each scenario once for each of the comma-separated UPGRADECHECK_SEEDS.
func TestScenarios(t *testing.T) {
	t.Parallel()
	for text := range strings.SplitSeq(cmp.Or(os.Getenv("UPGRADECHECK_SEEDS"), "2"), ",") {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		for _, scenario := range lab.Scenarios() {
			want, known := outcomes[scenario.Name]
			if slices.Contains(playedElsewhere, scenario.Name) {
				continue
			}
			if !known {
				t.Errorf("no outcome is given for %s", scenario.Name)
			}
			if scenario.Name == "healthy" && os.Getenv("UPGRADECHECK_SEEDS") == "" {
				continue // TestHealthyRun plays it
			}
			t.Run(fmt.Sprintf("%s/%d", scenario.Name, seed), func(t *testing.T) {
				t.Parallel()
				var l *standingLab
				var p *process
				if want.staysStuck() {
					l = labUp(t, "--scenario", scenario.Name, "--seed", text).configured(want.config())
					p = l.start("run", "--to-image", l.target, "--keep-request")
				} else {
					p = start(t, "run", "--lab="+scenario.Name, "--seed", text, "--config", writeFile(t, "config.yaml", want.config()))
				}
				p.exits(want.exit).keepsPromises()
				culprit, err := lab.Culprit(scenario.Name, seed)
				if err != nil {
					t.Fatal(err)
				}
				if want.verify(t, p, culprit); l != nil {
					want.verifySnapshots(t, l, culprit)
				}
			})
		}
	}
}

// config leaves the operators' budget tight only where a scenario is aimed at it.
func (want outcome) config() string {
	if strings.HasPrefix(want.check, "Operator upgrade") || want.cause == diagnose.OperatorPodFailing {
		return "{}"
	}
	return roomyOperators
}

func (want outcome) staysStuck() bool {
	return want.cause != "" && want.state != "completed" && want.cause != diagnose.APIUnavailable
}

func (want outcome) verify(t *testing.T, p *process, culprit string) {
	t.Helper()
	r := p.report()
	if want.state != "" && r.State != want.state {
		t.Errorf("state %s, want %s", r.State, want.state)
	}
	for line := range strings.Lines(p.stderr.String()) {
		if _, cause, found := strings.Cut(line, "Z cause="); found && !strings.HasPrefix(cause, string(want.cause)+":") && !strings.HasPrefix(cause, string(want.knockOn)+":") {
			t.Errorf("a wrong cause was printed during the run: %s", line)
		}
	}
	if want.cause == "" {
		if len(r.Causes) > 0 {
			t.Errorf("a healthy cluster has causes: %v", r.Causes)
		}
		return
	}
	if len(r.Causes) != 1 {
		t.Fatalf("want only %s, got %v", want.cause, r.Causes)
	}
	cause := r.Causes[0]
	if cause.Code != want.cause || cause.Subject.Kind != want.kind || !strings.HasPrefix(cause.Subject.Name, cmp.Or(want.subject, culprit)) || !strings.Contains(cause.String(), culprit) {
		t.Errorf("got %s on %+v, want %s on the %s of %s", cause.Code, cause.Subject, want.cause, want.kind, culprit)
	}
	for _, victim := range want.victims {
		if !slices.Contains(cause.Victims, diagnose.Ref{Kind: "ClusterOperator", Name: victim}) {
			t.Errorf("%s is not among the victims %v", victim, cause.Victims)
		}
	}
	if !cause.Healed {
		p.says("Z cause=" + string(want.cause))
	}
	for _, text := range []string{want.headline, want.witness} {
		if !bytes.Contains(p.artifact("recording.jsonl"), []byte(text)) {
			t.Errorf("the recording lacks %q", text)
		}
	}

	cases := p.junit().Testcases
	i := slices.IndexFunc(cases, func(c junit.Testcase) bool { return strings.Contains(c.Name, want.check) && c.Failure != nil })
	if i < 0 {
		t.Fatalf("no junit case with %q fails", want.check)
	}
	body := cases[i].Failure.Data
	if !strings.HasPrefix(body, cause.FirstLine()+"\n") {
		t.Errorf("the junit failure does not begin with the cause: %s", body)
	}
	for _, phrase := range want.says {
		if !strings.Contains(body, phrase) {
			t.Errorf("the junit failure lacks %q", phrase)
		}
	}
}

func TestIndependentCausesAreAllReported(t *testing.T) {
	t.Parallel()
	p := start(t, "run", "--lab=budget-impossible,stuck-finalizer,node-not-returning", "--no-logs", "--config", writeFile(t, "config.yaml", roomyOperators)).exits(1)
	var codes []diagnose.Code
	for _, cause := range p.report().Causes {
		codes = append(codes, cause.Code)
	}
	if slices.Sort(codes); !slices.Equal(codes, []diagnose.Code{diagnose.BudgetImpossible, diagnose.NodeNotReady, diagnose.PodStuckTerminating}) {
		t.Errorf("causes are %v", codes)
	}
	if bytes.Contains(p.artifact("recording.jsonl"), []byte(`"type":"LOG"`)) {
		t.Error("logs were recorded despite --no-logs")
	}
}
