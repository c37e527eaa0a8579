package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	routev1 "github.com/openshift/api/route/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kubelet"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/operator"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/pki"
)

func endpoints(p *Plan, _ *rand.Rand) string {
	p.serveRoutes()
	p.Plants = append(p.Plants, aggregate("image.openshift.io", "imagestreams", "ImageStream"), aggregate("oauth.openshift.io", "oauthclients", "OAuthClient"))
	return ""
}

func routeOutage(p *Plan, random *rand.Rand) string {
	p.serveRoutes()
	p.breakOperator("ingress", func(d *operator.Defects) { d.Recreates = true })
	later := afterFirst(2)
	p.doom(payload.Named("ingress").Operand.Name, kubelet.Fate{StartsAfter: between(random, 6*time.Second, 6500*time.Millisecond)}, func(pod *corev1.Pod) bool {
		return upgraded(pod) && !later(pod)
	})
	p.expectOutage("ingress-to-console", "ingress-to-oauth-server")
	return "ingress-to-"
}

// serveRoutes stands in for the routers: it answers while one of their pods is ready, under an authority of its own.
func (p *Plan) serveRoutes() {
	if p.servesRoutes {
		return
	}
	p.servesRoutes = true
	p.Plants = append(p.Plants, func(ctx context.Context, lab *Lab) error {
		authority, err := pki.NewAuthority()
		if err != nil {
			return err
		}
		router := payload.Named("ingress").Operand
		port, err := authority.Serve(ctx, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get("Authorization") != "":
				http.Error(w, "a credential was sent to a route", http.StatusBadRequest)
			case !slices.ContainsFunc(lab.PodsOf(router.Namespace, router.Name), kube.PodReady):
				http.Error(w, "no router is ready", http.StatusServiceUnavailable)
			}
		}), false)
		if err != nil {
			return err
		}
		definition := kube.Schemaless(routev1.GroupName, "Route")
		definition.Spec.Scope = apiextensionsv1.NamespaceScoped
		definition.Spec.Versions[0].Subresources = nil
		err = errors.Join(lab.InstallCRDs(ctx, definition), lab.configMap(ctx, "openshift-config-managed", "default-ingress-cert", map[string]string{"ca-bundle.crt": string(authority.CertPEM)}))
		for namespace, name := range map[string]string{"console": "console", "authentication": "oauth-openshift"} {
			if !slices.Contains(p.Shape.Without, namespace) {
				err = errors.Join(err, lab.create(ctx, routev1.GroupVersion.WithResource("routes"), "openshift-"+namespace,
					`{"kind":"Route","metadata":{"name":%q},"status":{"ingress":[{"host":"127.0.0.1:%d"}]}}`, name, port))
			}
		}
		return err
	})
}

// aggregate registers a server with the real aggregation layer. It has one resource, and no objects.
func aggregate(group, resource, kind string) Plant {
	return func(ctx context.Context, lab *Lab) error {
		port, err := lab.ControlPlane.Authority.Serve(ctx, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			switch {
			case r.URL.Path == "/apis/"+group+"/v1":
				fmt.Fprintf(w, `{"kind":"APIResourceList","apiVersion":"v1","groupVersion":"%s/v1","resources":[{"name":%q,"kind":%q,"verbs":["list"]}]}`, group, resource, kind)
			case strings.HasSuffix(r.URL.Path, "/"+resource):
				fmt.Fprintf(w, `{"kind":"%sList","apiVersion":"%s/v1","items":[]}`, kind, group)
			default:
				http.NotFound(w, r)
			}
		}), false)
		if err != nil {
			return err
		}
		const namespace = "openshift-apiserver"
		if err := errors.Join(
			lab.create(ctx, corev1.SchemeGroupVersion.WithResource("services"), namespace, `{"kind":"Service","metadata":{"name":%q},"spec":{"type":"ExternalName","externalName":"localhost"}}`, resource),
			lab.create(ctx, schema.GroupVersionResource{Group: "apiregistration.k8s.io", Version: "v1", Resource: "apiservices"}, "",
				`{"kind":"APIService","metadata":{"name":"v1.%s"},"spec":{"group":%[1]q,"version":"v1","groupPriorityMinimum":9900,"versionPriority":15,
				"insecureSkipTLSVerify":true,"service":{"namespace":%q,"name":%q,"port":%d}}}`, group, namespace, resource, port),
		); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, plantTimeout)
		defer cancel()
		return kube.Until(ctx, func() error { return lab.Discovery().RESTClient().Get().AbsPath("/apis", group, "v1").Do(ctx).Error() })
	}
}

// create takes an object of a kind that the lab has no client for, and waits for its API to be served.
func (l *Lab) create(ctx context.Context, resource schema.GroupVersionResource, namespace, format string, args ...any) error {
	client, err := dynamic.NewForConfig(l.REST)
	object := &unstructured.Unstructured{}
	if err := errors.Join(err, object.UnmarshalJSON(fmt.Appendf(nil, format, args...)), l.EnsureNamespace(ctx, cmp.Or(namespace, "default"))); err != nil {
		return err
	}
	object.SetAPIVersion(resource.GroupVersion().String())
	ctx, cancel := context.WithTimeout(ctx, plantTimeout)
	defer cancel()
	return kube.Until(ctx, func() error {
		_, err := client.Resource(resource).Namespace(namespace).Create(ctx, object, metav1.CreateOptions{})
		return kube.IgnoreExists(err)
	})
}

func (l *Lab) configMap(ctx context.Context, namespace, name string, data map[string]string) error {
	if err := l.EnsureNamespace(ctx, namespace); err != nil {
		return err
	}
	_, err := l.CoreV1().ConfigMaps(namespace).Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data}, metav1.CreateOptions{})
	return err
}
