package collect

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// probeCut probes for 10 s on a fake clock. Samples that are sent in the cut get the answer. It returns the outage, and the requests outside the cut.
func probeCut(t *testing.T, from, to time.Duration, hangsUp bool, answer func() sample) (down time.Duration, outside, inside int32) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		out := recording.NewWriter(io.Discard)
		began := time.Now()
		var healthy, cut atomic.Int32
		p := newProber(recording.Backend{}, config.Default().Probe, func(context.Context) sample {
			if sent := time.Since(began); sent < from || sent >= to {
				healthy.Add(1)
				return sample{result: recording.ProbeUp}
			}
			cut.Add(1)
			return answer()
		}, out)
		if hangsUp {
			time.AfterFunc(from, p.noteHangUp)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second-time.Millisecond)
		defer cancel()
		p.run(ctx)
		entries, _, _ := out.Unread()
		for _, entry := range entries {
			if entry.Probe.Result == recording.ProbeDown {
				down += entry.Probe.To.Sub(entry.Probe.From)
			}
		}
		outside = healthy.Load()
		inside = cut.Load()
	})
	return down, outside, inside
}

const millisecond = time.Millisecond

func refuse() sample { return sample{result: recording.ProbeDown, refused: true} }

func TestBothEndsOfACutAreFoundWithNoMoreRequestsToAHealthyServer(t *testing.T) {
	down, outside, _ := probeCut(t, 1030*millisecond, 1242*millisecond, true, refuse)
	// Two of the hundred ticks lie in the cut.
	if (down-212*millisecond).Abs() > 5*millisecond || outside > 98 {
		t.Errorf("a cut of 212ms is measured as %s, with %d requests outside it", down, outside)
	}
}

func TestAHangUpOfAHealthyServerCostsNoRequest(t *testing.T) {
	if down, outside, _ := probeCut(t, 1030*millisecond, 1030*millisecond, true, refuse); down != 0 || outside != 100 {
		t.Errorf("down for %s, with %d requests", down, outside)
	}
}

func TestAServerThatIsSlowOrAnswersWithErrorsGetsNoExtraRequests(t *testing.T) {
	slowly := func() sample {
		time.Sleep(time.Second)
		return refuse()
	}
	for _, answer := range []func() sample{slowly, func() sample { return sample{result: recording.ProbeDown} }} {
		if _, _, inside := probeCut(t, time.Second, 3*time.Second, false, answer); inside != 20 {
			t.Errorf("%d requests in 2 s", inside)
		}
	}
}

func TestAnOutageOfSomeServersKeepsItsShareOfTheTime(t *testing.T) {
	var requests atomic.Int32
	down, _, _ := probeCut(t, time.Second, 7*time.Second, false, func() sample {
		if requests.Add(1)%3 == 0 {
			return sample{result: recording.ProbeUp}
		}
		return refuse()
	})
	if down != 4*time.Second {
		t.Errorf("two of three servers are down for 6 s, which is measured as %s", down)
	}
}

func TestTheEndOfAHeldConnectionIsNoticedWithNoRequest(t *testing.T) {
	s, server, _ := serve(t, true, func(http.ResponseWriter, *http.Request) {})
	hungUp := make(chan struct{}, 1)
	s.onHangUp = func() { hungUp <- struct{}{} }
	if got := s.take(t.Context()); got.result != recording.ProbeUp {
		t.Fatalf("got %+v", got)
	}
	server.Close()
	<-hungUp
	if got := s.take(t.Context()); !got.refused {
		t.Errorf("a closed server gives %+v", got)
	}
}
