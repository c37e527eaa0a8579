package collect

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	routev1 "github.com/openshift/api/route/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// endpoint is something to probe.
type endpoint struct {
	recording.Endpoint
	target
}

func (e endpoint) backends() []recording.Backend {
	both := []recording.Backend{{Name: e.Name, Connection: "new"}, {Name: e.Name, Connection: "reused"}}
	switch {
	case e.Absent != "":
		return nil
	case e.Role == recording.RoleControl:
		return both[:1]
	}
	return both
}

// target is where requests go. Exactly one of api and outside is set, and only api has credentials.
type target struct {
	locate  func(context.Context) (url string, err error)
	api     *rest.Config
	outside *outside
}

func fixed(url string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return url, nil }
}

func apiTarget(config *rest.Config, path string) (target, error) {
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return target{}, err
	}
	path, base.RawQuery, _ = strings.Cut(path, "?")
	return target{locate: fixed(base.JoinPath(path).String()), api: config}, nil
}

// outside is how to reach what is not the API server: by the same proxy, trusting the cluster's authorities beside the system's.
type outside struct {
	tls   *tls.Config
	proxy func(*http.Request) (*url.URL, error)
}

func outsideConfig(ctx context.Context, c *cluster.Cluster) *outside {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	fromFile, _ := os.ReadFile(c.REST.CAFile) // there may be none
	roots.AppendCertsFromPEM(slices.Concat(c.REST.CAData, []byte("\n"), fromFile))
	if c.HasGroup(routev1.GroupName) {
		ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
		defer cancel()
		// Without it, a route's samples say that its certificate is not trusted.
		if ingress, err := c.Kubernetes.CoreV1().ConfigMaps("openshift-config-managed").Get(ctx, "default-ingress-cert", metav1.GetOptions{}); err == nil {
			roots.AppendCertsFromPEM([]byte(ingress.Data["ca-bundle.crt"]))
		}
	}
	return &outside{tls: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, proxy: c.REST.Proxy}
}

// aggregated are the lists that upstream probes too.
var aggregated = map[string]cluster.Permission{
	"openshift-api": {Verb: "list", Group: "image.openshift.io", Resource: "imagestreams", Namespace: "openshift"},
	"oauth-api":     {Verb: "list", Group: "oauth.openshift.io", Resource: "oauthclients"},
}

func findEndpoints(ctx context.Context, c *cluster.Cluster, settings config.Probe, out *outside) ([]endpoint, error) {
	kubeAPI, err := apiTarget(c.REST, "/api/v1/namespaces/default")
	if err != nil {
		return nil, err
	}
	var all []endpoint
	for _, known := range recording.Discovered() {
		e := endpoint{Endpoint: known}
		if known.Role == recording.RoleRoute {
			e.outside = out
			e.locate, e.Absent = findRoute(ctx, c, routes[e.Name], "/healthz")
		} else if err := e.findAPI(ctx, c); err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.URLs)) {
		all = append(all, endpoint{recording.Endpoint{Name: string(name), Role: recording.RoleURL}, target{locate: fixed(string(settings.URLs[name])), outside: out}})
	}
	if settings.ControlURL != "" {
		all = append(all, endpoint{recording.Endpoint{Name: string(recording.RoleControl), Role: recording.RoleControl}, target{locate: fixed(string(settings.ControlURL)), outside: out}})
	}
	for i := range all {
		all[i].IntervalSeconds = settings.EndpointInterval.Seconds()
	}
	return slices.Insert(all, 0, endpoint{recording.Endpoint{Name: recording.KubeAPI}, kubeAPI}), nil
}

// findAPI falls back on the group's discovery document, which the same server answers and which anyone
// may read. OAuth clients hold secrets, so least privilege does not grant their list.
func (e *endpoint) findAPI(ctx context.Context, c *cluster.Cluster) error {
	list := aggregated[e.Name]
	if !c.HasGroup(list.Group) {
		e.Absent = "the cluster has no " + list.Group + " API"
		return nil
	}
	path := "/apis/" + list.Group + "/v1"
	allowed, err := c.May(ctx, list)
	if err != nil {
		return err
	}
	if allowed && list.Namespace != "" {
		path += "/namespaces/" + list.Namespace
	}
	if allowed {
		path += "/" + list.Resource + "?limit=1"
	}
	e.target, err = apiTarget(c.REST, path)
	return err
}
