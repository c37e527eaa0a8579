package check

import "slices"

// A caveat changes what the assertions have found, once the body has ended. Its clause is added to the message.

// Undecided says that the evidence ends too soon. A pass or a warning becomes inconclusive.
func (t *T) Undecided(clause string) {
	t.caveats = append(t.caveats, func(r *Result) { undecide(r, clause) })
}

func undecide(r *Result, clause string) {
	if r.Outcome == Pass || r.Outcome == Warn {
		r.Outcome = Inconclusive
		r.Message += clause
	}
}

// Await is Undecided, and keeps a live run going unless the check has failed. What is awaited must end or fail in time.
func (t *T) Await(clause string) {
	t.caveats = append(t.caveats, func(r *Result) {
		// A failure is not waited for, even once it is waived.
		if r.Outcome == Fail || r.Waived {
			return
		}
		r.Awaited = true
		undecide(r, clause)
	})
}

// Pending says that what is judged has not ended, and is not expected to have. A pass becomes a skip, and a warning stays.
func (t *T) Pending(clause string) {
	t.caveats = append(t.caveats, func(r *Result) {
		if r.Outcome == Pass || r.Outcome == Warn {
			r.Message += clause
		}
		if r.Outcome == Pass {
			r.Outcome = Skip
		}
	})
}

// Tolerate says that this cluster cannot keep the promise. Anything worse than a warning becomes one.
func (t *T) Tolerate(clause string) {
	t.caveats = append(t.caveats, func(r *Result) {
		if r.Outcome.Worse(Warn) {
			r.Outcome = Warn
			r.Message += clause
		}
	})
}

// Waive says that every cause of a failure is quarantined. It becomes a warning, unless evidence is missing too.
func (t *T) Waive(clause string) {
	t.caveats = append(t.caveats, func(r *Result) {
		if r.Outcome != Fail {
			return
		}
		r.Outcome = Warn
		r.Waived = true
		r.Message += clause
		if slices.ContainsFunc(t.findings, func(finding Result) bool { return finding.Outcome == Inconclusive }) {
			r.Outcome = Inconclusive
		}
	})
}

// Reword changes the message, and not the outcome. It is for a check that shares another's body.
func (t *T) Reword(change func(message string) string) {
	t.caveats = append(t.caveats, func(r *Result) { r.Message = change(r.Message) })
}
