//go:build linux

package bench

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// cutter is a TCP proxy that, while it cuts, closes every connection.
type cutter struct {
	address string
	mu      sync.Mutex
	cutting bool
	conns   map[net.Conn]bool
}

func startCutter(b *testing.B, server string) *cutter {
	b.Helper()
	listener := must(new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0"))
	b.Cleanup(func() { _ = listener.Close() })
	c := &cutter{address: listener.Addr().String(), conns: map[net.Conn]bool{}}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go c.forward(b.Context(), client, server)
		}
	}()
	return c
}

func (c *cutter) forward(ctx context.Context, client net.Conn, address string) {
	defer client.Close()
	c.mu.Lock()
	cutting := c.cutting
	c.conns[client] = true
	c.mu.Unlock()
	if cutting {
		return
	}
	server, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return
	}
	go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
	_, _ = io.Copy(client, server)
}

// set returns when it took effect.
func (c *cutter) set(cutting bool) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	for conn := range c.conns {
		if cutting {
			delete(c.conns, conn)
			_ = conn.Close()
		}
	}
	c.cutting = cutting
	return time.Now()
}

// tally is how one sampler did over all cuts and both kinds of connection.
type tally struct {
	cuts, missed int
	off          time.Duration
}

func (t *tally) add(r report.Report, cuts []timeline.Span) {
	for _, d := range r.Disruption {
		for _, cut := range cuts {
			var seen time.Duration
			for _, w := range d.Windows {
				if _, overlaps := cut.Clip(timeline.Span{From: w.From, To: w.To}); overlaps {
					seen += w.To.Sub(w.From)
				}
			}
			if t.cuts, t.off = t.cuts+1, t.off+(seen-cut.Length()).Abs(); seen == 0 {
				t.missed++
			}
		}
	}
}

// BenchmarkAccuracy makes 240 cuts of 150 ms to 2 s between a real API server and two watches: one at the default rate, and one at once a second.
func BenchmarkAccuracy(b *testing.B) {
	const proxies, cutsEach = 3, 80
	binary := build(b)
	kubeconfig := must(clientcmd.LoadFromFile(filepath.Join(labUp(b, binary, "--plain"), "kubeconfig")))
	server, slowly := must(url.Parse(kubeconfig.Clusters["lab"].Server)).Host, filepath.Join(b.TempDir(), "slowly.yaml")
	must(0, os.WriteFile(slowly, []byte("probe: {interval: 1s}"), 0o600))
	var ours, theirs tally
	var counting sync.Mutex
	var cutting sync.WaitGroup
	for i := range proxies {
		c, path := startCutter(b, server), filepath.Join(b.TempDir(), "kubeconfig")
		kubeconfig.Clusters["lab"].Server = "https://" + c.address
		must(0, clientcmd.WriteToFile(*kubeconfig, path))
		fast, slow := start(b, binary, "watch", "--kubeconfig", path).says("waiting"), start(b, binary, "watch", "--kubeconfig", path, "--config", slowly).says("waiting")
		cutting.Go(func() {
			random := rand.New(rand.NewPCG(uint64(i), 1))
			between := func(low, high time.Duration) time.Duration {
				return low + time.Duration(random.Int64N(int64(high-low)))
			}
			cuts := make([]timeline.Span, cutsEach)
			for n := range cuts {
				// One in eight is the shortest that must be seen.
				length := 150 * time.Millisecond
				if n%8 > 0 {
					length = between(length, 2*time.Second)
				}
				cuts[n].From = c.set(true)
				time.Sleep(length)
				cuts[n].To = c.set(false)
				time.Sleep(between(1500*time.Millisecond, 2500*time.Millisecond))
			}
			must(0, errors.Join(fast.Cancel(), slow.Cancel()))
			counting.Lock()
			defer counting.Unlock()
			ours.add(fast.report(), cuts)
			theirs.add(slow.report(), cuts)
		})
	}
	cutting.Wait()
	b.ReportMetric(ours.off.Seconds()*1000/float64(ours.cuts), "ms-off")
	b.ReportMetric(theirs.off.Seconds()*1000/float64(theirs.cuts), "ms-off-at-1s")
	b.ReportMetric(float64(theirs.missed), "missed-at-1s")
	atMost(b, float64(ours.missed), 0, "missed")
	atMost(b, float64(ours.off)/float64(theirs.off), 1.0/25, "of-the-error")
}
