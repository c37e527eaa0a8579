package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

// Release is a version, an image, or both.
type Release struct{ Version, Image string }

func (r Release) String() string { return cmp.Or(r.Version, r.Image) }

// Is prefers images to versions, and takes one digest for one image whichever registry holds it.
func (r Release) Is(other Release) bool {
	if r.Image == "" || other.Image == "" {
		return r.Version != "" && r.Version == other.Version
	}
	return r.Image[strings.LastIndex(r.Image, "@")+1:] == other.Image[strings.LastIndex(other.Image, "@")+1:]
}

// Hop is one request for a release, and what became of it. Times that never came are zero.
type Hop struct {
	From, To Release
	// Generation is that of the ClusterVersion that carried the request.
	Generation int64
	Requested  time.Time
	// RequestUnseen is set when the request was made before Requested, unobserved.
	RequestUnseen bool

	Accepted, Completed time.Time
	// Withdrawn is when the request was cleared or replaced while unaccepted.
	Withdrawn time.Time
	// Superseded is when another release was accepted before this one completed.
	Superseded time.Time
	// Supersedes is set when the hop before was still under way at its acceptance.
	Supersedes bool
	// Retargeted is the release that someone else asked for while a run's own hop was under way.
	Retargeted Release
	// Commanded is set for the hop of an upgrade command on a cluster with no ClusterVersion. It is accepted as it starts.
	Commanded bool
	// Window is the part of the recording that belongs to the hop.
	Window Span
	// Estimated is set for the hop of a snapshot, and Undated when nothing in that says when its request was made.
	Estimated, Undated bool
}

// Joined says whether the hop had been accepted before the recording began.
func (h Hop) Joined() bool {
	return !h.Accepted.IsZero() && (h.Estimated || h.Accepted.Before(h.Window.From))
}

// Applying is the recorded part of the hop from acceptance on.
func (h Hop) Applying() Span {
	window := h.Window
	window.From = Latest(window.From, h.Accepted)
	return window
}

// Hops finds the upgrades in the recording, oldest first.
func (t *Timeline) Hops() []Hop {
	if t.Snapshot() {
		return t.snapshotHops()
	}
	if t.Command != nil && t.Header != nil && t.Plain() {
		return []Hop{t.commandedHop()}
	}
	finder := hopFinder{}
	var previous *configv1.ClusterVersion
	for _, change := range t.versionTurns.Series("", "version").Changes {
		if change.Deleted {
			continue
		}
		if previous == nil {
			finder.join(t, change)
		}
		finder.followSpec(previous, change)
		finder.followStatus(previous, change)
		previous = change.Object
	}
	for _, request := range t.requests {
		if !request.Withdrawn {
			finder.adopt(request, previous)
		}
	}
	if t.Header != nil && t.Header.Command == "run" && t.Header.UpgradeCommand == "" {
		finder.keepOwn(t.requests)
		finder.dropOthers(t)
	}
	// A request that predates the recording and was replaced unaccepted is not ours to judge.
	if len(finder.hops) > 1 && finder.hops[0].RequestUnseen && !finder.hops[0].Withdrawn.IsZero() {
		finder.hops = finder.hops[1:]
	}

	hops := make([]Hop, len(finder.hops))
	for i, hop := range finder.hops {
		hop.Window = Span{From: Latest(hop.Requested, t.Start), To: t.End, Open: true}
		for _, later := range finder.hops[i+1:] {
			if !later.Accepted.IsZero() && hop.Window.Open {
				hop.Window.To = later.Accepted
				hop.Window.Open = false
			}
		}
		if !hop.Withdrawn.IsZero() {
			hop.Window.To = hop.Withdrawn
			hop.Window.Open = false
		}
		hops[i] = *hop
	}
	return hops
}

// TookBack says whether a hop's request is no longer in ClusterVersion's spec, or the run has recorded taking it out.
func (t *Timeline) TookBack(hop Hop) bool {
	recorded := slices.ContainsFunc(t.requests, func(r recording.Request) bool { return r.Withdrawn && r.Sent.After(hop.Requested) })
	return recorded || !hop.Withdrawn.IsZero()
}

