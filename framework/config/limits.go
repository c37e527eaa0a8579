package config

import (
	"cmp"
	"fmt"
	"time"
)

// Cluster is what the default budgets depend on.
type Cluster struct {
	Plain bool
	// Platform and Topology are as Infrastructure has them, or "".
	Platform, Topology string
	// Compact is set if every node is of the control plane.
	Compact bool
	Nodes   int
	// Target is the version that it is upgraded to, or "".
	Target string
}

// Limits are the budgets that depend on the cluster. One that the config sets always wins.
type Limits struct {
	budgets  Budgets
	strict   bool
	cluster  Cluster
	platform Platform
}

// LimitsFor works them out.
func (c Config) LimitsFor(cluster Cluster) Limits {
	return Limits{budgets: c.Budgets, strict: c.Strict, cluster: cluster, platform: OpenShift().platformOf(cluster)}
}

// Limit is a budget, and where it came from. A Fail of zero is no limit.
type Limit struct {
	Budget
	Source string
}

const (
	fromConfig  = "the config"
	fromDefault = "the default"
)

// choose lays what the config gives over a default. The source is that of the limit.
func choose(given, usual Budget, source string) Limit {
	if given.Fail.Duration > 0 {
		source = fromConfig
	}
	return Limit{given.over(usual), source}
}

func (l Limits) platformSource() string {
	if l.cluster.Platform == "" {
		return "the default for " + l.platform.Name
	}
	return fmt.Sprintf("the default for %s (%s)", l.platform.Name, l.cluster.Platform)
}

// Backend is for one backend's outages in all. A route is any backend that is not an API.
func (l Limits) Backend(name string, route bool) Limit {
	usual := l.platform.APIs
	if route {
		usual = l.platform.Routes
	}
	return choose(l.budgets.Backends[name].over(l.budgets.Disruption), usual, l.platformSource())
}

// PoolRound is for one round of a pool's nodes.
func (l Limits) PoolRound() Limit {
	return choose(Budget{Fail: l.budgets.PoolRound}, Budget{Fail: l.platform.PoolRound}, l.platformSource())
}

// Operator is for one operator's work. On a large cluster it grows with the nodes, since DaemonSets roll over them.
func (l Limits) Operator(name string) Limit {
	norms := OpenShift()
	usual := norms.Operator
	source := fromDefault
	if l.cluster.Nodes > norms.LargeCluster {
		usual.Fail.Duration *= time.Duration(1 + (l.cluster.Nodes-1)/norms.LargeCluster)
		source = fmt.Sprintf("the default for %d nodes", l.cluster.Nodes)
	}
	own := l.budgets.Operators[name]
	limit := choose(own.over(l.budgets.Operator), usual, source)
	// An entry that comes with the defaults is not the user's.
	if own.Fail.Duration > 0 && own.Fail == defaultOperators()[name].Fail {
		limit.Source = fromDefault
	}
	return limit
}

// SpellLimit is for the times in which an operator or a pool is unwell, and no exception covers that.
type SpellLimit struct {
	Duration Duration
	// InAll is set if the spells are added up. Otherwise each is held to the limit by itself.
	InAll bool
	// Lenient are the blips that only warn, once they have healed.
	Lenient []Exception
	Source  string
}

// Spells gives that limit.
func (l Limits) Spells() SpellLimit {
	if l.budgets.Unhealthy != nil {
		return SpellLimit{Duration: *l.budgets.Unhealthy, InAll: true, Source: fromConfig}
	}
	norms := OpenShift()
	limit := SpellLimit{Duration: norms.Spell, Source: fromDefault}
	if l.strict {
		limit = SpellLimit{Duration: norms.StrictSpells, InAll: true, Source: "--strict"}
	}
	if norms.hadOlderBlips(l.cluster.Target) {
		limit.Lenient = norms.OlderBlips
	}
	return limit
}

func (b Budget) over(general Budget) Budget {
	return Budget{Warn: cmp.Or(b.Warn, general.Warn), Fail: cmp.Or(b.Fail, general.Fail)}
}
