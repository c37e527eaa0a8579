//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/test/internal/gather"
)

// gather reads the lab as oc would, with nothing of the suite in between.
func (l *standingLab) gather() gather.Cluster {
	c, client := gather.Cluster{From: time.Now()}, must(dynamic.NewForConfig(l.REST))
	for _, kind := range recording.Kinds() {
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
func (want outcome) verifySnapshots(t *testing.T, l *standingLab, culprit string) {
	t.Helper()
	c, platform, everything := l.gather(), t.TempDir(), t.TempDir()
	for dir, all := range map[string]bool{platform: false, everything: true} {
		c.Everything = all
		if err := must(c.MustGather()).Write(dir); err != nil {
			t.Fatal(err)
		}
	}
	for name, paths := range map[string][]string{"live": nil, "everything": {everything}, "must-gather": {platform}} {
		p := l.start("explain", append(paths, "-o", "json")...).exits(want.exit)
		var r report.Report
		if err := json.Unmarshal([]byte(p.stdout.String()), &r); err != nil || len(r.Causes) != 1 || !r.Snapshot {
			t.Fatalf("%s: want a snapshot with one cause, got %v (%v)", name, r.Causes, err)
		}
		code, cause := want.cause, r.Causes[0]
		if name == "must-gather" {
			code = cmp.Or(want.gathered, code)
		}
		if cause.Code != code || !strings.Contains(cause.String(), culprit) || (code != want.cause && !strings.Contains(cause.Missing, "not in the dump")) {
			t.Errorf("%s: want %s on %s, got %v", name, code, culprit, cause)
		}
		if (want.state != "" && r.State != want.state) || strings.Contains(p.stdout.String(), "lab-planted-credential") {
			t.Errorf("%s: state %s, want %s and no credential", name, r.State, want.state)
		}
	}
}
