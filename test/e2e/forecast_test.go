//go:build e2e

package e2e

import (
	"cmp"
	"os"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	apiruntime "k8s.io/apimachinery/pkg/runtime"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// forecast judges the layout alone, as if it were a cluster.
func (r *realLayout) forecast() *report.Report {
	t := &timeline.Timeline{}
	now := time.Now()
	add := func(entry recording.Entry) {
		entry.Time = now
		t.Add(entry)
	}
	record := func(kind *kinds.Kind, list apiruntime.Object) {
		must(0, meta.EachListItem(list, func(item apiruntime.Object) error {
			add(recording.Entry{Type: recording.TypeAdded, Object: kind.Redact(item.(kinds.Object))})
			return nil
		}))
		add(recording.Entry{Type: recording.TypeListed, Listed: &recording.Listed{Kind: kind.Kind}})
	}
	add(recording.Entry{Type: recording.TypeListed, Listed: &recording.Listed{Kind: kinds.ClusterVersion.Kind, Absent: true}})
	record(kinds.Node, &corev1.NodeList{Items: r.realNodes()})
	record(kinds.Pod, &corev1.PodList{Items: r.pods()})
	record(kinds.PodDisruptionBudget, &policyv1.PodDisruptionBudgetList{Items: r.budgets()})
	record(kinds.Deployment, must(r.client.AppsV1().Deployments(r.name).List(r.ctx, toList)))
	record(kinds.StatefulSet, must(r.client.AppsV1().StatefulSets(r.name).List(r.ctx, toList)))
	record(kinds.PersistentVolumeClaim, must(r.client.CoreV1().PersistentVolumeClaims(r.name).List(r.ctx, toList)))
	record(kinds.PersistentVolume, must(r.client.CoreV1().PersistentVolumes().List(r.ctx, toList)))
	// Ginkgo runs one suite at a time, so the checks are called as a live run calls them.
	u := measure.Planned(t, config.Default(), measure.Plan{})
	return report.Build([]*measure.Upgrade{u}, check.RunAll(invariant.Preflight, u))
}

// comparison names the first node that is blocked, in the forecast and on the lab. Either is "" if none is.
type comparison struct {
	seed             uint64
	foreseen, actual string
	// why is the code and the confidence of the forecast's cause for it.
	why string
}

// compare fails the test if the forecast says "confirmed" of a drain that ends.
func (l *standingLab) compare(seed uint64) comparison {
	r := l.build(seed)
	defer r.remove()
	foreseen := r.forecast()
	c := comparison{seed: seed}
	for _, node := range foreseen.Forecast.Nodes {
		ends := r.drain(node.Name)
		if !node.Drains && c.foreseen == "" {
			cause := foreseen.Causes[*node.Cause]
			c.foreseen = node.Name
			c.why = cause.Code.Name + " " + string(cause.Confidence)
		}
		if !ends {
			c.actual = cmp.Or(c.actual, node.Name)
		}
		if ends && node.Cause != nil && foreseen.Causes[*node.Cause].Confidence == diagnose.Confirmed {
			l.t.Errorf("the drain of %s ends, but the forecast says %s", node.Name, foreseen.Causes[*node.Cause])
		}
	}
	return c
}

// These layouts give the same result whatever the scheduler chooses. Layout 9 has room for all its pods.
// The others are blocked by two local volumes on one node, by an impossible PDB, and by a zone with one node.
func theForecastAgreesWithRealDrains(l *standingLab) {
	var comparing sync.WaitGroup
	for seed, blocked := range map[uint64]bool{9: false, 2: true, 3: true, 29: true} {
		comparing.Go(func() {
			if c := l.compare(seed); c.foreseen != c.actual || (c.actual != "") != blocked {
				l.t.Errorf("%+v", c)
			}
		})
	}
	comparing.Wait()
}

// TestForecasts runs under `make forecasts`.
func TestForecasts(t *testing.T) {
	count, err := strconv.Atoi(os.Getenv("UPGRADECHECK_LAYOUTS"))
	if err != nil {
		t.Skip("UPGRADECHECK_LAYOUTS does not say how many random clusters to drain")
	}
	l := labUp(t, "--plain")
	comparisons := make([]comparison, count)
	var group errgroup.Group
	group.SetLimit(4 * runtime.NumCPU())
	for i := range comparisons {
		group.Go(func() error {
			comparisons[i] = l.compare(uint64(i + 1))
			return nil
		})
	}
	must(0, group.Wait())
	var blocked, agreed int
	for _, c := range comparisons {
		if c.actual != "" {
			blocked++
		}
		if c.foreseen == c.actual {
			agreed++
		}
		t.Logf("%+v", c)
	}
	t.Logf("of %d clusters, %d were blocked, and the forecast agreed on %d", count, blocked, agreed)
	if 3*blocked < count || 100*agreed < 98*count {
		t.Error("want a third or more blocked, and agreement on 98 in 100")
	}
}