type hopFinder struct {
	hops              []*Hop
	pending, applying *Hop
}

func (f *hopFinder) begin(hop *Hop) *Hop {
	f.hops = append(f.hops, hop)
	return hop
}

// join picks up an upgrade that was under way when the recording began.
func (f *hopFinder) join(t *Timeline, first Change[configv1.ClusterVersion]) {
	history := first.Object.Status.History
	if len(history) < 2 {
		return
	}
	hop := &Hop{From: releaseOf(history[1]), To: releaseOf(history[0]), RequestUnseen: true, Accepted: Earliest(history[0].StartedTime.UTC(), first.Time)}
	hop.Requested = hop.Accepted
	if history[0].State == configv1.CompletedUpdate {
		if history[0].CompletionTime == nil || !t.workersBehind(history[0].CompletionTime.Time) {
			return
		}
		hop.Completed = history[0].CompletionTime.UTC()
	}
	f.applying = f.begin(hop)
}

// workersBehind tells a pool that is still finishing an upgrade from one that
// has since been given another config: it has not been Updated since before the completion.
func (t *Timeline) workersBehind(completed time.Time) bool {
	for _, series := range t.Pools.In("") {
		pool := series.Changes[0].Object
		for _, c := range pool.Status.Conditions {
			behind := c.Type == mcfgv1.MachineConfigPoolUpdated && c.Status == corev1.ConditionFalse
			if behind && !pool.Spec.Paused && !c.LastTransitionTime.After(completed) {
				return true
			}
		}
	}
	return false
}

func (f *hopFinder) followSpec(previous *configv1.ClusterVersion, change Change[configv1.ClusterVersion]) {
	cv := change.Object
	want := wanted(cv)
	if previous != nil && want == wanted(previous) {
		return
	}
	if f.pending != nil && f.pending.To.Is(want.Release) {
		return
	}
	if f.pending != nil {
		f.pending.Withdrawn = change.Time
		f.pending = nil
	}
	before := cmp.Or(previous, cv)
	if len(before.Status.History) > 0 && want.Release != (Release{}) && !want.reached(before) {
		f.pending = f.begin(&Hop{
			From: current(before), To: want.Release, Generation: cv.Generation, Requested: change.Time,
			// A request and its acceptance in one version mean that versions were missed.
			RequestUnseen: previous == nil || want.reached(cv),
		})
	}
}

func (f *hopFinder) followStatus(previous *configv1.ClusterVersion, change Change[configv1.ClusterVersion]) {
	cv := change.Object
	if len(cv.Status.History) < 2 {
		return
	}
	var accepted *Hop
	switch {
	case f.pending != nil && wanted(cv).reached(cv):
		accepted = f.pending
		f.pending = nil
	case previous != nil && len(previous.Status.History) > 0 && !current(previous).Is(current(cv)):
		accepted = f.unrequested(current(previous), current(cv), change.Time)
	}
	if accepted != nil {
		if f.applying != nil && f.applying.Completed.IsZero() {
			f.applying.Superseded = change.Time
			accepted.Supersedes = true
		}
		accepted.Accepted = change.Time
		f.applying = accepted
	}
	if hop := f.applying; hop != nil {
		hop.To = current(cv) // old releases fill the version in late
		if hop.Completed.IsZero() && cv.Status.History[0].State == configv1.CompletedUpdate {
			hop.Completed = change.Time
		}
	}
}

// unrequested handles a release that was accepted with no request standing:
// one withdrawn too late, or one made where we cannot see, as on a hosted cluster.
func (f *hopFinder) unrequested(from, to Release, at time.Time) *Hop {
	if n := len(f.hops); n > 0 && f.hops[n-1].Accepted.IsZero() && f.hops[n-1].To.Is(to) {
		f.hops[n-1].Withdrawn = time.Time{}
		return f.hops[n-1]
	}
	return f.begin(&Hop{From: from, To: to, Requested: at, RequestUnseen: true})
}

