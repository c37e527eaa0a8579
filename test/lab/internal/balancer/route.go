package balancer

import (
	"context"
	"io"
	"net"
	"sync"
	"time"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
)

// Route is one address of the balancer.
type Route struct {
	Address string

	patience time.Duration

	mu    sync.Mutex
	conns map[net.Conn]bool
	// rejects and drops count the cuts in force, and stopped what they have stopped.
	rejects, drops, stopped int
}

// Listen opens a route until ctx ends. When no backend answers, a connection
// is held for as long as patience and then closed.
func (b *Balancer) Listen(ctx context.Context, patience time.Duration) (*Route, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	route := &Route{Address: listener.Addr().String(), patience: patience, conns: map[net.Conn]bool{}}
	context.AfterFunc(ctx, func() {
		_ = listener.Close()
		route.mu.Lock()
		defer route.mu.Unlock()
		route.reject()
	})
	go func() {
		for ctx.Err() == nil {
			if client, err := listener.Accept(); err == nil {
				go b.forward(ctx, route, client)
			}
		}
	}()
	return route, nil
}

func (b *Balancer) forward(ctx context.Context, route *Route, client net.Conn) {
	defer client.Close()
	if !route.admit(client) {
		return
	}
	defer route.forget(client)
	deadline := time.Now().Add(route.patience)
	server := b.dial(ctx)
	for ; server == nil; server = b.dial(ctx) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return
		}
		kube.Sleep(ctx, checkInterval/4)
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(gate{ctx, route, server}, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(gate{ctx, route, client}, server)
}

// gate holds data back while a route drops it, as TCP does until a retransmission gets through.
type gate struct {
	ctx   context.Context
	route *Route
	to    io.Writer
}

func (g gate) Write(p []byte) (int, error) {
	for first := true; g.route.dropping(first) && g.ctx.Err() == nil; first = false {
		kube.Sleep(g.ctx, 10*time.Millisecond)
	}
	return g.to.Write(p)
}

func (r *Route) dropping(count bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if count && r.drops > 0 {
		r.stopped++
	}
	return r.drops > 0
}

// Cut closes the route's connections and every new one, or with drop lets no data through. A
// patient route always drops. restore is called once, and says how many connections or writes were stopped.
func (r *Route) Cut(drop bool) (restore func() int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.stopped
	cuts := &r.rejects
	if drop || r.patience > 0 {
		cuts = &r.drops
		r.drops++
	} else {
		r.reject()
	}
	return func() int {
		r.mu.Lock()
		defer r.mu.Unlock()
		*cuts--
		return r.stopped - before
	}
}

func (r *Route) reject() {
	r.rejects++
	for conn := range r.conns {
		r.stopped++
		_ = conn.Close()
	}
}

func (r *Route) admit(conn net.Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.rejects > 0 {
		r.stopped++
		return false
	}
	r.conns[conn] = true
	return true
}

func (r *Route) forget(conn net.Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.conns, conn)
}
