package collect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	routev1 "github.com/openshift/api/route/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
)

const lookupTimeout = 10 * time.Second

var routes = map[string]types.NamespacedName{
	"ingress-to-console":      {Namespace: "openshift-console", Name: "console"},
	"ingress-to-oauth-server": {Namespace: "openshift-authentication", Name: "oauth-openshift"},
	"alerts":                  {Namespace: "openshift-monitoring", Name: "thanos-querier"},
}

func routePermissions(c *cluster.Cluster) (permissions []cluster.Permission) {
	for _, route := range routes {
		if c.HasGroup(routev1.GroupName) {
			permissions = append(permissions, cluster.Permission{Verb: "get", Group: routev1.GroupName, Resource: "routes", Namespace: route.Namespace, Name: route.Name})
		}
	}
	return permissions
}

// findRoute keeps a route's host once it is known, since the API that serves routes restarts in an upgrade too.
// A route that cannot be read just now is not absent: locate tries again.
func findRoute(ctx context.Context, c *cluster.Cluster, name types.NamespacedName, path string) (locate func(context.Context) (string, error), absent string) {
	if !c.HasGroup(routev1.GroupName) {
		return nil, fmt.Sprintf("the cluster has no routes, and so no %s", name)
	}
	var found atomic.Pointer[string]
	locate = func(ctx context.Context) (string, error) {
		if url := found.Load(); url != nil {
			return *url, nil
		}
		host, err := routeHost(ctx, c, name)
		if err != nil {
			return "", fmt.Errorf("route %s: %w", name, err)
		}
		found.Store(new("https://" + host + path))
		return *found.Load(), nil
	}
	if _, err := locate(ctx); apierrors.IsNotFound(err) {
		return nil, fmt.Sprintf("the cluster has no route %s, as when its capability is disabled", name)
	}
	return locate, ""
}

func routeHost(ctx context.Context, c *cluster.Cluster, name types.NamespacedName) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	text, err := c.Kubernetes.Discovery().RESTClient().Get().AbsPath("/apis", routev1.GroupName, "v1").Namespace(name.Namespace).Resource("routes").Name(name.Name).MaxRetries(0).DoRaw(ctx)
	if err != nil {
		return "", err
	}
	var route routev1.Route
	if err := json.Unmarshal(text, &route); err != nil {
		return "", err
	}
	for _, ingress := range route.Status.Ingress {
		refused := slices.ContainsFunc(ingress.Conditions, func(c routev1.RouteIngressCondition) bool {
			return c.Type == routev1.RouteAdmitted && c.Status == corev1.ConditionFalse
		})
		if ingress.Host != "" && !refused {
			return ingress.Host, nil
		}
	}
	return "", errors.New("no router has admitted it")
}
