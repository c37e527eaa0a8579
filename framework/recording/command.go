package recording

import "time"

// Command is all that is known of the upgrade command so far. A later entry replaces it.
type Command struct {
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// Failure is how it ended, such as "exit status 1", unless that was well.
	Failure string `json:"failure,omitempty"`
	// Stopped is why we ended it, if we did.
	Stopped EndReason `json:"stopped,omitempty"`
	// Tail is the last lines of its output, redacted.
	Tail string `json:"tail,omitempty"`
}

// Exited says whether it has ended by itself.
func (c *Command) Exited() bool { return c != nil && !c.Ended.IsZero() && c.Stopped == "" }

// Succeeded says whether it has done so with exit code 0.
func (c *Command) Succeeded() bool { return c.Exited() && c.Failure == "" }
