package config

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/blang/semver/v4"
)

//go:embed openshift.yaml
var openShiftFile []byte

// Norms are what healthy OpenShift upgrades do. openshift.yaml explains each, and has its source.
type Norms struct {
	Platforms       []Platform  `json:"platforms"`
	Plain           Platform    `json:"plain"`
	Operator        Budget      `json:"operator"`
	LargeCluster    int         `json:"largeCluster"`
	Spell           Duration    `json:"spell"`
	StrictSpells    Duration    `json:"strictSpells"`
	MasterReboot    Duration    `json:"masterReboot"`
	Exceptions      []Exception `json:"exceptions"`
	OlderBlipsUntil string      `json:"olderBlipsUntil"`
	OlderBlips      []Exception `json:"olderBlips"`
	AllowedAlerts   []string    `json:"allowedAlerts"`
	UsualAlerts     []string    `json:"usualAlerts"`
	PrecheckAlerts  []string    `json:"precheckAlerts"`
	WatchdogHole    Duration    `json:"watchdogHole"`
	AllowedEvents   []string    `json:"allowedEvents"`
	AllowedRestarts []string    `json:"allowedRestarts"`
}

// Platform is a class of clusters, with its budgets. A list that is empty matches any cluster.
type Platform struct {
	Name         string   `json:"name"`
	Types        []string `json:"types"`
	Topologies   []string `json:"topologies"`
	NeedsWorkers bool     `json:"needsWorkers"`
	APIs         Budget   `json:"apis"`
	Routes       Budget   `json:"routes"`
	PoolRound    Duration `json:"poolRound"`
}

// OpenShift returns the norms. The caller must not change them.
var OpenShift = sync.OnceValue(func() *Norms {
	return new(mustDecode[Norms]("openshift.yaml", openShiftFile))
})

func (n *Norms) platformOf(cluster Cluster) Platform {
	if cluster.Plain {
		return n.Plain
	}
	// The last row matches any.
	return n.Platforms[slices.IndexFunc(n.Platforms, func(p Platform) bool { return p.matches(cluster) })]
}

func (p Platform) matches(cluster Cluster) bool {
	ofType := len(p.Types) == 0 || slices.Contains(p.Types, cluster.Platform)
	ofTopology := len(p.Topologies) == 0 || slices.Contains(p.Topologies, cluster.Topology)
	lacksWorkers := p.NeedsWorkers && cluster.Compact
	return ofType && ofTopology && !lacksWorkers
}

// hadOlderBlips is also true of a version that cannot be read.
func (n *Norms) hadOlderBlips(version string) bool {
	release, err := semver.ParseTolerant(version)
	last, _ := semver.ParseTolerant(n.OlderBlipsUntil)
	return err != nil || semver.Version{Major: release.Major, Minor: release.Minor}.LTE(last)
}
