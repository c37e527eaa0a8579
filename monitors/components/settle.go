package components

import (
	"time"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

// Unrest is the times, since the upgrade command exited, in which there was something to wait for.
func Unrest(t *timeline.Timeline, troubles []Trouble, interruptions []Interruption) []timeline.Span {
	window := timeline.Span{From: t.Command.Ended, To: t.End, Open: true}
	var spans []timeline.Span
	for _, trouble := range troubles {
		if trouble.Awaited(t) {
			spans = append(spans, trouble.Spans...)
		}
	}
	for _, interruption := range interruptions {
		span := interruption.Span
		if interruption.Open || interruption.Undecided {
			span.To = t.End
			span.Open = true
		}
		spans = append(spans, span)
	}
	for _, kind := range []*kinds.Kind{kinds.Node, kinds.Pod, kinds.Lease, kinds.Deployment, kinds.DaemonSet} {
		spans = append(spans, t.Gaps(kind, window)...)
	}
	if t.Command.Succeeded() {
		spans = append(spans, versions.Unreached(t)...)
	}
	return timeline.Merge(timeline.Within(window, spans))
}

// Awaited says whether a run waits for it to pass. Nothing will uncordon the nodes of a command that failed.
func (t Trouble) Awaited(in *timeline.Timeline) bool {
	return !t.Older && (t.Kind != Cordoned || in.Command.Succeeded())
}

// Settling runs from the end of the upgrade command until the first time at rest that lasted for steady.
func Settling(t *timeline.Timeline, unrest []timeline.Span, steady time.Duration) timeline.Span {
	restFrom := t.Command.Ended
	for _, span := range unrest {
		if span.From.Sub(restFrom) >= steady {
			return timeline.Span{From: t.Command.Ended, To: restFrom}
		}
		restFrom = span.To
	}
	if probedUntil(t).Sub(restFrom) >= steady {
		return timeline.Span{From: t.Command.Ended, To: restFrom}
	}
	return timeline.Span{From: t.Command.Ended, To: t.End, Open: true}
}

// probedUntil lags the timeline's end, since a request that hangs is not known to have failed until it times out.
func probedUntil(t *timeline.Timeline) time.Time {
	until := t.End
	for backend, runs := range t.Probes {
		if backend.Name == recording.KubeAPI && len(runs) > 0 {
			until = timeline.Earliest(until, runs[len(runs)-1].To)
		}
	}
	return until
}
