package diagnose

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// entry is one cause of a report, however many symptoms led to it.
type entry struct {
	// Cause is the finding that tells the story. Its lists are kept in the sets below.
	Cause
	affected, victims orderedSet[ref.Object]
	logPods           orderedSet[types.NamespacedName]
	logNamespaces     orderedSet[string]
}

func newEntry(cause Cause) *entry {
	e := &entry{Cause: cause}
	e.addLists(cause)
	return e
}

func (e *entry) addLists(cause Cause) {
	for _, object := range slices.Concat([]ref.Object{cause.Subject}, cause.Affected) {
		if object != e.Subject {
			e.affected.add(object)
		}
	}
	e.victims.add(cause.Victims...)
	e.logPods.add(cause.Logs.Pods...)
	e.logNamespaces.add(cause.Logs.Namespaces...)
}

// merge joins another finding of the same cause. The one that goes on, and that connects the most links, tells the story.
func (e *entry) merge(other Cause) {
	otherIsBetter := cmp.Or(
		falseFirst(e.isNoise(), other.isNoise()),
		falseFirst(e.upcoming, other.upcoming),
		falseFirst(e.Healed, other.Healed),
		len(other.Chain)-len(e.Chain),
	) > 0
	if otherIsBetter {
		earlier := e.cause()
		*e = *newEntry(other)
		other = earlier
	}
	e.addLists(other)
	e.Span.From = timeline.Earliest(e.Span.From, other.Span.From)
	e.Span.To = timeline.Latest(e.Span.To, other.Span.To)
	e.blocks = e.blocks || other.blocks
	e.failed = e.failed || other.failed
	e.accompanies = e.accompanies && other.accompanies
	e.Headline = cmp.Or(e.Headline, other.Headline)
}

// covers says whether an object is its subject, shares its cause or suffers from it.
func (e *entry) covers(object ref.Object) bool {
	return object == e.Subject || e.affected.has[object] || e.victims.has[object]
}

func (e *entry) cause() Cause {
	c := e.Cause
	// In JSON an empty list is not null.
	c.Affected = append([]ref.Object{}, e.affected.items...)
	c.Victims = append([]ref.Object{}, e.victims.items...)
	c.Chain = append([]Link{}, c.Chain...)
	c.Logs = Logs{Pods: e.logPods.items, Namespaces: e.logNamespaces.items}
	return c
}

// isNoise is true of a side effect that only warns, such as an alert or restarts, and that no other cause covers.
func (c *Cause) isNoise() bool { return c.accompanies && !c.failed }

// compareEntries puts the most important first.
func compareEntries(a, b *entry) int {
	return cmp.Or(
		falseFirst(!a.failed, !b.failed),
		falseFirst(a.isNoise(), b.isNoise()),
		falseFirst(a.Healed, b.Healed),
		falseFirst(a.upcoming, b.upcoming),
		falseFirst(!a.blocks, !b.blocks),
		cmp.Compare(b.Code.Depth, a.Code.Depth),
		cmp.Compare(a.Priority, b.Priority),
	)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// orderedSet keeps each item once, in the order of arrival. The zero value is empty.
type orderedSet[T comparable] struct {
	items []T
	has   map[T]bool
}

func (s *orderedSet[T]) add(items ...T) {
	for _, item := range items {
		if s.has[item] {
			continue
		}
		if s.has == nil {
			s.has = map[T]bool{}
		}
		s.has[item] = true
		s.items = append(s.items, item)
	}
}
