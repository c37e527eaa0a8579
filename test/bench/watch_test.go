//go:build linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// speed shortens the four hours to ten minutes. The events are as many, so their processor time is spread over less.
const speed = 24

// BenchmarkWatch watches the made-up upgrade, with objects of a real cluster's size.
func BenchmarkWatch(b *testing.B) {
	binary := build(b)
	p := &playback{shapes: readShapes(b), server: startAPIServer(b), nodes: map[string]kinds.Object{}}
	config := filepath.Join(b.TempDir(), "config.yaml")
	must(0, os.WriteFile(config, fmt.Appendf(nil, "budgets: {drain: {warn: %s, fail: %s}}", 5*time.Minute/speed, 10*time.Minute/speed), 0o600))

	// It starts before the objects are made, since Linux counts this process's memory at that moment towards the child's peak.
	watcher := start(b, binary, "watch", "--kubeconfig", p.server.kubeconfig, "--config", config)
	upgrade := &synthetic{churn: 1, daemonSets: 12}
	upgrade.play(func(entry recording.Entry) {
		if p.began.IsZero() && entry.Time.After(epoch) {
			close(p.server.filled)
			watcher.says("waiting for an upgrade")
			p.began = time.Now()
		}
		p.take(entry)
	})
	watcher.says("cause=BudgetImpossible")
	must(0, watcher.Process.Signal(os.Interrupt))

	if r := watcher.report(); r.Hops[0].Pools[0].Updated != nodeCount-1 || r.Causes[0].Code.Name != "BudgetImpossible" {
		b.Fatal(watcher.log())
	}
	b.ReportMetric(float64(must(os.Stat(filepath.Join(watcher.dir, "recording.jsonl"))).Size())/1e6, "file-MB")
	atMost(b, watcher.peakMB(), 250, "peak-MB")
	processorTime := watcher.ProcessState.UserTime() + watcher.ProcessState.SystemTime()
	atMost(b, float64(processorTime)/float64(time.Since(p.began)), 0.25, "cores")
}

// playback turns a recording back into what an API server sent.
type playback struct {
	shapes *shapes
	server *apiServer
	// began is zero until the client has listed everything.
	began time.Time
	// nodes has the latest version of each.
	nodes      map[string]kinds.Object
	heartbeats int
}

func (p *playback) take(entry recording.Entry) {
	time.Sleep(time.Until(p.onClock(entry.Time)))
	switch object := entry.Object.(type) {
	case nil:
		// Two entries a second have no object, which is about how often one of 500 kubelets writes its status.
		if !p.began.IsZero() {
			p.heartbeats++
			p.send(watch.Modified, p.nodes[fmt.Sprint("node-", p.heartbeats%nodeCount)].DeepCopyObject().(kinds.Object))
		}
		return
	case *corev1.Node:
		p.nodes[object.Name] = object
	case *coordinationv1.Lease:
		object.Spec.RenewTime = new(metav1.NowMicro())
	case *corev1.Pod:
		object.CreationTimestamp.Time = p.onClock(object.CreationTimestamp.Time)
		if object.DeletionTimestamp != nil {
			object.DeletionTimestamp = new(metav1.Now())
		}
		if entry.Type == recording.TypeAdded && !p.began.IsZero() {
			p.sendRoutineEvents(object)
		}
	}
	p.shapes.fill(entry.Object)
	p.send(watch.EventType(entry.Type), entry.Object)
}

// onClock is when a moment of the recording is played.
func (p *playback) onClock(at time.Time) time.Time {
	if at.Equal(epoch) {
		return epoch
	}
	return p.began.Add(at.Sub(epoch) / speed)
}

func (p *playback) sendRoutineEvents(pod *corev1.Pod) {
	for _, reason := range []string{"Scheduled", "AddedInterface", "Pulled", "Created", "Started", "Killing"} {
		event := &corev1.Event{Type: corev1.EventTypeNormal, Reason: reason, Message: reason + " container of pod " + pod.Name, Count: 1}
		event.SetGroupVersionKind(kinds.Event.GroupVersionKind)
		event.Namespace = pod.Namespace
		event.Name = pod.Name + "." + reason
		event.InvolvedObject = corev1.ObjectReference{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}
		p.shapes.fill(event)
		p.send(watch.Added, event)
	}
}

func (p *playback) send(change watch.EventType, object kinds.Object) {
	kind := kinds.Named(object.GetObjectKind().GroupVersionKind().Kind)
	if p.began.IsZero() {
		p.server.listed[kind] = append(p.server.listed[kind], object)
		return
	}
	p.server.changes[kind] <- watch.Event{Type: change, Object: object}
}
