package fault

import (
	"errors"

	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// Rollback excuses nothing: the way back is judged as an upgrade of its own.
var Rollback = &Kind{
	Name:     recording.Rollback,
	Keys:     []string{},
	Does:     "requests the original release",
	Reverses: true,
	validate: func(s Spec) error {
		if s.Trigger.Phase == "request" {
			return errors.New("there is nothing to roll back before the request; use accepted or a later trigger")
		}
		return nil
	},
}
