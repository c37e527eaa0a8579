package scenarios

import (
	"slices"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/test/internal/expect"
)

var withFaults = []Case{
	{Name: "kill-cut-delete", Lab: "healthy", state: "completed", more: theKillAndTheCutAreAllowedFor, Faults: []Fault{
		{"kill-cvo@request", "code 137"},
		{"cut-api@operator:dns,for=3s,target=all", "packets"},
		{"delete-pods@percent:50,operator=ingress", "took its place"},
	}},
	{Name: "reboot-and-held-drain", Lab: "healthy", state: "completed", more: theHeldDrainIsAllowedFor, Faults: []Fault{
		{"reboot-node@operator:kube-apiserver,mode=forced,role=worker", "boot ID"},
		{"kill-cvo@accepted,mode=graceful", "took its place"},
		// Long enough to have the pool marked Degraded.
		{"block-drain@drain,for=25s", "still draining after 25s"},
	}},
	{Name: "cut-cvo-and-node", Lab: "healthy", state: "completed", more: onlyTheCVOIsCutOff, Faults: []Fault{
		{"cut-api@after:3s,for=16s", "packets"},
		{"cut-api@operator:ingress,for=2s,target=node,mode=drop", "packets"},
		{`delete-pods@drain,"selector=k8s-app in (dns-default,ovnkube-node)",count=2,every=1s`, "the last of 2"},
	}},
	{Name: "rollback", Lab: "healthy", state: "completed", more: theRollbackIsAHopOfItsOwn, Faults: []Fault{
		{"rollback@operator:dns", "the way back to 4.20.0"},
	}},
	{Name: "compact", Lab: "compact,configmap-lock,no-capabilities", state: "completed", more: theSmallClusterIsMeasured, Faults: []Fault{
		{"kill-cvo@request", "code 137"},
		{"cut-api@operator:dns,for=2s", "packets"},
		{"delete-pods@percent:50,operator=dns", "took its place"},
		{"block-drain@drain,for=2s", "still draining"},
	}},
	// The case fragile-cvo shows that it passes with no fault.
	{Name: "fragile-cvo-killed", Lab: "fragile-cvo", Exit: 1, cause: "CVOLeaderAbsent", kind: "Lease", check: "acknowledges",
		more: theKillBringsTheBugOut, Faults: []Fault{{"kill-cvo@request", "code 137"}}},
}

// labLease is the lab CVO's lease under faults, in seconds.
const labLease = 10

func theKillAndTheCutAreAllowedFor(t *testing.T, run Run) {
	t.Helper()
	r := run.Report
	hop := r.Hops[0]
	ack := hop.Acknowledgement
	// The successor starts to wait the lease out at about the time of the request.
	if kill := r.Faults[0]; *ack.AcceptedSeconds < labLease/2 || ack.LeaseHolders[0].Released || kill.From.After(hop.Requested) {
		t.Errorf("want a kill before the request, and a wait for the lease: %+v, %+v", kill, ack)
	}
	expect.Check(t, r, "acknowledges", check.Pass, "put down to fault kill-cvo@request")

	dns := hop.Operators[slices.IndexFunc(hop.Operators, func(o report.Operator) bool { return o.Name == "dns" })]
	if cut := r.Faults[1]; cut.From.Sub(hop.Requested).Seconds() < *ack.AcceptedSeconds+*dns.QueuedSeconds {
		t.Errorf("the cut came before dns had started: %+v", cut)
	}
	for _, d := range r.Disruption {
		if d.FaultSeconds < 2 || d.FaultSeconds > d.Seconds {
			t.Errorf("want the cut seen and attributed: %+v", d)
		}
	}
}

func theHeldDrainIsAllowedFor(t *testing.T, run Run) {
	t.Helper()
	expect.Check(t, run.Report, "drains", check.Pass, "block-drain@drain")
	if drains := expect.Named(t, run.Report, "drains"); drains.Seconds < 25 {
		t.Errorf("the drain was not held: %+v", drains)
	}
	if !strings.Contains(string(run.Recording), "FailedToDrain") {
		t.Error("the lab did not give the drain up, so no Degraded pool was excused")
	}
}

func onlyTheCVOIsCutOff(t *testing.T, run Run) {
	t.Helper()
	r := run.Report
	if ack := r.Hops[0].Acknowledgement; ack.Restarts == 0 || r.Disruption[0].FaultSeconds > 0 {
		t.Errorf("want only the CVO cut off, until it gave up: %+v, %+v", ack, r.Disruption)
	}
}

func theRollbackIsAHopOfItsOwn(t *testing.T, run Run) {
	t.Helper()
	hops := run.Report.Hops
	if len(hops) != 2 || !hops[0].Superseded {
		t.Fatalf("hops %+v", hops)
	}
	if back := hops[1]; back.To != "4.20.0" || back.CompletedSeconds == nil || back.Acknowledgement.AcceptedSeconds == nil {
		t.Errorf("the way back is %+v", back)
	}
}

func theKillBringsTheBugOut(t *testing.T, run Run) {
	t.Helper()
	if cause := run.Report.Causes[0]; !strings.Contains(cause.Summary, "took over an expired lease") {
		t.Errorf("the cause is %v", cause)
	}
	for _, name := range []string{"acknowledges", "fault/kill-cvo"} {
		if c := expect.Named(t, run.Report, name); c.Result != check.Fail || len(c.Causes) != 1 {
			t.Errorf("%+v", c)
		}
	}
}
