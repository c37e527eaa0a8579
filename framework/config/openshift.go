package config

import (
	_ "embed"
	"reflect"
	"slices"
	"sync"

	"github.com/blang/semver/v4"
	"go.yaml.in/yaml/v3"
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
	var document yaml.Node
	// The file is embedded, and every test loads it.
	if err := yaml.Unmarshal(openShiftFile, &document); err != nil {
		panic(err)
	}
	norms := &Norms{}
	if err := decode(document.Content[0], reflect.ValueOf(norms).Elem(), "openshift.yaml"); err != nil {
		panic(err)
	}
	return norms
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
