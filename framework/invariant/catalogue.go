package invariant

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Names fill in the checks that there is one of for each operator, URL, fault and check of the config.
type Names struct{ Operators, URLs, Faults, Custom []string }

// Placeholders stand for any name.
func Placeholders() Names {
	return Names{Operators: []string{"<name>"}, URLs: []string{"<name>"}, Faults: []string{"<kind>"}, Custom: []string{"<name>"}}
}

// AnyUpgrade gets every check that an upgrade can get. It serves to list them, and not to run them.
func AnyUpgrade(names Names) *check.Upgrade {
	u := &check.Upgrade{Command: true, ExpectVersion: "<version>"}
	u.Plain = true
	u.Canaries.Made = &recording.Canaries{}
	endpoints := slices.Concat([]recording.Endpoint{{Name: recording.KubeAPI}}, recording.Discovered(), recording.InCluster())
	for _, name := range names.URLs {
		endpoints = append(endpoints, recording.Endpoint{Name: name, Role: recording.RoleURL})
	}
	for _, endpoint := range endpoints {
		u.Backends = append(u.Backends, availability.Unprobed(endpoint)...)
	}
	for _, name := range names.Operators {
		u.Operators = append(u.Operators, operators.Operator{Name: name})
	}
	for _, kind := range names.Faults {
		u.Faults = append(u.Faults, fault.Measured{Fault: recording.Fault{Kind: kind}})
	}
	for _, name := range names.Custom {
		u.Config.Checks = append(u.Config.Checks, config.Check{Name: name, When: config.Always})
	}
	return u
}

// Catalogue lists every check, with placeholders for names.
func Catalogue() []check.Check {
	all := check.List{Upgrade, Preflight}.For(AnyUpgrade(Placeholders()))
	// Both lists end with the config's own.
	return all[:len(all)-1]
}
