// Package cluster connects to a cluster and finds out what it has and what we may do there.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	configclient "github.com/openshift/client-go/config/clientset/versioned/typed/config/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

const connectTimeout = 30 * time.Second

// Cluster is a cluster that has answered.
type Cluster struct {
	// Server is its address, without credentials.
	Server  string
	Context string
	// Selection has only what the user gave.
	Selection recording.Selection
	// Kubeconfigs are the files that were merged, whether or not each exists.
	Kubeconfigs []string
	// Skew is how far its clock is ahead of ours, or zero if that is too little to tell.
	Skew       time.Duration
	REST       *rest.Config
	Kubernetes kubernetes.Interface
	Config     configclient.ConfigV1Interface

	served map[*kinds.Kind]bool
	groups []string
	codecs serializer.CodecFactory
}

// Connect follows kubectl's rules for finding a kubeconfig.
func Connect(ctx context.Context, kubeconfig, kubeContext string) (*Cluster, error) {
	loader := newLoader(kubeconfig, kubeContext)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured: pass --kubeconfig, set KUBECONFIG, or try `upgradecheck run --lab`")
	}
	if err != nil {
		return nil, fmt.Errorf("kubeconfig: %w", err)
	}
	config.QPS = -1
	config.UserAgent = "upgradecheck"
	config.WarningHandler = rest.NoWarnings{}

	c := &Cluster{Server: config.Host, Context: kubeContext, REST: config, Kubeconfigs: loader.ConfigAccess().GetLoadingPrecedence()}
	c.Selection = recording.Selection{Kubeconfig: kubeconfig, Context: kubeContext}
	if address, err := url.Parse(config.Host); err == nil && address.User != nil {
		address.User = nil
		c.Server = address.String()
	}
	if raw, err := loader.RawConfig(); err == nil && c.Context == "" {
		c.Context = raw.CurrentContext
	}
	followToken(config, func() (*rest.Config, error) { return newLoader(kubeconfig, c.Context).ClientConfig() })
	c.codecs, err = newCodecs()
	if err != nil {
		return nil, err
	}
	c.Kubernetes, err = kubernetes.NewForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("kubeconfig: %w", err)
	}
	c.Config, err = configclient.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	if err := c.discover(ctx); err != nil {
		if apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) {
			return nil, fmt.Errorf("the cluster at %s does not accept the kubeconfig's credentials: %w", c.Server, err)
		}
		return nil, fmt.Errorf("cannot reach the cluster at %s: %w", c.Server, err)
	}
	c.Skew = c.measureSkew(ctx)
	return c, nil
}

func newCodecs() (serializer.CodecFactory, error) {
	builder := runtime.NewSchemeBuilder(scheme.AddToScheme)
	for _, kind := range kinds.All() {
		if kind.Install != nil {
			builder.Register(kind.Install)
		}
	}
	types := runtime.NewScheme()
	err := builder.AddToScheme(types)
	return serializer.NewCodecFactory(types), err
}

func newLoader(kubeconfig, kubeContext string) clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	rules.MigrationRules = nil
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: kubeContext})
}

// discover asks only for the groups that we read, so that a broken aggregated API does not matter.
func (c *Cluster) discover(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	c.served = map[*kinds.Kind]bool{}
	lists := map[schema.GroupVersion]metav1.APIResourceList{}
	for _, kind := range kinds.All() {
		list, asked := lists[kind.GroupVersion()]
		if !asked {
			err := c.Kubernetes.Discovery().RESTClient().Get().AbsPath(apiPath(kind), kind.GroupVersion().String()).Do(ctx).Into(&list)
			absent := kind.Group != "" && apierrors.IsNotFound(err)
			if err != nil && !absent && kind.Required {
				return err
			}
			lists[kind.GroupVersion()] = list
		}
		c.served[kind] = slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == kind.Resource })
	}
	var list metav1.APIGroupList
	err := c.Kubernetes.Discovery().RESTClient().Get().AbsPath("/apis").Do(ctx).Into(&list)
	for _, group := range list.Groups {
		c.groups = append(c.groups, group.Name)
	}
	return err
}

// HasGroup says whether an API group is registered, even if its server is down.
func (c *Cluster) HasGroup(name string) bool { return slices.Contains(c.groups, name) }

func apiPath(kind *kinds.Kind) string {
	if kind.Group == "" {
		return "/api"
	}
	return "/apis"
}

// Serves says whether the cluster has a kind's API.
func (c *Cluster) Serves(kind *kinds.Kind) bool { return c.served[kind] }

// Client returns a REST client for one kind, which speaks protobuf where the server can.
func (c *Cluster) Client(kind *kinds.Kind, transport http.RoundTripper) (rest.Interface, error) {
	config := rest.CopyConfig(c.REST)
	config.GroupVersion = new(kind.GroupVersion())
	config.APIPath = apiPath(kind)
	config.NegotiatedSerializer = c.codecs.WithoutConversion()
	if !strings.HasSuffix(kind.Group, ".openshift.io") {
		config.AcceptContentTypes = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
	}
	return rest.RESTClientForConfigAndClient(config, &http.Client{Transport: transport})
}
