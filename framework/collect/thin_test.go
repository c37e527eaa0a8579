package collect

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

func TestOnlyRenewalsBesideAGapOrAChangeOfHolderAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		for namespace, want := range map[string]string{"other": "a0 a20 a100 a110 b120 b140", acknowledgement.Namespace: "a0 a10 a20 a100 a110 b120 b130 b140"} {
			w := &watcher{out: recording.NewWriter(io.Discard)}
			for _, renewal := range strings.Fields("a0 a10 a20 a100 a110 b120 b130 b140") {
				since, _ := time.ParseDuration(renewal[1:] + "s")
				w.record(&coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "version", UID: "u"}, Spec: coordinationv1.LeaseSpec{
					HolderIdentity: new(renewal[:1]), LeaseDurationSeconds: new(int32(60)), RenewTime: &metav1.MicroTime{Time: began.Add(since)},
				}}, false)
				w.releaseOverdue(false)
			}
			time.Sleep(time.Minute)
			w.releaseOverdue(false)
			var got []string
			entries, _, _ := w.out.Unread()
			for _, entry := range entries {
				spec := entry.Object.(*coordinationv1.Lease).Spec
				got = append(got, fmt.Sprint(*spec.HolderIdentity, spec.RenewTime.Sub(began).Seconds()))
			}
			if strings.Join(got, " ") != want {
				t.Errorf("in %s: got %v, want %s", namespace, got, want)
			}
		}
	})
}

func TestAnEventThatKeepsRepeatingIsNotRoutine(t *testing.T) {
	event := &corev1.Event{Type: corev1.EventTypeNormal, InvolvedObject: corev1.ObjectReference{Kind: "Pod"}}
	warning, repeated, aboutNode := event.DeepCopy(), event.DeepCopy(), event.DeepCopy()
	warning.Type, repeated.Count, aboutNode.InvolvedObject.Kind = corev1.EventTypeWarning, fewRepeats, "Node"
	if !routine(event) || routine(warning) || routine(repeated) || routine(aboutNode) {
		t.Error("only a Normal event of a pod that has happened a few times is routine")
	}
}
