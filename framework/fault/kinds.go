// Package fault has all that is pure about faults: how each kind is written, how it is drawn, and what it may cost.
// A new kind is one file here, one line in All, and one file in package disruption that injects it.
package fault

import (
	"fmt"
	"strings"
	"time"
)

// All lists every kind.
func All() []*Kind { return all }

var all = []*Kind{
	KillCVO,
	CutAPI,
	DeletePods,
	RebootNode,
	BlockDrain,
	Rollback,
	Random,
}

// Kind is a kind of fault. Its JSON is that of `list faults`.
type Kind struct {
	Name string `json:"name"`
	// Keys are those that may follow the trigger.
	Keys []string `json:"keys"`
	Does string   `json:"does"`
	// Reverses is set if it asks for another release. It then needs an accepted upgrade, and belongs to the hop that it asks for.
	Reverses bool `json:"-"`
	// HoldsDrain is set if it has to be in place before the drain that it is aimed at.
	HoldsDrain bool `json:"-"`

	// modes, mostCount and longest bound the keys mode, count and for.
	modes     []string
	mostCount int
	longest   time.Duration
	// modeAliases has other names for modes.
	modeAliases map[string]string
	// validate, if set, checks the keys together.
	validate func(Spec) error

	// usual is set if "random" draws it without being told to. On a plain cluster it must also not need OpenShift.
	usual, needsOpenShift bool
	// draw, if set, fills in the keys of a random fault.
	draw func(*draws, *Spec)
	// measure, if set, works out from the recorded fields what a fault hit, and what that may cost.
	measure func(*measurer)
}

// Named returns nil for a kind that this release does not know.
func Named(name string) *Kind {
	for _, kind := range all {
		if kind.Name == name {
			return kind
		}
	}
	return nil
}

func parseKind(name string) (*Kind, error) {
	if kind := Named(name); kind != nil {
		return kind, nil
	}
	var names []string
	for _, kind := range all {
		names = append(names, kind.Name)
	}
	return nil, fmt.Errorf("%q is not a kind of fault; the kinds are %s", name, strings.Join(names, ", "))
}
