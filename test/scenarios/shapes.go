package scenarios

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/test/internal/expect"
)

func everyStepIsMeasured(t *testing.T, run Run) {
	t.Helper()
	r := run.Report
	if len(r.Hops) != 1 {
		t.Fatalf("%d hops", len(r.Hops))
	}
	for _, c := range r.Checks {
		// The healthy lab has no routes, aggregated APIs or Prometheus.
		absent := c.Result == check.Skip && strings.HasPrefix(c.Message, "the cluster has no ")
		if c.Result != check.Pass && !absent {
			t.Errorf("%s: %s: %s", c.Name, c.Result, c.Message)
		}
	}
	verifyHealthyHop(t, r.Hops[0])
	if len(r.Disruption) != 2 {
		t.Errorf("disruption %+v", r.Disruption)
	}
	// The budget is too wide to tell, but a graceful roll of the API servers loses no request at any speed.
	for _, d := range r.Disruption {
		if d.Samples == 0 || d.Seconds > 1 {
			t.Errorf("disruption %+v", d)
		}
	}

	if bytes.Index(run.Recording, []byte(`"desiredUpdate"`)) < bytes.LastIndex(run.Recording, []byte(`"type":"LISTED"`)) {
		t.Error("the request was made before every kind was listed")
	}
	if bytes.Contains(run.Recording, []byte(`"force":true`)) {
		t.Error("the request was forced")
	}

	suite := run.suite(t)
	if suite.Name != "Cluster upgrade" || suite.Failures != 0 {
		t.Errorf("suite %q has %d failures", suite.Name, suite.Failures)
	}
	for _, name := range []string{
		"[sig-cluster-lifecycle] Cluster version operator acknowledges upgrade",
		"[sig-cluster-lifecycle] Cluster completes upgrade",
		"[sig-mco] Machine config pools complete upgrade",
		"Operator upgrade dns",
		"[sig-apps] Canary Secret comes through unchanged",
	} {
		if !slices.ContainsFunc(suite.Testcases, func(c junit.Testcase) bool { return c.Name == name }) {
			t.Errorf("junit lacks %q", name)
		}
	}
}

func verifyHealthyHop(t *testing.T, hop report.Hop) {
	t.Helper()
	ack := hop.Acknowledgement
	if *ack.SeenSeconds <= 0 || *ack.AcceptedSeconds <= *ack.SeenSeconds {
		t.Errorf("want the request seen, and then accepted: %+v", ack)
	}
	if len(ack.LeaseHolders) < 2 || !ack.LeaseHolders[0].Released {
		t.Errorf("want a graceful handover of the lease: %+v", ack)
	}
	queued := map[string]float64{}
	for _, o := range hop.Operators {
		if !o.Done || o.Version != hop.To || o.WorkSeconds == nil {
			t.Fatalf("operator %+v", o)
		}
		queued[o.Name] = *o.QueuedSeconds
	}
	byRunLevel := []float64{queued["config-operator"], queued["kube-apiserver"], queued["ingress"], queued["dns"], queued["machine-config"]}
	if len(queued) != 13 || !slices.IsSorted(byRunLevel) {
		t.Errorf("want 13 operators, in run-level order: %v", queued)
	}
	for _, node := range hop.Nodes {
		if node.DrainSeconds <= 0 || node.RebootSeconds <= 0 {
			t.Errorf("node %+v", node)
		}
	}
	if len(hop.Nodes) != 6 || len(hop.Pools) != 2 {
		t.Errorf("%d nodes and %d pools", len(hop.Nodes), len(hop.Pools))
	}
}

func everyBackendIsProbed(t *testing.T, run Run) {
	t.Helper()
	for _, backend := range []string{"openshift-api", "oauth-api", "ingress-to-console", "ingress-to-oauth-server"} {
		expect.Check(t, run.Report, backend+" connection/new", check.Pass, "answered all")
		expect.Check(t, run.Report, backend+" connection/reused", check.Pass, "answered all")
	}
	expect.Check(t, run.Report, "acknowledges", check.Pass, "")
}

func theRequestGoesUnobserved(t *testing.T, run Run) {
	t.Helper()
	expect.Check(t, run.Report, "acknowledges", check.Skip, "unobserved")
	expect.Check(t, run.Report, "completes upgrade", check.Pass, "4.20.1")
	expect.Check(t, run.Report, "Operator upgrade dns", check.Pass, "")
	expect.Check(t, run.Report, "pools complete", check.Skip, "no machine config pools")
	if bytes.Contains(run.Recording, []byte(`"desiredUpdate"`)) {
		t.Error("the request was made in the guest")
	}
}

func noLogIsRecorded(t *testing.T, run Run) {
	t.Helper()
	if bytes.Contains(run.Recording, []byte(`"type":"LOG"`)) {
		t.Error("logs were recorded despite --no-logs")
	}
}

func theNoiseAndTheCustomPoolAreNamed(t *testing.T, run Run) {
	t.Helper()
	expect.Check(t, run.Report, "restart excessively", check.Fail, "container gatherer")
	expect.Check(t, run.Report, "pathologically", check.Fail, "ConfigMapUpdateFailed")
	expect.Check(t, run.Report, "pools complete", check.Pass, "pool lab-infra took")
	if !bytes.Contains(run.JUnit, []byte("cannot parse the new config")) {
		t.Error("junit lacks the container's last words")
	}
}

func theSmallClusterIsMeasured(t *testing.T, run Run) {
	t.Helper()
	r := run.Report
	expect.Check(t, r, "ingress-to-console", check.Skip, "no route openshift-console/console")
	expect.Check(t, r, "ingress-to-oauth-server", check.Pass, "")
	expect.Check(t, r, "pools complete", check.Pass, "pool worker had nothing to update")
	expect.Check(t, r, "never drops below", check.Pass, "")
	hop := r.Hops[0]
	if len(hop.Nodes) != 3 || len(hop.Operators) != 11 {
		t.Errorf("want 3 nodes and 11 operators: %+v", hop)
	}
	if holders := hop.Acknowledgement.LeaseHolders; len(holders) < 3 || holders[0].Released {
		t.Errorf("want the killed holder's lock: %+v", holders)
	}
}
