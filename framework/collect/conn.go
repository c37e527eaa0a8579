package collect

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http/httptrace"
	"sync/atomic"
	"syscall"
	"time"
)

// conn knows when its peer was last heard from. Pings keep that recent while all is well, so
// when a connection turns out to have died silently, the gap can begin when the silence did.
type conn struct {
	net.Conn
	heard atomic.Pointer[time.Time]
	// unanswered is set when something has been sent since then.
	unanswered atomic.Bool
	// longestQuiet is more than can pass between the answers to two pings.
	longestQuiet time.Duration
	// onClose, if set, is called once.
	onClose atomic.Pointer[func()]
}

func dial(timeout time.Duration) func(ctx context.Context, network, address string) (net.Conn, error) {
	// Keep-alives do for HTTP/1 what pings do for HTTP/2.
	dialer := &net.Dialer{Timeout: timeout, KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: timeout, Interval: time.Second, Count: 5}}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		plain, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return newConn(plain, timeout), nil
	}
}

func newConn(plain net.Conn, pingEvery time.Duration) *conn {
	c := &conn{Conn: plain, longestQuiet: pingEvery * 3 / 2}
	c.heard.Store(new(time.Now()))
	return c
}

func (c *conn) Write(p []byte) (int, error) {
	c.unanswered.Store(true)
	return c.Conn.Write(p)
}

func (c *conn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	hungUp := errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)
	// A peer that hangs up after it has missed a ping was not there in between.
	missedPing := c.unanswered.Load() && c.silence() > c.longestQuiet
	if n > 0 || (hungUp && !missedPing) {
		c.heard.Store(new(time.Now()))
		c.unanswered.Store(false)
	}
	return n, err
}

// Close is what net/http does as soon as the peer has hung up, since it is always reading.
func (c *conn) Close() error {
	if notify := c.onClose.Swap(nil); notify != nil {
		(*notify)()
	}
	return c.Conn.Close()
}

// silence is zero for no connection.
func (c *conn) silence() time.Duration {
	if c == nil {
		return 0
	}
	return time.Since(*c.heard.Load())
}

// tracing notes the connection that a request gets.
func tracing(ctx context.Context, got *atomic.Pointer[conn]) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		below := info.Conn
		for secure, ok := below.(*tls.Conn); ok; secure, ok = below.(*tls.Conn) {
			below = secure.NetConn()
		}
		ours, _ := below.(*conn)
		got.Store(ours)
	}})
}
