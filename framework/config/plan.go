package config

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// The kinds of fault.
const (
	KillCVO    = "kill-cvo"
	CutAPI     = "cut-api"
	DeletePods = "delete-pods"
	RebootNode = "reboot-node"
	BlockDrain = "block-drain"
	Rollback   = "rollback"
	random     = "random"
)

// FaultKind is an entry of the catalogue of faults.
type FaultKind struct {
	Name string   `json:"name"`
	Keys []string `json:"keys"`
	Does string   `json:"does"`

	modes     []string
	mostCount int
	longest   time.Duration
}

// FaultKinds lists the catalogue.
func FaultKinds() []FaultKind {
	return []FaultKind{
		{Name: KillCVO, Keys: []string{"mode"}, modes: []string{"hard", "graceful"},
			Does: "kills the cluster-version operator, so that its lease is not released"},
		{Name: CutAPI, Keys: []string{"for", "target", "mode", "node", "port"}, modes: []string{"reject", "drop"}, longest: 15 * time.Minute,
			Does: "cuts the cluster-version operator, a node or all clients off from the API"},
		{Name: DeletePods, Keys: []string{"namespace", "selector", "operator", "count", "every"}, mostCount: 100,
			Does: "deletes pods that a workload will replace"},
		{Name: RebootNode, Keys: []string{"mode", "node", "role"}, modes: []string{"graceful", "forced"},
			Does: "reboots a node, unless etcd would lose its quorum"},
		{Name: BlockDrain, Keys: []string{"for", "node", "role"}, longest: 2 * time.Hour,
			Does: "holds one node's drain with a Job and a PDB"},
		{Name: Rollback, Keys: []string{},
			Does: "requests the original release"},
		{Name: random, Keys: []string{"count", "kinds"}, mostCount: 20,
			Does: "draws faults with --seed; a rollback or a reboot only if kinds names it"},
	}
}

func faultKind(name string) (FaultKind, error) {
	var names []string
	for _, kind := range FaultKinds() {
		if names = append(names, kind.Name); kind.Name == name {
			return kind, nil
		}
	}
	return FaultKind{}, fmt.Errorf("%q is not a kind of fault; the kinds are %s", name, strings.Join(names, ", "))
}

// Plan gives the configuration's faults with every "random" drawn. It depends on nothing but the config and the seed.
func (c Config) Plan(seed uint64) ([]Fault, error) { return c.plan(seed, false) }

// PlanPlain is Plan for a cluster that may have no operators.
func (c Config) PlanPlain(seed uint64) ([]Fault, error) { return c.plan(seed, true) }

func (c Config) plan(seed uint64, plain bool) ([]Fault, error) {
	usual := KillCVO + "," + CutAPI + "," + DeletePods + "," + BlockDrain
	if plain {
		usual = strings.TrimPrefix(usual, KillCVO+",")
	}
	d := drawer{Rand: rand.New(rand.NewPCG(seed, 0)), longest: min(c.Budgets.Allowances.Reconnect.Duration, 15*time.Minute)}
	d.plan = slices.DeleteFunc(slices.Clone(c.Faults), func(f Fault) bool { return f.Kind == random })
	for _, f := range c.Faults {
		for i := 0; f.Kind == random && i < max(f.Count, 1); i++ {
			kinds := strings.Split(cmp.Or(f.Kinds, usual), ",")
			if d.rollbacks() > 0 && slices.ContainsFunc(kinds, func(kind string) bool { return kind != Rollback }) {
				kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == Rollback })
			}
			fault := d.draw(d.pick(kinds...))
			if plain {
				fault = d.withoutOperators(fault)
			}
			d.plan = append(d.plan, fault)
		}
	}
	if d.rollbacks() > 1 {
		return nil, errors.New("a fault plan can have only one rollback")
	}
	return d.plan, nil
}

type drawer struct {
	*rand.Rand
	longest time.Duration
	plan    []Fault
}

func (d drawer) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d drawer) rollbacks() int {
	return len(slices.DeleteFunc(slices.Clone(d.plan), func(f Fault) bool { return f.Kind != Rollback }))
}

// draw names only operators that no cluster can switch off.
func (d drawer) draw(kind string) Fault {
	f := Fault{Kind: kind}
	length := max(time.Second, (d.longest/2 + time.Duration(d.Int64N(int64(d.longest/2)+1))).Truncate(time.Second))
	switch kind {
	case KillCVO:
		f.Mode = d.pick("hard", "hard", "graceful")
	case CutAPI:
		f.For, f.Target, f.Mode = length, d.pick("cvo", "cvo", "node", "all"), d.pick("reject", "drop")
	case DeletePods:
		f.Operator, f.Count = d.pick("dns", "network", "machine-config"), 1+d.IntN(2)
	case RebootNode:
		f.Mode = d.pick("graceful", "forced")
	case BlockDrain:
		f.For, f.Trigger.Phase = length, "drain"
		return f
	}
	// Faults that fire together would keep each other from landing.
	for tries := 0; tries == 0 || (tries < 100 && slices.ContainsFunc(d.plan, func(other Fault) bool { return other.Trigger == f.Trigger })); tries++ {
		switch f.Trigger = (Trigger{Phase: d.pick("request", "accepted", "operator", "operator", "percent", "percent")}); {
		case f.Trigger.Phase == "operator":
			f.Trigger.Operator = d.pick("etcd", "kube-apiserver", "kube-controller-manager", "network", "dns")
		case f.Trigger.Phase == "percent":
			f.Trigger.Percent = 10 + d.IntN(71)
		case kind == Rollback:
			f.Trigger.Phase = "accepted"
		}
	}
	return f
}

func (d drawer) withoutOperators(f Fault) Fault {
	switch f.Kind {
	case CutAPI:
		f.Target = "all"
	case DeletePods:
		f.Operator, f.Namespace = "", "kube-system"
	}
	if f.Trigger.Phase == "operator" || f.Trigger.Phase == "percent" {
		f.Trigger = Trigger{Phase: "drain"}
	}
	return f
}
