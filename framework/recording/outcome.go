package recording

import "time"

// Outcome is what a user's own check gave. It holds until the next one of that check.
type Outcome struct {
	Check string `json:"check"`
	// Digest is that of the check's definition.
	Digest string `json:"digest"`
	// At may be earlier than its line, since Prometheus is asked about the time for which it could not be reached.
	At time.Time `json:"at"`
	// Why says why the check does not hold, or is "".
	Why string `json:"why,omitempty"`
	// Unknown is set if it could not be evaluated. Why then has the error.
	Unknown bool `json:"unknown,omitempty"`
	// Output is the end of a command's.
	Output string `json:"output,omitempty"`
}

// Fails says whether the check is known not to hold.
func (o Outcome) Fails() bool { return o.Why != "" && !o.Unknown }
