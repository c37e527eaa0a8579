// Package collect feeds a recording from a live cluster. It never judges.
package collect

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

const listTimeout = 2 * time.Minute

// Permissions are what Start needs.
func Permissions(c *cluster.Cluster) []cluster.Permission {
	return append(c.ToRead("list", "watch"), cluster.Permission{Verb: "get", Resource: "namespaces", Namespace: "default", Name: "default"})
}

// Backends are what Start probes.
func Backends() []recording.Backend {
	return []recording.Backend{{Name: "kube-api", Connection: "new"}, {Name: "kube-api", Connection: "reused"}}
}

// Snapshot records every object once.
func Snapshot(ctx context.Context, c *cluster.Cluster, out *recording.Writer) error {
	_, err := listAll(ctx, c, out)
	return err
}

// Start returns once every kind is listed and every probe has a first result.
// Recording goes on until stop is called, whatever becomes of ctx.
func Start(ctx context.Context, c *cluster.Cluster, probing config.Probe, out *recording.Writer) (stop func(), err error) {
	watchers, err := listAll(ctx, c, out)
	if err != nil {
		return nil, err
	}
	var probers []*prober
	for _, backend := range Backends() {
		p, err := newProber(c.REST, "/api/v1/namespaces/default", backend, probing, out)
		if err != nil {
			return nil, err
		}
		probers = append(probers, p)
	}

	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	for _, w := range watchers {
		running.Go(func() { w.follow(life) })
	}
	for _, p := range probers {
		running.Go(func() { p.run(life) })
	}
	stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
	})
	for _, p := range probers {
		select {
		case <-p.sampled:
		case <-ctx.Done():
			stop()
			return nil, ctx.Err()
		}
	}
	return stop, nil
}

func listAll(ctx context.Context, c *cluster.Cluster, out *recording.Writer) ([]*watcher, error) {
	var watchers []*watcher
	for _, kind := range recording.Kinds() {
		if !c.Serves(kind.Kind) {
			out.Append(recording.Entry{Type: recording.TypeListed, Listed: &recording.Listed{Kind: kind.Kind, Absent: true}})
			continue
		}
		client, err := c.Client(kind)
		if err != nil {
			return nil, err
		}
		watchers = append(watchers, &watcher{kind: kind, client: client, out: out})
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, w := range watchers {
		group.Go(func() error {
			if err := w.list(ctx); err != nil {
				return fmt.Errorf("listing %s: %w", w.kind.Resource, err)
			}
			out.Append(recording.Entry{Type: recording.TypeListed, Listed: &recording.Listed{Kind: w.kind.Kind}})
			return nil
		})
	}
	return watchers, group.Wait()
}
