package pollers

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// skew is how far the node's clock is ahead.
const skew = time.Hour

// lineOf is what a poller prints at the end of a second.
func lineOf(t *testing.T, began time.Time, second int, result recording.ProbeResult) string {
	t.Helper()
	from := began.Add(skew + time.Duration(second)*time.Second)
	run := &recording.Probe{Backend: recording.Backend{Name: recording.InClusterDNS}, From: from, To: from.Add(time.Second), Result: result, Samples: 4}
	line, err := json.Marshal(recording.Entry{Time: run.To, Type: recording.TypeProbe, Probe: run})
	if err != nil {
		t.Fatal(err)
	}
	return string(line)
}

func TestSamplesFromAnOutageOfTheAPIComeOnceAndOnTheRunnersClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := recording.NewWriter(io.Discard)
		began := out.Now()
		r := newReader("w1", out)
		var log []string
		for second := range 100 {
			time.Sleep(time.Second)
			result := recording.ProbeUp
			if second >= 20 && second < 25 {
				result = recording.ProbeDown
			}
			log = append(log, lineOf(t, began, second, result))
			switch {
			case second >= 10 && second < 40: // the log cannot be read
			case second == 40:
				r.reconnected()
				for _, line := range log[8:] {
					r.take(line)
				}
			default:
				r.take(log[second])
			}
		}
		r.flush()

		entries, _, _ := out.Unread()
		var recorded timeline.Timeline
		for _, entry := range entries {
			recorded.Add(entry)
		}
		var got []string
		for _, run := range recorded.NodeProbes[recording.InClusterDNS]["w1"] {
			got = append(got, fmt.Sprint(run.Result, " ", run.From.Sub(began), " ", run.To.Sub(began), " ", run.Samples))
		}
		if want := []string{"up 0s 20s 80", "down 20s 25s 20", "up 25s 1m40s 300"}; !slices.Equal(got, want) || len(entries) > 12 {
			t.Errorf("got %q in %d lines, want %q in a few", got, len(entries), want)
		}
	})
}

func TestAProgramThatIsNoPollerIsQuoted(t *testing.T) {
	r := newReader("w1", recording.NewWriter(io.Discard))
	r.take(`unknown command "poller"`)
	if got, want := r.whyUnreached(recording.InClusterDNS), `it says: unknown command "poller"`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryPollerHasAFewPeersAndIsThePeerOfAsMany(t *testing.T) {
	for _, size := range []int{1, 2, 3, 4, 5, 500} {
		var pods []*corev1.Pod
		for i := range size {
			pods = append(pods, &corev1.Pod{Status: corev1.PodStatus{PodIP: strconv.Itoa(i)}})
		}
		want := min(size-1, recording.PeersOfAPoller)
		asked := map[string]int{}
		for i := range pods {
			peers := slices.Compact(slices.Sorted(slices.Values(peersOf(pods, i))))
			if len(peers) != want || slices.Contains(peers, strconv.Itoa(i)+":"+port) {
				t.Fatalf("pod %d of %d has the peers %v", i, size, peers)
			}
			for _, peer := range peers {
				asked[peer]++
			}
		}
		for peer, count := range asked {
			if count != want {
				t.Fatalf("of %d pods, %d ask %s", size, count, peer)
			}
		}
	}
}
