package replay

import (
	"path/filepath"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// explainWith judges a file of testdata/openshift by a config, and never by its own.
func explainWith(t *testing.T, name, configText string) *report.Report {
	t.Helper()
	settings := must(config.Default().With("config", []byte(configText)))
	evidence := must(run.Load(must(filepath.Glob("testdata/openshift/"+name+".*")), nil))
	return must(evidence.Examine(func(tl *timeline.Timeline) (*report.Report, error) { return run.Judge(tl, settings, check.Selection{}) }, false))
}

func TestHealthyOpenShiftUpgradesHaveNoCause(t *testing.T) {
	for _, name := range []string{
		"aws-quiet", "metal-api-address-moves", "look-while-a-master-reboots", "node-joins-before-operators-turn",
		"operators-blip-while-masters-reboot", "pools-are-render-degraded-for-seconds", "prometheus-restarts-without-storage",
		"runner-dns-times-out", "usual-events-and-restarts", "cvo-rollback-patch", "cvo-withdrawn-yet-accepted", "mco-healthy",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectation{}.verify(t, explainWith(t, name, ""))
		})
	}
}

func TestOpenShiftUpgrades(t *testing.T) {
	const (
		strict = "strict: true"
		// The real controllers were recorded for minutes, and not for hours.
		brief = "{stallTimeout: 90s, patience: 45s}"
	)
	for _, c := range []struct {
		name, config string
		exit         int
		first, says  string
	}{
		{"gcp-console-route-hiccups", "", 0, "EndpointUnavailable", "the limit is 30s, from the default for a cloud (GCP)"},
		{"metal-api-address-moves", "budgets: {disruption: {fail: 6s}}", 1, "APIUnavailable", "over the limit of 6s from the config"},
		{"aws-api-is-down-for-a-minute", "", 1, "APIUnavailable", "over the limit of 20s from the default for a cloud (AWS)"},
		{"single-node-on-metal", "", 0, "APIUnavailable", "fails only an outage that does not end"},
		{"single-node-application-never-returns", "", 1, "EndpointUnavailable", "shop has been unavailable"},

		{"metal-masters-reboot-slowly", strict, 0, "OperatorSlow", "over the warning level"},
		{"unlisted-blip", "", 0, "OperatorUnhealthy", "storage was Available=False"},
		{"unlisted-blip", strict, 1, "OperatorUnhealthy", "over the limit of 1m in all, from --strict"},
		{"unlisted-blip", "{strict: true, budgets: {unhealthy: 5m}}", 0, "OperatorUnhealthy", "storage was Available=False"},
		{"operator-is-down-when-the-run-ends", "", 3, "", "packageserver is still Available=False"},
		{"platform-pod-is-left-in-a-crash-loop", "", 1, "ContainerRestarting", "The kubelet kills it: Liveness probe failed"},
		{"standing-and-passing-alerts", strict, 0, "AlertFiring", "as it did before the upgrade"},
		{"prometheus-restarts-without-storage", strict, 3, "", "other alerts may have been missed"},

		{"release-cannot-be-applied-after-completion", "", 1, "ManifestRejected", "openshift-insights/insights-operator"},
		{"cvo-manifest-invalid", "stallTimeout: 14m", 1, "ManifestRejected", "For 13m30s"},
		{"cvo-manifest-denied-by-policy", brief, 1, "ManifestRejected", "ValidatingAdmissionPolicy 'freeze-telemetry'"},
		{"cvo-withdrawn-while-retrieving", "", 3, "", "may still accept the request"},
		{"cvo-rollback-minor-refused", "", 1, "PreconditionFailed", "rollbacks that change major or minor versions"},

		{"mco-controller-down", brief, 1, "OperandFailing", "nothing picks, cordons or drains a node"},
		{"mco-cordon-below-max-unavailable", brief, 1, "PoolNoCapacity", "uncordon worker-1"},
		{"mco-max-unavailable-quoted", "", 0, "PoolNoCapacity", `is the string "2"`},
		{"mco-node-in-two-custom-pools", "", 0, "NodeUpdateFailed", "matches the custom pools gpu and infra"},
		{"mco-node-status-names-pod", "", 1, "DrainBlocked", "pod shop/till-7d4456d9b-s8cg2 is not evicted"},
		{"mco-drain-waits-for-retry", "", 1, "DrainBlocked", "tries again by 11:07:00Z"},
		{"mco-degraded-mark-outlives-drain", "", 0, "DrainBlocked", "the mark stays until the node has rebooted"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := explainWith(t, c.name, c.config)
			if first := firstCause(r); first.Code.Name != c.first {
				t.Errorf("the first cause is %q, want %q", first.Code, c.first)
			}
			expectation{Exit: c.exit, Causes: summarize(r.Causes), Says: []string{c.says}}.verify(t, r)
		})
	}
}

func TestPreflightOnOpenShift(t *testing.T) {
	target := "4.18.26"
	r := explainPaths(t, &target, nil, "testdata/openshift/preflight-operator-availability-unknown.tar.xz")
	expectation{Exit: 1, Causes: []string{"OperatorUnhealthy monitoring likely"}, Says: []string{"Available=Unknown"}}.verify(t, r)
}
