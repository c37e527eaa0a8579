package e2e

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/upgradecheck/upgradecheck/framework/invariant"
)

func TestHealthyRun(t *testing.T) {
	p := start(t, "run", "--lab").says("operator kube-apiserver done").exits(0)
	p.keepsPromises()

	r := p.report()
	if r.State != "completed" || len(r.Causes) > 0 || len(r.Hops) != 1 || bytes.Contains([]byte(p.stderr.String()), []byte("cause=")) {
		t.Fatalf("state %s, %d hops, causes %v", r.State, len(r.Hops), r.Causes)
	}
	for _, check := range r.Checks {
		// The healthy lab has no routes, aggregated APIs or Prometheus.
		if check.Result != invariant.Pass && (check.Result != invariant.Skip || !strings.HasPrefix(check.Message, "the cluster has no ")) {
			t.Errorf("%s: %s: %s", check.Name, check.Result, check.Message)
		}
	}
	hop := r.Hops[0]
	if a := hop.Acknowledgement; *a.SeenSeconds <= 0 || *a.AcceptedSeconds <= *a.SeenSeconds || len(a.LeaseHolders) < 2 || !a.LeaseHolders[0].Released {
		t.Errorf("want seen, then accepted, and a graceful handover of the lease: %+v", a)
	}
	queued := map[string]float64{}
	for _, o := range hop.Operators {
		if !o.Done || o.Version != hop.To || o.WorkSeconds == nil {
			t.Fatalf("operator %+v", o)
		}
		queued[o.Name] = *o.QueuedSeconds
	}
	if len(queued) != 13 || !slices.IsSorted([]float64{queued["config-operator"], queued["kube-apiserver"], queued["ingress"], queued["dns"], queued["machine-config"]}) {
		t.Errorf("want 13 operators, in run-level order: %v", queued)
	}
	for _, node := range hop.Nodes {
		if node.DrainSeconds <= 0 || node.RebootSeconds <= 0 {
			t.Errorf("node %+v", node)
		}
	}
	if len(hop.Nodes) != 6 || len(hop.Pools) != 2 || len(r.Disruption) != 2 || r.Disruption[0].Samples == 0 || r.Disruption[1].Samples == 0 {
		t.Errorf("%d nodes, %d pools, disruption %+v", len(hop.Nodes), len(hop.Pools), r.Disruption)
	}

	recorded := p.artifact("recording.jsonl")
	if request := bytes.Index(recorded, []byte(`"desiredUpdate"`)); request < bytes.LastIndex(recorded, []byte(`"type":"LISTED"`)) {
		t.Error("the request was made before every kind was listed")
	}
	if bytes.Contains(recorded, []byte(`"force":true`)) {
		t.Error("the request was forced")
	}

	suite := p.junit()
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
