package cluster

import (
	"cmp"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
)

// followToken has a refused bearer token read again from where it came, since an upgrade outlasts many
// tokens. client-go reads a token file only once a minute, and a kubeconfig never again.
func followToken(config *rest.Config, reload func() (*rest.Config, error)) {
	if config.BearerToken == "" && config.BearerTokenFile == "" {
		return
	}
	source := &tokenSource{host: config.Host, reload: reload, token: tokenOf(config)}
	config.BearerToken, config.BearerTokenFile = "", ""
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return bearer{source, next} })
}

func tokenOf(config *rest.Config) string {
	if text, err := os.ReadFile(config.BearerTokenFile); err == nil {
		return strings.TrimSpace(string(text))
	}
	return config.BearerToken
}

type tokenSource struct {
	host   string
	reload func() (*rest.Config, error)

	mu    sync.Mutex
	token string
}

// other returns a token that is not the refused one, if there is any. It takes none that is meant for another server.
func (s *tokenSource) other(refused string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.token == refused {
		if config, err := s.reload(); err == nil && config.Host == s.host {
			s.token = cmp.Or(tokenOf(config), s.token)
		}
	}
	return s.token
}

type bearer struct {
	*tokenSource
	next http.RoundTripper
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	token := b.other("")
	response, err := b.send(request, token, request.Body)
	if err != nil || response.StatusCode != http.StatusUnauthorized {
		return response, err
	}
	fresh := b.other(token)
	body := request.Body
	if fresh == token || (body != nil && request.GetBody == nil) {
		return response, nil
	}
	_ = response.Body.Close()
	if body != nil {
		body, err = request.GetBody()
		if err != nil {
			return nil, err
		}
	}
	return b.send(request, fresh, body)
}

func (b bearer) send(request *http.Request, token string, body io.ReadCloser) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Body = body
	request.Header.Set("Authorization", "Bearer "+token)
	return b.next.RoundTrip(request)
}

// WrappedRoundTripper lets client-go reach the transport below.
func (b bearer) WrappedRoundTripper() http.RoundTripper { return b.next }
