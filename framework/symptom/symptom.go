// Package symptom says what is wrong, and not why. Checks report symptoms, and the diagnosis explains them.
package symptom

import (
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Symptom is one thing that was wrong with one subject.
type Symptom struct {
	Kind    *Kind
	Subject ref.Object
	// Detail is what the kind's comment says that it is, such as a container's name.
	Detail string
	// Span is zero for a symptom that a rule raises within the span of the one that it explains.
	timeline.Span
	// Hop is the index of the upgrade that a check saw it in.
	Hop int
	// OnlyWarns is set if the assertion that reported it does not fail its check.
	OnlyWarns bool
}

// Kind is a kind of symptom. Kinds are compared by their address.
type Kind struct {
	Name string
	// Effect has to be set for a kind that a check reports.
	Effect Effect
	// Seen is the moment of its span at which its cause shows.
	Seen Moment
}

// Effect is what a symptom means for the upgrade. It orders the causes in a report.
type Effect int

// The effects.
const (
	// Blocks is for what the upgrade waits for.
	Blocks Effect = iota + 1
	// BlocksIfNew is for what the upgrade waits for, unless its cause is older than the upgrade.
	BlocksIfNew
	// Harms is for what the cluster suffers while the upgrade goes on.
	Harms
	// Accompanies is for what is often a side effect. It is put down to any other cause that covers its subject.
	Accompanies
)

// Moment tells the diagnosis when to look.
type Moment int

// The moments.
const (
	// WhenAsked is the moment at which the diagnosis is looking already.
	WhenAsked Moment = iota
	AtStart
	AtEnd
)

// Of makes a symptom.
func (k *Kind) Of(subject ref.Object) Symptom { return Symptom{Kind: k, Subject: subject} }

// During gives it a span.
func (s Symptom) During(span timeline.Span) Symptom {
	s.Span = span
	return s
}

// With gives it a detail.
func (s Symptom) With(detail string) Symptom {
	s.Detail = detail
	return s
}
