package config

import (
	"encoding/json"
	"time"
)

// Recorded reads the config in a recording's header.
func Recorded(text json.RawMessage) (Config, error) {
	c, err := Default().With("the recording's config", text)
	c.Checks = withoutCommands(c.Checks)
	if err != nil || !isOfFirstRelease(text) {
		return c, err
	}
	// That release wrote its defaults out with the rest, and they must not pass for the user's choice.
	unsetIf(&c.Budgets.Disruption, Budget{Warn: Duration{time.Second}, Fail: Duration{6 * time.Second}})
	unsetIf(&c.Budgets.Operator, Budget{Warn: Duration{20 * time.Minute}, Fail: Duration{30 * time.Minute}})
	unsetIf(&c.Budgets.PoolRound, Duration{30 * time.Minute})
	if c.Budgets.Unhealthy != nil && c.Budgets.Unhealthy.Duration == time.Minute {
		c.Budgets.Unhealthy = nil
	}
	return c, nil
}

func unsetIf[T comparable](value *T, formerDefault T) {
	if *value == formerDefault {
		*value = *new(T)
	}
}

// isOfFirstRelease is true of a whole config that lacks a key which has been written ever since.
func isOfFirstRelease(text json.RawMessage) bool {
	var keys struct{ Probe, AllowedRestarts json.RawMessage }
	return json.Unmarshal(text, &keys) == nil && keys.Probe != nil && keys.AllowedRestarts == nil
}
