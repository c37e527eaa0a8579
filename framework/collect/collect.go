// Package collect feeds a recording from a live cluster. It never judges.
package collect

import (
	"context"
	"slices"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

const listTimeout = 2 * time.Minute

// Options say what to collect beyond objects and kube-api.
type Options struct {
	Config config.Config
	// PrometheusURL, if set, replaces the thanos-querier route.
	PrometheusURL config.URL
	// PrometheusTokenFile, if set, holds the bearer token for either.
	PrometheusTokenFile string
}

// Collector is what was found to collect on one cluster.
type Collector struct {
	cluster   *cluster.Cluster
	settings  config.Config
	endpoints []endpoint
	alerts    *alertReader
	// watchers are set by Start.
	watchers []*watcher
	// known has, by kind, the objects that a resumed recording ends with.
	known map[string]map[types.UID]memory
}

// Permissions are what a Collector needs.
func Permissions(c *cluster.Cluster) []cluster.Permission {
	return slices.Concat(c.ToRead("list", "watch"), routePermissions(c), []cluster.Permission{{Verb: "get", Resource: "namespaces", Namespace: "default", Name: "default"}})
}

// Discover finds the endpoints to probe and the source of alerts. It only reads.
func Discover(ctx context.Context, c *cluster.Cluster, o Options) (*Collector, error) {
	outside := outsideConfig(ctx, c)
	endpoints, err := findEndpoints(ctx, c, o.Config.Probe, outside)
	if err != nil {
		return nil, err
	}
	return &Collector{cluster: c, settings: o.Config, endpoints: endpoints, alerts: findAlerts(ctx, c, o, outside), known: map[string]map[types.UID]memory{}}, ctx.Err()
}

// Describe fills in what a recording's header says of the collector.
func (c *Collector) Describe(header *recording.Header) {
	header.Alerts = &c.alerts.AlertSource
	for _, e := range c.endpoints {
		header.Probes = append(header.Probes, e.backends()...)
		if e.Name != recording.KubeAPI {
			header.Endpoints = append(header.Endpoints, e.Endpoint)
		}
	}
}

// Recall takes each entry of a recording that is to be resumed, so that only what has changed since is recorded.
func (c *Collector) Recall(entry recording.Entry) {
	if entry.Alerts != nil {
		for _, firing := range entry.Alerts.Firing {
			c.alerts.since = timeline.Latest(c.alerts.since, firing.To)
		}
	}
	lease, isLease := entry.Object.(*coordinationv1.Lease)
	if entry.Object == nil {
		return
	}
	// These have watchers of their own, which list them afresh.
	if isLease && (timeline.InConfigMap(lease) || lease.Namespace == corev1.NamespaceNodeLease) {
		return
	}
	kind := entry.Object.GetObjectKind().GroupVersionKind().Kind
	if c.known[kind] == nil {
		c.known[kind] = map[types.UID]memory{}
	}
	c.known[kind][entry.Object.GetUID()] = remember(entry.Object)
	if entry.Type == recording.TypeDeleted {
		delete(c.known[kind], entry.Object.GetUID())
	}
}

// Snapshot records every object once.
func Snapshot(ctx context.Context, c *cluster.Cluster, out *recording.Writer) error {
	_, err := (&Collector{cluster: c, settings: config.Default()}).listAll(ctx, out)
	return err
}

// Start returns once every kind is listed and every probe has a first result.
// Recording goes on until stop is called, whatever becomes of ctx.
func (c *Collector) Start(ctx context.Context, out *recording.Writer) (stop func(), err error) {
	watchers, err := c.listAll(ctx, out)
	if err != nil {
		return nil, err
	}
	c.watchers = watchers
	var probers []*prober
	for _, e := range c.endpoints {
		own, err := newProbers(e, c.settings.Probe, out)
		if err != nil {
			return nil, err
		}
		probers = append(probers, own...)
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { out.NoticePauses(life) })
	for _, w := range watchers {
		running.Go(func() {
			if bug := panics.Catch(func() { w.follow(life) }); bug != "" {
				w.broke(bug)
			}
		})
	}
	var firsts []chan struct{}
	for _, p := range probers {
		firsts = append(firsts, p.sampled)
		running.Go(func() { p.run(life) })
	}
	if c.alerts.Absent == "" {
		asked := make(chan struct{})
		firsts = append(firsts, asked)
		running.Go(func() { c.alerts.run(life, out, sync.OnceFunc(func() { close(asked) })) })
	}
	stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
	})
	for _, first := range firsts {
		select {
		case <-first:
		case <-ctx.Done():
			stop()
			return nil, ctx.Err()
		}
	}
	return stop, nil
}
