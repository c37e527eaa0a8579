package disruption

import (
	"context"
	"errors"
	"fmt"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
)

// rollback requests the release that the run began on.
type rollback struct {
	*injection
	request *upgrade.Request
}

func init() { methods[fault.Rollback] = newRollback }

func newRollback(s *injection) method { return &rollback{injection: s} }

func (r *rollback) permissions() []cluster.Permission { return upgrade.Permissions() }

func (r *rollback) check(context.Context) error {
	if r.in.Request == nil {
		return errors.New("only an upgrade of one hop, requested through ClusterVersion, can be rolled back")
	}
	if !r.in.Request.CanBeReversed() {
		return errors.New("the cluster-version operator never takes an unforced rollback to another minor version; upgrade within one, or pass --force")
	}
	r.request = r.in.Request.Reverse()
	if r.request.Update.Image == "" {
		return errors.New("ClusterVersion does not name the image that the cluster runs now")
	}
	return nil
}

func (r *rollback) inject(ctx context.Context) (string, error) {
	r.hit(0, 0)
	if err := r.until(ctx, func(ctx context.Context) error { return r.request.Send(ctx, r.in.out) }); err != nil {
		return "", err
	}
	// The run itself ends if the request is not accepted in time.
	budgets := r.in.Config.Budgets
	if err := poll.Until(ctx, budgets.Acknowledgement.Fail.Duration+budgets.Recovery.Duration, r.request.Accepted); err != nil {
		return "", err
	}
	return fmt.Sprintf("ClusterVersion accepted the way back to %s", r.request.Update.Version), nil
}

// undo withdraws a request that was refused, since it would otherwise start by itself.
func (r *rollback) undo(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, undoTimeout)
	defer cancel()
	standing, err := r.request.Withdraw(ctx, r.in.out)
	if err != nil {
		return fmt.Errorf("the rollback may still be requested in spec.desiredUpdate: %w", err)
	}
	if standing == upgrade.Unconfirmed || standing == upgrade.AcceptedAnyway {
		return errors.New("the rollback was taken out of spec.desiredUpdate, but the cluster-version operator may still begin it; `upgradecheck watch` shows what it does")
	}
	return nil
}
