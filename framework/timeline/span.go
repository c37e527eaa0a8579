package timeline

import (
	"slices"
	"time"
)

// Span is a stretch of time. An open one had not ended when it was last seen, at To.
type Span struct {
	From, To time.Time
	Open     bool
}

// Length is zero for the zero Span.
func (s Span) Length() time.Duration { return s.To.Sub(s.From) }

// Contains includes both ends.
func (s Span) Contains(t time.Time) bool { return !t.Before(s.From) && !t.After(s.To) }

// Last is the last moment at which what the span describes was still so.
func (s Span) Last() time.Time {
	if s.Open || s.Length() == 0 {
		return s.To
	}
	return s.To.Add(-time.Nanosecond)
}

// Clip returns the part of the span that lies in a window, if any does.
func (s Span) Clip(window Span) (Span, bool) {
	if s.From.After(window.To) || s.Last().Before(window.From) {
		return Span{}, false
	}
	if s.To.After(window.To) {
		s.To = window.To
		s.Open = window.Open
	}
	s.From = Latest(s.From, window.From)
	return s, true
}

// Within returns the parts of spans that lie in a window.
func Within(window Span, spans []Span) []Span {
	var parts []Span
	for _, span := range spans {
		if part, ok := span.Clip(window); ok {
			parts = append(parts, part)
		}
	}
	return parts
}

// Merge joins spans that touch or overlap, and sorts them.
func Merge(spans []Span) []Span {
	var merged []Span
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return a.From.Compare(b.From) }) {
		switch last := len(merged) - 1; {
		case last < 0 || span.From.After(merged[last].To):
			merged = append(merged, span)
		case span.To.After(merged[last].To) || span.Open:
			merged[last].To = span.To
			merged[last].Open = span.Open
		}
	}
	return merged
}

// Total is the time that spans cover, counting an overlap once.
func Total(spans []Span) (total time.Duration) {
	for _, span := range Merge(spans) {
		total += span.Length()
	}
	return total
}

// Without returns what is left of a span once some others are taken out of it.
func (s Span) Without(others []Span) (left []Span) {
	for _, other := range Merge(Within(s, others)) {
		if other.From.After(s.From) {
			left = append(left, Span{From: s.From, To: other.From})
		}
		s.From = other.To
	}
	if s.Length() > 0 {
		left = append(left, s)
	}
	return left
}

// Latest returns the latest of some times.
func Latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// Earliest ignores zero times, and is zero if all are.
func Earliest(times ...time.Time) (earliest time.Time) {
	for _, t := range times {
		if earliest.IsZero() || (!t.IsZero() && t.Before(earliest)) {
			earliest = t
		}
	}
	return earliest
}
