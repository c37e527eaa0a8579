package config

import (
	"testing"
	"time"
)

func TestDisruptionBudgetsGoByPlatformAndTopology(t *testing.T) {
	for cluster, want := range map[Cluster]time.Duration{
		{Platform: "AWS", Topology: "HighlyAvailable"}:                20 * time.Second,
		{Platform: "Azure"}:                                           20 * time.Second,
		{Platform: "AWS", Topology: "HighlyAvailable", Compact: true}: 45 * time.Second,
		{Platform: "GCP", Topology: "HighlyAvailableArbiter"}:         45 * time.Second,
		{Platform: "BareMetal", Topology: "HighlyAvailable"}:          45 * time.Second,
		{Platform: "VSphere", Topology: "HighlyAvailable"}:            45 * time.Second,
		{}: 45 * time.Second,
		{Platform: "AWS", Topology: "SingleReplica"}:     0,
		{Platform: "BareMetal", Topology: "DualReplica"}: 0,
		{Plain: true}: 6 * time.Second,
	} {
		if got := Default().LimitsFor(cluster).Backend("kube-api", false); got.Fail.Duration != want {
			t.Errorf("%+v gets %v, want %s", cluster, got, want)
		}
		if got := load(t, "budgets: {disruption: {fail: 7s}}").LimitsFor(cluster).Backend("kube-api", false); got.Fail.Duration != 7*time.Second || got.Source != fromConfig {
			t.Errorf("%+v gets %v from a config that sets 7s", cluster, got)
		}
	}
}

func TestAnOperatorsDefaultGrowsWithALargeCluster(t *testing.T) {
	for nodes, want := range map[int]time.Duration{6: 30 * time.Minute, 250: 30 * time.Minute, 251: time.Hour, 600: 90 * time.Minute} {
		if got := Default().LimitsFor(Cluster{Nodes: nodes}).Operator("dns"); got.Fail.Duration != want {
			t.Errorf("%d nodes get %v, want %s", nodes, got, want)
		}
	}
	if got := load(t, "budgets: {operator: {fail: 30m}}").LimitsFor(Cluster{Nodes: 600}).Operator("dns"); got.Fail.Duration != 30*time.Minute {
		t.Errorf("a config that sets 30m gets %v", got)
	}
}

func TestOlderBlipsEndWithTheirRelease(t *testing.T) {
	for target, want := range map[string]bool{"4.18.3": true, "4.21.9": true, "4.22.0": false, "5.0.0": false} {
		if got := len(Default().LimitsFor(Cluster{Target: target}).Spells().Lenient) > 0; got != want {
			t.Errorf("%s has them: %v", target, got)
		}
	}
}

func TestAnExceptionHasToCoverEachOfSeveralReasons(t *testing.T) {
	e := load(t, oneException+"defaultExceptions: false\n").Exceptions[0]
	if !e.Matches("dns", "Degraded", "A::B") || e.Matches("dns", "Degraded", "A::C") {
		t.Error("it must match A::B, and not A::C")
	}
}

func TestOnlyTheFirstReleasesDefaultsAreTakenOutOfARecordedConfig(t *testing.T) {
	const formerDefaults = `"disruption":{"warn":"1s","fail":"6s"},"unhealthy":"1m0s"`
	old, err := Recorded([]byte(`{"budgets":{` + formerDefaults + `,"poolRound":"5m0s"},"probe":{"timeout":"5s"}}`))
	if b := old.Budgets; err != nil || b.Disruption != (Budget{}) || b.Unhealthy != nil || b.PoolRound.Duration != 5*time.Minute {
		t.Errorf("%+v, %v", b, err)
	}
	chosen, err := Recorded(load(t, `{"budgets":{`+formerDefaults+`}}`).Effective())
	if b := chosen.Budgets; err != nil || b.Disruption.Fail.Duration != 6*time.Second || b.Unhealthy == nil {
		t.Errorf("%+v, %v", b, err)
	}
}
