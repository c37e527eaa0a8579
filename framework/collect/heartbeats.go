package collect

import (
	"context"
	"sync"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// heartbeatListTimeout is short, since the API may be away and the caller has an upgrade to follow.
const heartbeatListTimeout = 5 * time.Second

// StartHeartbeats adds every renewal of the nodes' Leases to the recording. They are too many to record
// through a whole upgrade. It returns once they are listed, or a gap says that they could not be.
func (c *Collector) StartHeartbeats(ctx context.Context) (stop func()) {
	leases := watcherOf(kinds.Lease, c.watchers)
	w := &watcher{kind: leases.kind, client: leases.client, out: leases.out, pingEvery: leases.pingEvery, nodeLeases: true}

	listing, cancelListing := context.WithTimeout(ctx, heartbeatListTimeout)
	defer cancelListing()
	began := w.out.Now()
	if err := w.list(listing); err != nil {
		w.gap = &recording.Gap{Kind: w.kind.Kind, From: began, Error: redact.Text(err.Error())}
		w.announceGap()
	}

	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() {
		if bug := panics.Catch(func() { w.follow(life) }); bug != "" {
			w.broke(bug)
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
