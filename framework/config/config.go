// Package config holds the budgets and exceptions that an upgrade is judged by.
package config

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/fault"
)

//go:embed defaults.yaml
var defaults []byte

// Config is a config file laid over the defaults.
type Config struct {
	Budgets           Budgets       `json:"budgets"`
	StallTimeout      Duration      `json:"stallTimeout"`
	Patience          Duration      `json:"patience"`
	SteadyFor         Duration      `json:"steadyFor"`
	Probe             Probe         `json:"probe"`
	Alerts            Alerts        `json:"alerts"`
	AllowedEvents     []string      `json:"allowedEvents"`
	AllowedRestarts   []string      `json:"allowedRestarts"`
	Strict            bool          `json:"strict,omitempty"`
	DefaultExceptions bool          `json:"defaultExceptions"`
	Exceptions        []Exception   `json:"exceptions"`
	Workloads         []Namespace   `json:"workloads,omitempty"`
	BudgetOwners      []BudgetOwner `json:"budgetOwners,omitempty"`
	Checks            []Check       `json:"checks,omitempty"`
	Quarantine        []Waiver      `json:"quarantine,omitempty"`
	Faults            []fault.Spec  `json:"faults,omitempty"`
	// LongestDraw, if set, replaces the allowance to reconnect as the bound on a random fault's length.
	LongestDraw Duration `json:"longestDraw,omitzero"`
	FaultLead   Duration `json:"faultLead"`
}

// Budgets are explained in defaults.yaml. Operator, Unhealthy, PoolRound and Disruption are unset unless a config sets them: see Limits.
type Budgets struct {
	Acknowledgement Budget            `json:"acknowledgement"`
	Operator        Budget            `json:"operator,omitzero"`
	Operators       map[string]Budget `json:"operators"`
	Unhealthy       *Duration         `json:"unhealthy,omitempty"`
	Completion      Budget            `json:"completion"`
	Settle          Duration          `json:"settle"`
	Drain           Budget            `json:"drain"`
	PoolRound       Duration          `json:"poolRound,omitzero"`
	Disruption      Budget            `json:"disruption,omitzero"`
	Backends        map[string]Budget `json:"backends,omitempty"`
	Restarts        Count             `json:"restarts"`
	EventRepeats    Count             `json:"eventRepeats"`
	Allowances      Allowances        `json:"allowances"`
	Recovery        Duration          `json:"recovery"`
}

// Allowances are what an injected fault may cost before the cluster is charged.
type Allowances struct {
	Restart   Duration `json:"restart"`
	Reconnect Duration `json:"reconnect"`
	Reboot    Duration `json:"reboot"`
}

// Durations gives them as package fault takes them.
func (a Allowances) Durations() fault.Allowances {
	return fault.Allowances{Restart: a.Restart.Duration, Reconnect: a.Reconnect.Duration, Reboot: a.Reboot.Duration}
}

// Budget is when a check warns and when it fails.
type Budget struct {
	Warn Duration `json:"warn,omitzero"`
	Fail Duration `json:"fail,omitzero"`
}

// Count is how many times something happens before a check warns, and before it fails.
type Count struct {
	Warn int `json:"warn,omitzero"`
	Fail int `json:"fail,omitzero"`
}

// Least is the lowest count that a check reports.
func (c Count) Least() int { return min(cmp.Or(c.Warn, c.Fail), c.Fail) }

// Alerts sets how they are read and which are allowed.
type Alerts struct {
	Allowed  []string `json:"allowed"`
	Interval Duration `json:"interval"`
	After    Duration `json:"after"`
	// ServiceAccount, as "namespace/name", is the one whose token the thanos-querier route is shown.
	ServiceAccount string `json:"serviceAccount,omitempty"`
}

// Exception tolerates an operator's being unavailable or Degraded.
type Exception struct {
	Operator string `json:"operator"`
	// Condition is Available or Degraded.
	Condition string `json:"condition"`
	// Reason is a regular expression for the whole reason. Empty matches any.
	Reason      string   `json:"reason,omitempty"`
	MaxDuration Duration `json:"maxDuration"`
	// Expires is the last day, in UTC, on which the exception holds.
	Expires string `json:"expires,omitempty"`
	Link    string `json:"link,omitempty"`
}

// Matches says whether the exception is about this condition, whatever its length or date.
func (e Exception) Matches(operator, condition, reason string) bool {
	if e.Operator != operator || e.Condition != condition {
		return false
	}
	if e.Reason == "" || e.matchesWhole(reason) {
		return true
	}
	// An operator joins several reasons with "::".
	for part := range strings.SplitSeq(reason, "::") {
		if !e.matchesWhole(part) {
			return false
		}
	}
	return true
}

func (e Exception) matchesWhole(reason string) bool {
	matched, _ := regexp.MatchString("^(?:"+e.Reason+")$", reason) // checked on loading
	return matched
}

// Expired takes the time from the recording, so that a replay gives the same answer later.
func (e Exception) Expired(at time.Time) bool {
	return expired(e.Expires, at)
}

// Duration is written like "90s" or "1h30m".
type Duration struct{ time.Duration }

// MarshalText writes it so.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Default is the configuration with no file.
func Default() Config {
	c, err := Config{}.With("defaults.yaml", defaults)
	if err != nil {
		panic(err) // the file is embedded, and every test loads it
	}
	norms := OpenShift()
	c.Exceptions = slices.Clone(norms.Exceptions)
	c.Alerts.Allowed = slices.Clone(norms.AllowedAlerts)
	c.AllowedEvents = slices.Clone(norms.AllowedEvents)
	c.AllowedRestarts = slices.Clone(norms.AllowedRestarts)
	return c
}

var defaultOperators = sync.OnceValue(func() map[string]Budget { return Default().Budgets.Operators })

// Effective is a config file that gives this configuration whatever the default exceptions are.
func (c Config) Effective() json.RawMessage {
	c.DefaultExceptions = false
	c.Probe = c.Probe.redacted()
	c.Checks = withoutCommands(c.Checks)
	text, _ := json.Marshal(c) // no field can fail to encode
	return text
}
