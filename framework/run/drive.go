package run

import (
	"context"
	"sync"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// An undo outwaits an API outage, but after a signal there is little time.
const signalGrace = 5 * time.Second

// driver is a way to have a cluster upgrade.
type driver interface {
	// describe goes on from the plan's first line.
	describe() string
	hops() int
	// ready does what has to come before a hop begins.
	ready(ctx context.Context, s *session, hop int) error
	// unblock makes the changes that cannot be undone. It comes after all that may still refuse the run.
	unblock(ctx context.Context, s *session) error
	begin(ctx context.Context, s *session) error
	// conclude leaves nothing that would start or go on unattended, but for an accepted upgrade.
	conclude(ctx context.Context, s *session, reason recording.EndReason)
}

// drive takes the cluster through each hop, and stops at the first that does not come to rest.
// It returns an error only if no upgrade was begun: after that, there is something to report.
func (s *session) drive(ctx context.Context, d driver) (end recording.End, err error) {
	s.drives = true
	for hop := range d.hops() {
		err = s.beginHop(ctx, d, hop)
		switch {
		case err != nil && ctx.Err() != nil:
			return recording.End{Reason: recording.EndInterrupted}, nil // faults may have fired already
		case err != nil && hop > 0:
			s.say("ending: %v", err)
			return recording.End{Reason: recording.EndError, Error: redact.Text(err.Error())}, nil
		case err != nil:
			return recording.End{Reason: recording.EndError, Error: redact.Text(err.Error())}, err
		}
		s.hopsLeft = d.hops() - hop - 1
		end.Reason = s.follow(ctx)
		if end.Reason != recording.EndFinished || s.hopsLeft == 0 || s.current().Settling.Open {
			break
		}
		s.canaries.Inspect(ctx, s.out, s.Config.Budgets.Settle.Duration, false)
	}
	return end, nil
}

func (s *session) beginHop(ctx context.Context, d driver, hop int) error {
	if err := d.ready(ctx, s, hop); err != nil {
		return err
	}
	if hop == 0 {
		if err := s.stage(ctx); err != nil {
			return err
		}
	}
	if err := d.unblock(ctx, s); err != nil {
		return err
	}
	if hop == 0 {
		s.faults.BeforeRequest(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return d.begin(ctx, s)
}

// stage makes the canaries and the pollers, and puts the faults in place.
func (s *session) stage(ctx context.Context) error {
	if s.canaries != nil {
		s.say("starting the canaries")
	}
	if err := s.canaries.Create(ctx, s.out); err != nil {
		return err
	}
	if s.pollers != nil {
		s.say("starting the pollers")
	}
	if err := s.pollers.Start(ctx, s.out); err != nil {
		return err
	}
	if n := len(s.Config.Faults); n > 0 {
		s.say("staging %s", words.Count(n, "fault"))
	}
	if err := s.faults.Stage(ctx, s.out); err != nil {
		return err
	}
	if len(s.Config.Faults) > 0 {
		s.say("staged; any that are aimed at the request fire now")
	}
	return ctx.Err()
}

// conclude leaves nothing of ours on the cluster but an accepted upgrade.
// A signal ends ctx, and graced a little later.
func (s *session) conclude(ctx, graced context.Context, d driver, reason recording.EndReason) {
	_ = s.catchUp() // finish reports the error
	var patience time.Duration
	if reason == recording.EndFinished && !s.current().Finished.IsZero() {
		patience = s.Config.Budgets.Settle.Duration
	}
	var undoErr, removeErr error
	var cleaning sync.WaitGroup
	cleaning.Go(func() { undoErr = s.faults.Undo(graced) })
	cleaning.Go(func() {
		s.canaries.Inspect(ctx, s.out, patience, true)
		removeErr = s.canaries.Remove(graced)
	})
	d.conclude(graced, s, reason)
	cleaning.Wait()
	if undoErr != nil {
		s.say("WARNING: the faults could not all be undone, though a cut or a blocked drain ends by itself; run `upgradecheck cleanup`: %v", undoErr)
	}
	if removeErr != nil {
		s.say("WARNING: the canaries could not be removed; run `upgradecheck cleanup`: %v", removeErr)
	}
}

// stopPollers comes last, so that their samples reach to the end of the recording.
func (s *session) stopPollers(ctx context.Context) {
	removing, cancel := graced(ctx, time.Second)
	defer cancel()
	if err := s.pollers.Stop(removing); err != nil {
		s.say("WARNING: the pollers could not be removed, though their pods end by themselves; run `upgradecheck cleanup`: %v", err)
	}
}
