package timeline

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"
)

// Change is one version of an object, and when it was seen.
type Change[T any] struct {
	Time time.Time
	// Object is nil for a version that is packed, and for a pod's deletion. The methods of Series read those too.
	Object  *T
	Deleted bool
	// These two are for pods, so that most need not be unpacked.
	settled, daemon bool
	packed          packing
}

// Series is the history of one name.
type Series[T any] struct {
	Namespace, Name string
	Changes         []Change[T]
}

// At returns the object as it was at a time, or nil if it did not exist.
func (s *Series[T]) At(t time.Time) *T {
	i := s.index(t)
	if i < 0 || s.Changes[i].Deleted {
		return nil
	}
	return s.Changes[i].object()
}

// index is that of the last change up to a time, or -1.
func (s *Series[T]) index(t time.Time) int {
	return sort.Search(len(s.Changes), func(i int) bool { return s.Changes[i].Time.After(t) }) - 1
}

// AtOrFirst falls back on the first version for a time before that was seen.
func (s *Series[T]) AtOrFirst(t time.Time) *T {
	if len(s.Changes) == 0 {
		return nil
	}
	return s.At(Latest(t, s.Changes[0].Time))
}

// Spans returns the times, up to end, in which the object existed and a condition held.
func (s *Series[T]) Spans(end time.Time, holds func(*T) bool) []Span {
	var spans []Span
	open := false
	for _, change := range s.Changes {
		if change.Time.After(end) {
			break
		}
		switch now := !change.Deleted && holds(change.object()); {
		case now && !open:
			spans = append(spans, Span{From: change.Time, To: end, Open: true})
			open = true
		case !now && open:
			spans[len(spans)-1].To = change.Time
			spans[len(spans)-1].Open = false
			open = false
		}
	}
	return spans
}

// First is the first time in a window at which a condition held, or zero.
func (s *Series[T]) First(window Span, holds func(*T) bool) time.Time {
	if spans := Within(window, s.Spans(window.To, holds)); len(spans) > 0 {
		return spans[0].From
	}
	return time.Time{}
}

// Since is when a condition that holds at a time was first seen to, or zero if it does not hold.
func (s *Series[T]) Since(t time.Time, holds func(*T) bool) time.Time {
	var since time.Time
	for i := s.index(t); i >= 0 && !s.Changes[i].Deleted && holds(s.Changes[i].object()); i-- {
		since = s.Changes[i].Time
	}
	return since
}

// Store holds the series of one kind. Every list is sorted by namespace and name.
type Store[T any] struct {
	byName      map[[2]string]*Series[T]
	byNamespace map[string][]*Series[T]
	unsorted    map[string]bool
}

func (s *Store[T]) add(namespace, name string, change Change[T]) *Series[T] {
	if s.byName == nil {
		s.byName = map[[2]string]*Series[T]{}
		s.byNamespace = map[string][]*Series[T]{}
		s.unsorted = map[string]bool{}
	}
	series := s.byName[[2]string{namespace, name}]
	if series == nil {
		series = &Series[T]{Namespace: namespace, Name: name}
		s.byName[[2]string{namespace, name}] = series
		s.byNamespace[namespace] = append(s.byNamespace[namespace], series)
		s.unsorted[namespace] = true
	}
	series.Changes = append(series.Changes, change)
	return series
}

// Series is empty, not nil, for a name that was never seen.
func (s *Store[T]) Series(namespace, name string) *Series[T] {
	if series := s.byName[[2]string{namespace, name}]; series != nil {
		return series
	}
	return &Series[T]{Namespace: namespace, Name: name}
}

// In lists a namespace; for a cluster-scoped kind that is "".
func (s *Store[T]) In(namespace string) []*Series[T] {
	if s.unsorted[namespace] {
		slices.SortFunc(s.byNamespace[namespace], compareSeries)
		delete(s.unsorted, namespace)
	}
	return s.byNamespace[namespace]
}

// Namespaces lists those that have ever had an object.
func (s *Store[T]) Namespaces() []string { return slices.Sorted(maps.Keys(s.byNamespace)) }

// All lists every namespace.
func (s *Store[T]) All() []*Series[T] {
	var all []*Series[T]
	for _, namespace := range s.Namespaces() {
		all = append(all, s.In(namespace)...)
	}
	return all
}

// At returns the objects of some series that existed at a time.
func At[T any](t time.Time, series []*Series[T]) []*T {
	var objects []*T
	for _, s := range series {
		if object := s.At(t); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

func compareSeries[T any](a, b *Series[T]) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}
