package fault

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Random stands for faults that Plan draws.
var Random = &Kind{
	Name:      "random",
	Keys:      []string{"count", "kinds"},
	Does:      "draws faults with --seed; a rollback or a reboot only if kinds names it",
	mostCount: 20,
}

// DrawOptions are all that a plan depends on, beside its faults.
type DrawOptions struct {
	Seed uint64
	// Longest bounds how long a drawn fault lasts.
	Longest time.Duration
	// Plain is set for a cluster that may have no operators.
	Plain bool
}

// Plan returns some faults with every "random" drawn.
func Plan(faults []Spec, o DrawOptions) ([]Spec, error) {
	d := &draws{Rand: rand.New(rand.NewPCG(o.Seed, 0)), longest: min(o.Longest, 15*time.Minute), plain: o.Plain}
	for _, s := range faults {
		if s.Kind != Random {
			d.plan = append(d.plan, s)
		}
	}
	for _, s := range faults {
		if s.Kind != Random {
			continue
		}
		for range max(s.Count, 1) {
			d.plan = append(d.plan, d.fault(d.candidates(s)))
		}
	}
	if d.reversals() > 1 {
		return nil, errors.New("a fault plan can have only one rollback")
	}
	return d.plan, nil
}

// draws makes a plan. The order of its draws must not change, since a seed has to give the same plan in every release.
type draws struct {
	*rand.Rand
	longest time.Duration
	plain   bool
	plan    []Spec
	// length is for the fault that is being drawn, if that lasts.
	length time.Duration
}

func (d *draws) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d *draws) reversals() (count int) {
	for _, s := range d.plan {
		if s.Kind.Reverses {
			count++
		}
	}
	return count
}

func (d *draws) candidates(random Spec) (candidates []*Kind) {
	if random.Kinds == "" {
		for _, kind := range all {
			if kind.usual && (!d.plain || !kind.needsOpenShift) {
				candidates = append(candidates, kind)
			}
		}
		return candidates
	}
	var repeatable []*Kind
	for name := range strings.SplitSeq(random.Kinds, ",") {
		kind := Named(name)
		candidates = append(candidates, kind)
		if !kind.Reverses {
			repeatable = append(repeatable, kind)
		}
	}
	if d.reversals() > 0 && len(repeatable) > 0 {
		return repeatable
	}
	return candidates
}

func (d *draws) fault(candidates []*Kind) Spec {
	s := Spec{Kind: candidates[d.IntN(len(candidates))]}
	half := d.longest / 2
	d.length = max(time.Second, (half + time.Duration(d.Int64N(int64(half)+1))).Truncate(time.Second))
	if s.Kind.draw != nil {
		s.Kind.draw(d, &s)
	}
	if s.Trigger.Phase == "" {
		s.Trigger = d.freeTrigger(s.Kind)
	}
	needsOperators := s.Trigger.Phase == "operator" || s.Trigger.Phase == "percent"
	if d.plain && needsOperators {
		s.Trigger = Trigger{Phase: "drain"}
	}
	return s
}

// freeTrigger looks for one that no other fault has, since faults that fire together would keep each other from landing.
func (d *draws) freeTrigger(kind *Kind) (trigger Trigger) {
	for range 100 {
		trigger = d.trigger(kind)
		if !slices.ContainsFunc(d.plan, func(other Spec) bool { return other.Trigger == trigger }) {
			break
		}
	}
	return trigger
}

func (d *draws) trigger(kind *Kind) Trigger {
	trigger := Trigger{Phase: d.pick("request", "accepted", "operator", "operator", "percent", "percent")}
	switch {
	case trigger.Phase == "operator":
		trigger.Operator = d.pick("etcd", "kube-apiserver", "kube-controller-manager", "network", "dns") // no cluster can switch these off
	case trigger.Phase == "percent":
		trigger.Percent = 10 + d.IntN(71)
	case kind.Reverses:
		trigger.Phase = "accepted"
	}
	return trigger
}

// Identity draws the victims of one fault of a plan, together with the seed. It does not change when other faults
// are left out, or when this one is made shorter. So a plan can be cut down, and still hit the same victims.
func Identity(plan []Spec, index int) uint64 {
	essence := func(s Spec) Spec {
		s.For = 0
		s.Count = 0
		return s
	}
	own := essence(plan[index])
	twins := 0
	for _, earlier := range plan[:index] {
		if essence(earlier) == own {
			twins++
		}
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, own, twins)
	return hash.Sum64()
}
