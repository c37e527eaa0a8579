// Package balancer is the lab's TCP load balancer for the API servers.
package balancer

import (
	"context"
	"io"
	"net"
	"slices"
	"sync"
	"time"
)

const checkInterval = 200 * time.Millisecond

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
			pause(ctx, checkInterval)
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
	backends, first := slices.Clone(b.healthy), b.next
	b.mu.Unlock()
	for i := range backends {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", backends[(first+i)%len(backends)]); err == nil {
			return conn
		}
	}
	return nil
}

// Route is one address of the balancer.
type Route struct {
	Address string

	mu    sync.Mutex
	cut   bool
	conns map[net.Conn]bool
}

// Listen opens a route until ctx ends. When no backend answers, a connection
// is held for as long as patience and then closed.
func (b *Balancer) Listen(ctx context.Context, patience time.Duration) (*Route, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	route := &Route{Address: listener.Addr().String(), conns: map[net.Conn]bool{}}
	context.AfterFunc(ctx, func() {
		_ = listener.Close()
		route.Cut()
	})
	go func() {
		for ctx.Err() == nil {
			if client, err := listener.Accept(); err == nil {
				go b.forward(ctx, route, client, time.Now().Add(patience))
			}
		}
	}()
	return route, nil
}

func (b *Balancer) forward(ctx context.Context, route *Route, client net.Conn, deadline time.Time) {
	defer client.Close()
	if !route.admit(client) {
		return
	}
	defer route.forget(client)
	server := b.dial(ctx)
	for ; server == nil; server = b.dial(ctx) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return
		}
		pause(ctx, checkInterval/4)
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

// Cut closes the route's connections, and every new one until Restore.
func (r *Route) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut = true
	for conn := range r.conns {
		_ = conn.Close()
	}
}

// Restore ends a cut.
func (r *Route) Restore() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut = false
}

func (r *Route) admit(conn net.Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.cut {
		r.conns[conn] = true
	}
	return !r.cut
}

func (r *Route) forget(conn net.Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.conns, conn)
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
