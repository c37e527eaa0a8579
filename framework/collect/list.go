package collect

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

// listAll records every object, and returns a watcher for each kind that could be listed and is to be watched.
func (c *Collector) listAll(ctx context.Context, out *recording.Writer) ([]*watcher, error) {
	watchers, err := c.newWatchers(out)
	if err != nil {
		return nil, err
	}
	group, listing := errgroup.WithContext(ctx)
	podsListed := make(chan struct{})
	for i, w := range watchers {
		group.Go(func() error {
			// Events are masked with the pods' secrets, so those have to be known first.
			switch w.kind {
			case kinds.Pod:
				defer close(podsListed)
			case kinds.Event:
				<-podsListed
			}
			err := w.list(listing)
			switch {
			case err == nil:
				out.Append(recording.Entry{Type: recording.TypeListed, Listed: &recording.Listed{Kind: w.kind.Kind}})
			case w.kind.Required:
				return fmt.Errorf("listing %s: %w", w.kind.Resource, err)
			default:
				watchers[i] = nil // with no LISTED line, the kind reads as not collected
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	watchers = slices.DeleteFunc(watchers, func(w *watcher) bool { return w == nil || w.kind.ListedOnce })
	if !c.cluster.Serves(kinds.ClusterVersion) {
		return watchers, nil
	}
	return withConfigMapLock(ctx, watchers), nil
}

func (c *Collector) newWatchers(out *recording.Writer) ([]*watcher, error) {
	pingEvery := max(c.settings.Probe.Timeout.Duration, 5*time.Second)
	transport, err := target{api: c.cluster.REST}.transport(true, pingEvery)
	if err != nil {
		return nil, err
	}
	var watchers []*watcher
	secrets := &podSecrets{}
	for _, kind := range kinds.All() {
		if !c.cluster.Serves(kind) {
			// Discovery may have failed for an optional kind, so only a required one is known to be absent.
			if kind.Required {
				out.Append(recording.Entry{Type: recording.TypeListed, Listed: &recording.Listed{Kind: kind.Kind, Absent: true}})
			}
			continue
		}
		client, err := c.cluster.Client(kind, transport)
		if err != nil {
			return nil, err
		}
		w := &watcher{kind: kind, client: client, out: out, pingEvery: pingEvery, known: c.known[kind.Kind]}
		if kind == kinds.Pod || kind == kinds.Event {
			w.secrets = secrets
		}
		watchers = append(watchers, w)
	}
	return watchers, nil
}

// watcherOf takes a required kind that every cluster serves.
func watcherOf(kind *kinds.Kind, watchers []*watcher) *watcher {
	return watchers[slices.IndexFunc(watchers, func(w *watcher) bool { return w.kind == kind })]
}

// withConfigMapLock adds a watch of the one ConfigMap that an old cluster-version operator has in place of a Lease.
func withConfigMapLock(ctx context.Context, watchers []*watcher) []*watcher {
	leases := watcherOf(kinds.Lease, watchers)
	for uid, known := range leases.known {
		if lease := known.recall(uid); lease.GetNamespace() == acknowledgement.Namespace && lease.GetName() == "version" {
			return watchers
		}
	}
	coreClient := watcherOf(kinds.Pod, watchers).client
	w := &watcher{kind: leases.kind, client: coreClient, out: leases.out, pingEvery: leases.pingEvery, configMapLock: true}
	// Without it only the lease's holders are unknown, and a diagnosis says so.
	if w.list(ctx) != nil {
		return watchers
	}
	return append(watchers, w)
}
