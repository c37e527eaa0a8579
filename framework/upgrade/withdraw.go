package upgrade

import (
	"context"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

// Standing is what became of a request.
type Standing int

// The standings after Withdraw.
const (
	// Withdrawn requests will not start: the cluster-version operator (CVO) has read the withdrawal.
	Withdrawn Standing = iota
	// Unconfirmed requests were taken back too. The CVO reads that only after a retrieval that is under way, and accepts the release first.
	Unconfirmed
	// AcceptedAnyway requests were taken back too late.
	AcceptedAnyway
	// Accepted upgrades are never cancelled.
	Accepted
	// Replaced requests were changed by someone else, whose choice stands.
	Replaced
)

const (
	pollInterval = 200 * time.Millisecond
	// confirmTimeout is ample for an idle CVO, which drops a refusal within a second.
	confirmTimeout = 30 * time.Second
)

// Withdraw puts the earlier spec.desiredUpdate back if the request still stands unaccepted.
// It tries until ctx ends, since a request that stays armed starts when its block lifts.
//
// It does not name the current release in the request's place. A CVO that has already been replaced would take
// that for a rollback: it would begin one within a minor version, and refuse one for good across minor versions.
func (r *Request) Withdraw(ctx context.Context, out *recording.Writer) (Standing, error) {
	if !r.sent {
		return Replaced, nil
	}
	entry := recording.Request{Sent: out.Now(), Withdrawn: true}
	var read *configv1.ClusterVersion
	var err error
	_ = wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		read, err = r.client.Get(ctx, "version", metav1.GetOptions{})
		if err == nil && r.armedIn(read) {
			entry.Generation, err = r.patch(ctx, read, r.earlier)
		}
		return err == nil, nil
	})
	switch {
	case err != nil:
		return Unconfirmed, err
	case r.release().Is(desired(read)):
		return Accepted, nil
	case !r.armedIn(read):
		return Replaced, nil
	}
	out.Append(recording.Entry{Type: recording.TypeRequest, Request: &entry})
	if !acknowledgement.Refuses(read, r.release()) {
		// With no refusal to drop, nothing shows for minutes whether the CVO has read the withdrawal.
		return Unconfirmed, nil
	}
	return r.confirmWithdrawal(ctx), nil
}

func (r *Request) release() timeline.Release { return releaseOf(&r.Update) }

func (r *Request) armedIn(cv *configv1.ClusterVersion) bool {
	return releaseOf(cv.Spec.DesiredUpdate) == r.release() && !r.release().Is(desired(cv))
}

// confirmWithdrawal waits for the refusal to go. A refusal alone proves nothing: it stays while the CVO tries again, and that try may succeed.
func (r *Request) confirmWithdrawal(ctx context.Context) Standing {
	if releaseOf(r.earlier) == r.release() {
		return Withdrawn // the earlier request was for the same release, so the refusal is now that one's
	}
	standing := Unconfirmed
	_ = wait.PollUntilContextTimeout(ctx, pollInterval, confirmTimeout, true, func(ctx context.Context) (bool, error) {
		cv, err := r.client.Get(ctx, "version", metav1.GetOptions{})
		switch {
		case err != nil:
		case r.release().Is(desired(cv)) || acknowledgement.Loaded(cv, r.release()):
			standing = AcceptedAnyway
		case !acknowledgement.Refuses(cv, r.release()):
			standing = Withdrawn
		}
		return standing != Unconfirmed, nil
	})
	return standing
}
