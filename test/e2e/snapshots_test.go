//go:build e2e

package e2e

import (
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/test/internal/expect"
	"github.com/upgradecheck/upgradecheck/test/internal/gather"
	"github.com/upgradecheck/upgradecheck/test/scenarios"
)

// gather reads the lab as oc would, with nothing of the suite in between.
func (l *standingLab) gather() gather.Cluster {
	c, client := gather.Cluster{From: time.Now()}, must(dynamic.NewForConfig(l.REST))
	for _, kind := range kinds.All() {
		if !l.Serves(kind) {
			continue
		}
		c.Objects = append(c.Objects, must(client.Resource(kind.GroupVersion().WithResource(kind.Resource)).List(l.t.Context(), metav1.ListOptions{})).Items...)
	}
	for _, pod := range must(l.Kubernetes.CoreV1().Pods("").List(l.t.Context(), metav1.ListOptions{})).Items {
		if text, err := l.Kubernetes.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(l.t.Context()); err == nil {
			c.Logs = append(c.Logs, recording.Log{Namespace: pod.Namespace, Pod: pod.Name, Container: pod.Spec.Containers[0].Name, Text: string(text)})
		}
	}
	c.To = time.Now()
	return c
}

// verifySnapshots explains a stuck lab three times: live, from a dump of all of it, and from what must-gather would take.
func (l *standingLab) verifySnapshots(c scenarios.Case, culprit string) {
	cluster := l.gather()
	dump := func(everything bool) string {
		dir := l.t.TempDir()
		cluster.Everything = everything
		must(0, must(cluster.MustGather()).Write(dir))
		return dir
	}
	verify := func(mustGather bool, paths ...string) {
		printed := []byte(l.start("explain", append(paths, "-o", "json")...).exits(c.Exit).stdout.String())
		expect.NoSecret(l.t, "the report", printed)
		r := &report.Report{}
		must(0, json.Unmarshal(printed, r))
		c.VerifySnapshot(l.t, r, culprit, mustGather)
	}
	verify(false)
	verify(false, dump(true))
	verify(true, dump(false))
}
