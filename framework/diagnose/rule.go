// Package diagnose follows a symptom to the deepest cause that the recording supports.
//
// A Rule takes one step: it looks at one symptom, and says what to ask about next or what the cause is. The Walker
// takes all the steps, and alone holds what is true of every diagnosis. The rules themselves are in package rules.
package diagnose

import (
	"time"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

// Rule explains some kinds of symptom.
type Rule struct {
	Explains []*symptom.Kind
	// Gives has the code of each cause that its findings hold.
	Gives []Code
	// Look returns a finding for each thing that it sees. Of the rules for a kind, the first whose findings lead to a cause wins.
	Look func(View, symptom.Symptom) []Finding
}

// Finding is one step towards a cause.
type Finding struct {
	// Links go above the chain of each cause that the finding leads to, and Logs are asked for on its behalf.
	Links []Link
	Logs  Logs

	// Since, if set, is when what was found began. The finding is dropped if that is too late to account for the symptom.
	Since time.Time
	// VictimSince, if set, is when the victim began to fail. Since is then held to that, and not to the symptom's span.
	VictimSince time.Time

	// Next are the symptoms to ask about, in order. The first that has a cause ends the search.
	Next []symptom.Symptom
	// Cause, if set, is the answer when Next has none.
	Cause *Cause
	// Also are explained too, but only if the finding has led to a cause.
	Also []symptom.Symptom

	// The other fields are about the causes of Next.

	// Earlier, if set, is the time at which Next held.
	Earlier time.Time
	// Apart has Next explained as if a check had reported it, at moments that the walker picks.
	Apart bool
	// Ignore has the codes that are no answer here.
	Ignore []Code
	// Inferred is set if nothing shows directly that Next is why. Its causes are then at most likely.
	Inferred bool
	// Healed is set if Next has ended since.
	Healed bool
	// Upcoming is set if Next will block a step that the upgrade has not reached.
	Upcoming bool
	// Consequence ends the summary of each cause, as in ", which blocks the drain of a".
	Consequence string
	// Victims suffer from the cause, and Affected share it.
	Victims, Affected []ref.Object
}

// Found is the result of a rule that sees one thing.
func Found(finding Finding) []Finding { return []Finding{finding} }

// Because is the result of a rule that knows the cause.
func Because(cause *Cause) []Finding { return Found(Finding{Cause: cause}) }

// Ask is the result of a rule that only knows what to ask next.
func Ask(next ...symptom.Symptom) []Finding { return Found(Finding{Next: next}) }
