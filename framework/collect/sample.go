package collect

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"k8s.io/client-go/transport"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// sampler sends single requests. It takes only TLS and credentials from
// client-go, whose retries, rate limits and shared transports would hide outages.
type sampler struct {
	target
	timeout time.Duration
	client  http.RoundTripper
	// fresh opens a new connection each time.
	fresh http.RoundTripper
	// onHangUp, if set, is called when a connection of client ends that has had a good answer.
	onHangUp func()
}

type sample struct {
	result  recording.ProbeResult
	failure string
	retried bool
	// refused is set if the connection was refused or closed, with no answer and no timeout.
	refused bool
}

func newSampler(to target, reuse bool, timeout time.Duration) (s *sampler, err error) {
	s = &sampler{target: to, timeout: timeout}
	s.fresh, err = to.transport(false, timeout)
	if err != nil {
		return nil, err
	}
	s.client, err = to.transport(reuse, timeout)
	return s, err
}

func (t target) transport(reuse bool, timeout time.Duration) (http.RoundTripper, error) {
	own := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: dial(timeout), TLSHandshakeTimeout: timeout, DisableKeepAlives: !reuse, ForceAttemptHTTP2: reuse,
		// Without pings a connection that died silently would be used for ever.
		HTTP2: &http.HTTP2Config{SendPingTimeout: timeout, PingTimeout: timeout},
	}
	if t.api == nil {
		own.TLSClientConfig = t.outside.tls.Clone()
		if t.outside.proxy != nil {
			own.Proxy = t.outside.proxy
		}
		return own, nil
	}
	settings, err := t.api.TransportConfig()
	if err != nil {
		return nil, err
	}
	own.TLSClientConfig, err = transport.TLSConfigFor(settings)
	if err != nil {
		return nil, err
	}
	if settings.Proxy != nil {
		own.Proxy = settings.Proxy
	}
	return transport.HTTPWrappersForConfig(settings, own)
}

// take gives a request that meets a graceful shutdown one more try, as any client would.
func (s *sampler) take(ctx context.Context) sample {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	var used atomic.Pointer[conn]
	first, shuttingDown := s.get(tracing(ctx, &used), s.client)
	if held := used.Load(); held != nil && s.onHangUp != nil && first.result == recording.ProbeUp {
		held.onClose.Store(&s.onHangUp)
	}
	if !shuttingDown {
		return first
	}
	second, _ := s.get(ctx, s.fresh)
	second.retried = true
	return second
}

func (s *sampler) get(ctx context.Context, client http.RoundTripper) (_ sample, shuttingDown bool) {
	address, err := s.locate(ctx)
	if err != nil {
		return sample{result: recording.ProbeUnknown, failure: redact.Text(err.Error())}, false
	}
	// A lookup that outlasts the timeout would otherwise read as a server that does not answer.
	var resolving atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		DNSStart: func(httptrace.DNSStartInfo) { resolving.Store(true) },
		DNSDone:  func(done httptrace.DNSDoneInfo) { resolving.Store(done.Err != nil) },
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return s.failed(err), false
	}
	if s.api != nil && request.URL.RawQuery != "" {
		// Of a list, only names need cross the wire.
		request.Header.Set("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json")
	}
	response, err := client.RoundTrip(request)
	if errors.Is(err, context.DeadlineExceeded) && resolving.Load() {
		return sample{result: recording.ProbeDown, failure: "lookup " + request.URL.Hostname() + ": i/o timeout"}, false
	}
	if err != nil {
		return s.failed(err), strings.Contains(err.Error(), "GOAWAY")
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	switch code := response.StatusCode; {
	case err != nil:
		return s.failed(err), strings.Contains(err.Error(), "GOAWAY")
	case code >= 200 && (code < 300 || (code < 400 && s.api == nil)):
		return sample{result: recording.ProbeUp}, false
	case s.api != nil && (code == http.StatusUnauthorized || code == http.StatusForbidden):
		return sample{result: recording.ProbeUnknown, failure: response.Status}, false
	case code == http.StatusTooManyRequests && strings.Contains(string(body), "shutting down"):
		return sample{result: recording.ProbeDown, failure: response.Status}, true
	case code == http.StatusTooManyRequests:
		// It is we who are throttled, which says nothing of other clients.
		return sample{result: recording.ProbeUnknown, failure: response.Status}, false
	default:
		return sample{result: recording.ProbeDown, failure: response.Status}, false
	}
}

// localPort differs for each connection, and would make every error look new.
var localPort = regexp.MustCompile(`\S+:\d+->`)

var refusalErrors = []error{syscall.ECONNREFUSED, syscall.ECONNRESET, syscall.EPIPE, io.EOF, io.ErrUnexpectedEOF}

func (s *sampler) failed(err error) sample {
	if urlError := new(url.Error); errors.As(err, &urlError) {
		err = urlError.Err
	}
	refused := slices.ContainsFunc(refusalErrors, func(known error) bool { return errors.Is(err, known) })
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no answer in %s", s.timeout)
	}
	failed := sample{result: recording.ProbeDown, failure: redact.Text(localPort.ReplaceAllString(err.Error(), "")), refused: refused}
	// Our own credential plugin, our own proxy, and our own idea of whom to trust.
	if strings.HasPrefix(failed.failure, "getting credentials") || strings.HasPrefix(failed.failure, "proxyconnect") || errors.As(err, new(x509.UnknownAuthorityError)) {
		failed.result = recording.ProbeUnknown
		failed.refused = false
	}
	return failed
}
