// Package balancer is the lab's TCP load balancer for the API servers.
package balancer

import (
	"context"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
)

const (
	checkInterval = 200 * time.Millisecond
	// A backend that is in use is checked less often, since a connection that it refuses goes to the next.
	recheckInterval = time.Second
)

// Balancer spreads connections over the backends that pass their health check.
type Balancer struct {
	mu      sync.Mutex
	healthy []string
	next    int
}

// Add checks a backend's health until ctx ends, and uses it while it is healthy.
func (b *Balancer) Add(ctx context.Context, address string, healthy func(context.Context) bool) {
	go func() {
		defer b.mark(address, false)
		for ctx.Err() == nil {
			b.mark(address, healthy(ctx))
			if b.Uses(address) {
				kube.Sleep(ctx, recheckInterval)
			} else {
				kube.Sleep(ctx, checkInterval)
			}
		}
	}()
}

// Uses says whether new connections may go to a backend.
func (b *Balancer) Uses(address string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Contains(b.healthy, address)
}

func (b *Balancer) mark(address string, healthy bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.healthy = slices.DeleteFunc(b.healthy, func(other string) bool { return other == address })
	if healthy {
		b.healthy = append(b.healthy, address)
		slices.Sort(b.healthy)
	}
}

// dial tries each healthy backend once, and returns nil if none answers.
func (b *Balancer) dial(ctx context.Context) net.Conn {
	b.mu.Lock()
	b.next++
	backends := slices.Clone(b.healthy)
	first := b.next
	b.mu.Unlock()
	for i := range backends {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", backends[(first+i)%len(backends)]); err == nil {
			return conn
		}
	}
	return nil
}
