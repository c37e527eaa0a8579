package pki

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"time"
)

// Serve answers HTTPS on a free port of 127.0.0.1 until ctx ends. A private
// server admits only clients with a certificate of this authority.
func (a *Authority) Serve(ctx context.Context, handler http.Handler, private bool) (port int, err error) {
	config, err := a.TLS("server")
	if err != nil {
		return 0, err
	}
	if private {
		config.ClientAuth = tls.RequireAndVerifyClientCert
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	server := &http.Server{Handler: handler, TLSConfig: config, ReadHeaderTimeout: 10 * time.Second, ErrorLog: log.New(io.Discard, "", 0)}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() { _ = server.ServeTLS(listener, "", "") }()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
