package run

import (
	"context"
	"fmt"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
)

const (
	requestTimeout = 30 * time.Second
	// An undo or a withdrawal outwaits an API outage, but after a signal there is little time.
	withdrawTimeout, signalGrace = 2 * time.Minute, 5 * time.Second
)

// begin stages the faults, fires those that come first, and makes the request.
func (s *session) begin(ctx context.Context, request *upgrade.Request) error {
	if n := len(s.Config.Faults); n > 0 {
		s.narrator.say(s.out.Now(), "staging %s", words.Count(n, "fault"))
	}
	if err := s.faults.Stage(ctx, s.out); err != nil {
		return err
	}
	if len(s.Config.Faults) > 0 {
		s.narrator.say(s.out.Now(), "staged; any that are aimed at the request fire now")
	}
	if s.faults.BeforeRequest(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	// A signal does not cut this off, which would leave it unknown whether the request was made.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	if err := request.Send(ctx, s.out); err != nil {
		return fmt.Errorf("requesting the upgrade: %w", err)
	}
	s.drives = true
	return nil
}

// conclude leaves nothing of ours on the cluster but an accepted upgrade.
func (s *session) conclude(ctx context.Context, request *upgrade.Request, keepRequest bool) {
	graced, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(signalGrace, cancel) })()
	undone := make(chan error, 1)
	go func() { undone <- s.faults.Undo(graced) }()
	s.settleRequest(graced, request, keepRequest)
	if err := <-undone; err != nil {
		s.narrator.say(s.out.Now(), "WARNING: the faults could not all be undone, though a cut or a blocked drain ends by itself; run `upgradecheck cleanup`: %v", err)
	}
}

// settleRequest withdraws a request that was not accepted. It would stay armed, and start unattended when its block lifts.
func (s *session) settleRequest(ctx context.Context, request *upgrade.Request, keep bool) {
	_ = s.catchUp() // finish reports the error
	say := func(format string, args ...any) { s.narrator.say(s.out.Now(), format, args...) }
	const goesOn = "the upgrade was accepted and goes on without us; `upgradecheck watch` follows it"
	if upgrades := invariant.Measure(&s.timeline, s.Config); !upgrades[0].Accepted.IsZero() {
		if upgrades[len(upgrades)-1].Finished.IsZero() {
			say(goesOn)
		}
		return
	}
	if keep && s.drives {
		say("the request is unaccepted and stays in place (--keep-request); it starts by itself when nothing blocks it")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, withdrawTimeout)
	defer cancel()
	switch standing, err := request.Withdraw(ctx, s.out); {
	case err != nil:
		say("WARNING: the unaccepted request could not be withdrawn, and may start by itself; run `oc adm upgrade --clear`: %v", err)
	case standing == upgrade.Accepted:
		say(goesOn)
	case standing == upgrade.Withdrawn:
		say("the request was not accepted, so spec.desiredUpdate is back as it was")
	case s.drives:
		say("someone else has changed spec.desiredUpdate, so it is left as it is")
	}
}