// adopt gives our own request the time at which we sent it, and a hop even if no watch showed it.
func (f *hopFinder) adopt(request recording.Request, latest *configv1.ClusterVersion) {
	target := Release{Version: request.Version, Image: request.Image}
	for _, hop := range slices.Backward(f.hops) {
		over := Earliest(hop.Accepted, hop.Withdrawn)
		if hop.To.Is(target) && (over.IsZero() || over.After(request.Sent)) {
			hop.Requested = request.Sent
			hop.RequestUnseen = false
			hop.Generation = request.Generation
			return
		}
	}
	hop := f.begin(&Hop{To: target, Requested: request.Sent, Generation: request.Generation})
	if latest != nil && len(latest.Status.History) > 0 {
		hop.From = current(latest)
	}
}

// keepOwn drops the hops of a run that are not its own: those before its
// request, and the older request that its withdrawal put back.
func (f *hopFinder) keepOwn(requests []recording.Request) {
	f.hops = slices.DeleteFunc(f.hops, func(hop *Hop) bool {
		return len(requests) == 0 || hop.Requested.Before(requests[0].Sent) ||
			slices.ContainsFunc(requests, func(r recording.Request) bool { return r.Withdrawn && r.Generation == hop.Generation })
	})
}

// dropOthers ends a run's hops at the first that it did not ask for.
func (f *hopFinder) dropOthers(t *Timeline) {
	// The watch may show a rollback before its request is in the recording.
	rollsBack := slices.ContainsFunc(t.Faults, func(f recording.Fault) bool { return f.Kind == recording.Rollback && !f.From.IsZero() })
	for i, hop := range f.hops {
		own := slices.ContainsFunc(t.requests, func(r recording.Request) bool { return r.Sent.Equal(hop.Requested) })
		if i > 0 && !own && (!rollsBack || !hop.To.Is(f.hops[0].From)) {
			f.hops[i-1].Retargeted = hop.To
			f.hops = f.hops[:i]
			return
		}
	}
}

func (t *Timeline) commandedHop() Hop {
	started := t.Command.Started
	hop := Hop{Commanded: true, Requested: started, Accepted: started, Window: Span{From: started, To: t.End, Open: true}}
	hop.From.Version = "an unknown version"
	hop.To.Version = cmp.Or(t.Header.ExpectVersion, "an unknown version")
	for i, answer := range t.Servers {
		if versions := strings.Join(*answer.Object, " and "); i == 0 && !answer.Time.After(started) {
			hop.From.Version = versions
		} else if t.Header.ExpectVersion == "" {
			hop.To.Version = versions
		}
	}
	if t.Command.Succeeded() {
		hop.Completed = t.Command.Ended
	}
	return hop
}

// desiredUpdate is what ClusterVersion's spec asks for.
type desiredUpdate struct {
	Release
	multiArch bool
}

func wanted(cv *configv1.ClusterVersion) desiredUpdate {
	update := cv.Spec.DesiredUpdate
	if update == nil {
		return desiredUpdate{}
	}
	return desiredUpdate{Release{Version: update.Version, Image: update.Image}, update.Architecture == configv1.ClusterVersionArchitectureMulti}
}

// reached is acceptance. The CVO advances observedGeneration for requests that
// it refuses or has not read, so only status.desired and the history show it.
func (d desiredUpdate) reached(cv *configv1.ClusterVersion) bool {
	desired := cv.Status.Desired
	if d.multiArch && desired.Architecture != configv1.ClusterVersionArchitectureMulti &&
		!messages.MultiArch(Condition(cv.Status.Conditions, "ReleaseAccepted").Message) {
		return false
	}
	return d.Is(Release{Version: desired.Version, Image: desired.Image}) && d.Is(current(cv))
}

func current(cv *configv1.ClusterVersion) Release { return releaseOf(cv.Status.History[0]) }

func releaseOf(entry configv1.UpdateHistory) Release {
	return Release{Version: entry.Version, Image: entry.Image}
}
