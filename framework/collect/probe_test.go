package collect

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/rest"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// probeFor runs a prober on a fake clock, and sums its runs up as "result from-to" in milliseconds.
func probeFor(t *testing.T, length time.Duration, maxInFlight int, answer func(ctx context.Context, sent time.Duration) sample) (summary string, mostInFlight int32) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		out, began := recording.NewWriter(io.Discard), time.Now()
		var inFlight, most atomic.Int32
		p := &prober{Probe: config.Default().Probe, out: out, sampled: make(chan struct{}), take: func(ctx context.Context) sample {
			most.Store(max(most.Load(), inFlight.Add(1)))
			defer inFlight.Add(-1)
			return answer(ctx, time.Since(began))
		}}
		p.MaxInFlight = maxInFlight
		ctx, cancel := context.WithTimeout(t.Context(), length-time.Millisecond)
		defer cancel()
		p.run(ctx)

		entries, _, _ := out.Unread()
		var runs []recording.Probe
		for _, entry := range entries {
			if last := len(runs) - 1; last >= 0 && runs[last].Result == entry.Probe.Result && runs[last].To.Equal(entry.Probe.From) {
				runs[last].To = entry.Probe.To
			} else {
				runs = append(runs, *entry.Probe)
			}
		}
		for _, run := range runs {
			summary += fmt.Sprintf("%s %d-%d ", run.Result, run.From.Sub(began).Milliseconds(), run.To.Sub(began).Milliseconds())
		}
		mostInFlight = most.Load()
	})
	return strings.TrimSpace(summary), mostInFlight
}

// between answers with a result after a delay for samples sent in a span, and at once with "up" for the rest.
func between(from, to time.Duration, result recording.ProbeResult, delay time.Duration) func(context.Context, time.Duration) sample {
	return func(ctx context.Context, sent time.Duration) sample {
		if sent < from || sent >= to {
			return sample{result: recording.ProbeUp}
		}
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		}
		return sample{result: result}
	}
}

func TestProber(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		limit  int
		answer func(context.Context, time.Duration) sample
		want   string
	}{
		"a short outage":                      {64, between(1000*ms, 1300*ms, recording.ProbeDown, 0), "up 0-1000 down 1000-1300 up 1300-10000"},
		"timeouts are dated when sent":        {64, between(1000*ms, 3000*ms, recording.ProbeDown, 4950*ms), "up 0-1000 down 1000-3000 up 3000-10000"},
		"an outage goes on behind the cap":    {3, between(1000*ms, 3000*ms, recording.ProbeDown, 4950*ms), "up 0-1000 down 1000-6000 up 6000-10000"},
		"slow answers behind the cap: unseen": {3, between(1000*ms, 3000*ms, recording.ProbeUp, 4950*ms), "up 0-1300 up 6000-10000"},
		"a panic is no result": {64, func(_ context.Context, sent time.Duration) sample {
			if sent == time.Second {
				panic("a bug")
			}
			return sample{result: recording.ProbeUp}
		}, "up 0-1000 unknown 1000-1100 up 1100-10000"},
		"no result by the end is not health": {64, between(8000*ms, time.Hour, recording.ProbeUp, time.Hour), "up 0-8000"},
	} {
		if got, most := probeFor(t, 10*time.Second, c.limit, c.answer); got != c.want || int(most) > c.limit {
			t.Errorf("%s: got %q with %d in flight, want %q", name, got, most, c.want)
		}
	}
}

func serve(t *testing.T, reuse bool, handler http.HandlerFunc) (*sampler, *httptest.Server, *atomic.Int32) {
	t.Helper()
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2 = true
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	s, err := newSampler(target{locate: fixed(server.URL), api: &rest.Config{BearerToken: "t", TLSClientConfig: rest.TLSClientConfig{Insecure: true}}}, reuse, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	return s, server, &connections
}

func TestNewAndReusedConnectionsAreApart(t *testing.T) {
	for reuse, want := range map[bool]int32{false: 5, true: 1} {
		s, server, connections := serve(t, reuse, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer t" {
				w.WriteHeader(http.StatusUnauthorized)
			}
		})
		for range 5 {
			if got := s.take(t.Context()); got.result != recording.ProbeUp {
				t.Fatalf("got %+v", got)
			}
		}
		if connections.Load() != want {
			t.Errorf("reuse %t: %d connections, want %d", reuse, connections.Load(), want)
		}
		server.Close()
		if got := s.take(t.Context()); got.result != recording.ProbeDown || got.failure == "" {
			t.Errorf("a closed server gives %+v", got)
		}
	}
}

func TestOnlyAShutdownIsRetriedAndOnlyOnce(t *testing.T) {
	const shutdown = "The apiserver is shutting down, please try again later."
	for _, c := range []struct {
		status   int
		body     string
		failures int32
		want     recording.ProbeResult
		requests int32
	}{
		{429, shutdown, 1, recording.ProbeUp, 2},
		{429, shutdown, 9, recording.ProbeDown, 2},
		{429, "Too many requests", 1, recording.ProbeUnknown, 1},
		{503, "", 1, recording.ProbeDown, 1},
		{401, "", 1, recording.ProbeUnknown, 1},
	} {
		var requests atomic.Int32
		s, _, connections := serve(t, true, func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) <= c.failures {
				w.Header().Set("Retry-After", "1")
				http.Error(w, c.body, c.status)
			}
		})
		if got := s.take(t.Context()); got.result != c.want || got.retried != (c.requests == 2) || requests.Load() != c.requests || connections.Load() != c.requests {
			t.Errorf("%+v: got %+v after %d requests on %d connections", c, got, requests.Load(), connections.Load())
		}
	}
}
