//go:build e2e

package e2e

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// front stands between the suite and the lab's API, and misbehaves on cue.
type front struct {
	kubeconfig string
	// skew is added to the date of each answer.
	skew time.Duration
	// refusal, if not zero, is the status of the answer to each request: 429 to all of them, and 410 to a watch.
	refusal atomic.Int32
	// requests counts all but those of the probes.
	requests atomic.Int32

	mu      sync.Mutex
	watches []context.CancelFunc
	conns   []*freezable
}

// freezable is a connection that can go half-open: it stays up, and nothing passes.
type freezable struct {
	net.Conn
	frozen atomic.Bool
}

func (c *freezable) Write(p []byte) (int, error) {
	if c.frozen.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

type frontListener struct {
	net.Listener
	*front
}

func (l frontListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conns = append(l.conns, &freezable{Conn: conn})
	return l.conns[len(l.conns)-1], nil
}

func (l *standingLab) behindFront(skew time.Duration) *front {
	f := &front{skew: skew}
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(l.Server)))
	proxy.Transport, proxy.FlushInterval, proxy.ErrorLog = must(rest.TransportFor(l.REST)), -1, log.New(io.Discard, "", 0)
	proxy.ModifyResponse = func(r *http.Response) error {
		r.Header.Set("Date", time.Now().Add(f.skew).UTC().Format(http.TimeFormat))
		return nil
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/api/v1/namespaces/default" {
			f.requests.Add(1)
		}
		isWatch := r.URL.Query().Has("watch")
		if code := int(f.refusal.Load()); code == http.StatusTooManyRequests || (code != 0 && isWatch) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(code)
			fmt.Fprintf(w, `{"kind":"Status","apiVersion":"v1","status":"Failure","code":%d,"message":"refused with %[1]d"}`, code)
			return
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		if isWatch {
			f.mu.Lock()
			f.watches = append(f.watches, cancel)
			f.mu.Unlock()
		}
		proxy.ServeHTTP(w, r.WithContext(ctx))
	}))
	server.Listener, server.EnableHTTP2, server.Config.ErrorLog = frontListener{server.Listener, f}, true, proxy.ErrorLog
	server.StartTLS()
	l.t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	f.kubeconfig = l.kubeconfigWith(func(cluster *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) {
		cluster.Server, cluster.CertificateAuthorityData = server.URL, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	})
	return f
}

// refuse also ends the watches that are open.
func (f *front) refuse(code int32) {
	f.refusal.Store(code)
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, cancel := range f.watches {
		cancel()
	}
}

func (f *front) freeze() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, conn := range f.conns {
		conn.frozen.Store(true)
	}
}
