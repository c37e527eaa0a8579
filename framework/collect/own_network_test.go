package collect

import (
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/rest"

	"github.com/upgradecheck/upgradecheck/internal/messages"
)

func TestALookupThatOutlastsTheTimeoutIsPutDownToTheResolver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		direct := func(*http.Request) (*url.URL, error) { return nil, nil }
		s, err := newSampler(target{locate: fixed("https://api.invalid"), api: &rest.Config{Proxy: direct}}, false, 5*time.Second)
		if err != nil {
			t.Fatal(err)
		}
		// This does what net.Dialer does while its resolver hangs, and sends nothing.
		s.client = &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			httptrace.ContextClientTrace(ctx).DNSStart(httptrace.DNSStartInfo{})
			<-t.Context().Done()
			return nil, t.Context().Err()
		}}
		if got := s.take(t.Context()); !messages.ResolverFailed(got.failure) {
			t.Errorf("%+v", got)
		}
	})
}
