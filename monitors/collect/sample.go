package collect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"

	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// sampler sends single requests. It takes only TLS and credentials from
// client-go, whose retries, rate limits and shared transports would hide outages.
type sampler struct {
	url     string
	timeout time.Duration
	client  http.RoundTripper
	// fresh opens a new connection each time.
	fresh http.RoundTripper
}

type sample struct {
	result  recording.ProbeResult
	failure string
	retried bool
}

func newSampler(config *rest.Config, path string, reuse bool, timeout time.Duration) (*sampler, error) {
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	s := &sampler{url: base.JoinPath(path).String(), timeout: timeout}
	if s.fresh, err = newTransport(config, false, timeout); err != nil {
		return nil, err
	}
	s.client, err = newTransport(config, reuse, timeout)
	return s, err
}

func newTransport(config *rest.Config, reuse bool, timeout time.Duration) (http.RoundTripper, error) {
	settings, err := config.TransportConfig()
	if err != nil {
		return nil, err
	}
	tlsConfig, err := transport.TLSConfigFor(settings)
	if err != nil {
		return nil, err
	}
	own := &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: tlsConfig, TLSHandshakeTimeout: timeout,
		DisableKeepAlives: !reuse, ForceAttemptHTTP2: reuse,
		// Without pings a connection that died silently would be used for ever.
		HTTP2: &http.HTTP2Config{SendPingTimeout: timeout, PingTimeout: timeout},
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
	first, shuttingDown := s.get(ctx, s.client)
	if !shuttingDown {
		return first
	}
	second, _ := s.get(ctx, s.fresh)
	second.retried = true
	return second
}

func (s *sampler) get(ctx context.Context, client http.RoundTripper) (_ sample, shuttingDown bool) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url, nil)
	if err != nil {
		return s.failed(err), false
	}
	response, err := client.RoundTrip(request)
	if err != nil {
		return s.failed(err), strings.Contains(err.Error(), "GOAWAY")
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	switch code := response.StatusCode; {
	case err != nil:
		return s.failed(err), strings.Contains(err.Error(), "GOAWAY")
	case code >= 200 && code < 300:
		return sample{result: recording.ProbeUp}, false
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return sample{result: recording.ProbeUnknown, failure: response.Status}, false
	default:
		return sample{result: recording.ProbeDown, failure: response.Status},
			code == http.StatusTooManyRequests && strings.Contains(string(body), "shutting down")
	}
}

// localPort differs for each connection, and would make every error look new.
var localPort = regexp.MustCompile(`\S+:\d+->`)

func (s *sampler) failed(err error) sample {
	if urlError := new(url.Error); errors.As(err, &urlError) {
		err = urlError.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no answer in %s", s.timeout)
	}
	failed := sample{result: recording.ProbeDown, failure: recording.RedactText(localPort.ReplaceAllString(err.Error(), ""))}
	if strings.HasPrefix(failed.failure, "getting credentials") {
		failed.result = recording.ProbeUnknown // our own credential plugin
	}
	return failed
}
