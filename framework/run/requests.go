package run

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

const (
	requestTimeout = 30 * time.Second
	// A withdrawal outwaits an API outage.
	withdrawTimeout = 2 * time.Minute
)

// requestDriver asks ClusterVersion for one target after another.
type requestDriver struct {
	targets         []upgrade.Target
	keep, acksGates bool

	// hop is the index of the target that request and gates are for.
	hop     int
	request *upgrade.Request
	gates   []upgrade.Gate
	sent    bool
}

func newRequestDriver(ctx context.Context, c *cluster.Cluster, o UpgradeOptions) (*requestDriver, error) {
	if !c.Serves(kinds.ClusterVersion) {
		return nil, fmt.Errorf("the cluster at %s has no ClusterVersion to request an upgrade from; --upgrade-command upgrades any Kubernetes cluster", c.Server)
	}
	needs := append(collect.Permissions(c), upgrade.Permissions()...)
	if o.AckAdminGates {
		needs = append(needs, upgrade.GatePermissions()...)
	}
	if err := c.Require(ctx, needs...); err != nil {
		return nil, err
	}
	d := &requestDriver{targets: o.Targets, keep: o.KeepRequest, acksGates: o.AckAdminGates}
	return d, d.resolve(ctx, c, 0)
}

func (d *requestDriver) resolve(ctx context.Context, c *cluster.Cluster, hop int) error {
	request, err := upgrade.Prepare(ctx, c, d.targets[hop])
	if err == nil && d.acksGates {
		d.gates, err = request.PendingGates(ctx, c)
	}
	if err == nil {
		d.hop = hop
		d.request = request
		d.sent = false
	}
	return err
}

func (d *requestDriver) describe() string {
	update := d.request.Update
	force := "not forced"
	if update.Force {
		force = "FORCED: the signature check and all preconditions are skipped"
	}
	text := fmt.Sprintf(", at %s\nRequest:   version %q, image %s (%s)\n", d.request.From, update.Version, update.Image, force)
	for _, target := range d.targets[1:] {
		text += fmt.Sprintf("Then:      %s\n", target)
	}
	condition := ""
	if !d.request.KnowsVersion() {
		condition = " (only if the cluster refuses the image over it)"
	}
	for _, gate := range d.gates {
		text += fmt.Sprintf("Admin ack: %s%s, which says: %s\n", gate.Key, condition, words.Excerpt(gate.Text))
	}
	return text
}

func (d *requestDriver) hops() int { return len(d.targets) }

func (d *requestDriver) ready(ctx context.Context, s *session, hop int) (err error) {
	if hop > 0 {
		// The new release takes a while to list its own updates.
		_ = wait.PollUntilContextTimeout(ctx, time.Second, s.Config.Budgets.Acknowledgement.Fail.Duration, true, func(attempt context.Context) (bool, error) {
			if failed := d.resolve(attempt, s.cluster, hop); attempt.Err() == nil || failed == nil {
				err = failed
			}
			return d.hop == hop, nil
		})
		if d.hop != hop {
			return fmt.Errorf("hop %d of %d: %w", hop+1, len(d.targets), cmp.Or(err, ctx.Err(), context.DeadlineExceeded))
		}
		s.say("hop %d of %d, to %s", hop+1, len(d.targets), d.targets[hop])
	}
	return nil
}

func (d *requestDriver) unblock(ctx context.Context, s *session) error {
	if len(d.gates) == 0 || !d.request.KnowsVersion() {
		return nil
	}
	return d.acknowledge(ctx, s)
}

func (d *requestDriver) acknowledge(ctx context.Context, s *session) error {
	for _, gate := range d.gates {
		s.say("acknowledging admin gate %s: %s", gate.Key, words.Excerpt(gate.Text))
	}
	return upgrade.Acknowledge(ctx, s.cluster, d.gates, s.Config.Budgets.Acknowledgement.Fail.Duration)
}

func (d *requestDriver) begin(ctx context.Context, s *session) error {
	if err := d.send(ctx, s); err != nil {
		return err
	}
	// An image of unknown version may be a patch update, which needs no gate. Only the cluster's answer tells.
	if len(d.gates) == 0 || d.request.KnowsVersion() {
		return nil
	}
	limit := s.Config.Budgets.Acknowledgement.Fail.Duration
	if !d.request.RefusedOver(ctx, d.gates, limit) {
		return nil
	}
	if err := d.acknowledge(ctx, s); err != nil {
		s.say("%v", err) // the request stays refused, and is judged so
		return nil
	}
	d.request.AwaitRetry(ctx, d.gates, limit)
	return nil
}

func (d *requestDriver) send(ctx context.Context, s *session) error {
	// A signal does not cut this off at once, which would leave it unknown whether the request was made.
	ctx, release := graced(ctx, 2*time.Second)
	defer release()
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := d.request.Send(ctx, s.out); err != nil {
		return fmt.Errorf("requesting the upgrade: %w", err)
	}
	d.sent = true
	return nil
}

// conclude withdraws a request that was not accepted. It would stay armed, and start unattended when its block lifts.
func (d *requestDriver) conclude(ctx context.Context, s *session, _ recording.EndReason) {
	const goesOn = "the upgrade was accepted and goes on without us; `upgradecheck watch` follows it"
	if upgrades := measure.Upgrades(s.timeline, s.Config); d.sent && !upgrades[min(d.hop, len(upgrades)-1)].Accepted.IsZero() {
		if u := upgrades[len(upgrades)-1]; u.Finished.IsZero() && u.Retargeted == (timeline.Release{}) {
			s.say(goesOn)
		}
		return
	}
	if d.keep && d.sent {
		s.say("the request is unaccepted and stays in place (--keep-request); it starts by itself when nothing blocks it")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, withdrawTimeout)
	defer cancel()
	switch standing, err := d.request.Withdraw(ctx, s.out); {
	case err != nil:
		s.say("WARNING: the unaccepted request could not be withdrawn, and may start by itself; run `%s`: %v", upgrade.ClearCommand(s.cluster), err)
	case standing == upgrade.Accepted:
		s.say(goesOn)
	case standing == upgrade.Withdrawn:
		s.say("the request is withdrawn: spec.desiredUpdate is back as it was")
		if earlier := upgrade.Armed(ctx, s.cluster); earlier != "" {
			s.say("the earlier request for %s is still armed, and starts by itself when nothing blocks it; `%s` withdraws it", earlier, upgrade.ClearCommand(s.cluster))
		}
	case standing == upgrade.Unconfirmed:
		s.say("WARNING: spec.desiredUpdate is back as it was, but %s; `upgradecheck watch` shows what it does", invariant.MayStillAccept)
	case standing == upgrade.AcceptedAnyway:
		s.say("WARNING: spec.desiredUpdate is back as it was, but the cluster-version operator has accepted the release all the same. " +
			"It usually turns back, but may also complete the upgrade; `upgradecheck watch` shows what it does")
	case d.sent:
		s.say("someone else has changed spec.desiredUpdate, so it is left as it is")
	}
}
