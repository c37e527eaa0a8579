// Package controlplane runs the real parts of the lab: etcd, two API servers
// behind a balancer, the controller manager and the scheduler.
package controlplane

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"go.etcd.io/etcd/server/v3/embed"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/balancer"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/binaries"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/pace"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/pki"
)

const stopGrace = time.Minute

// Options say how to run it.
type Options struct {
	// ShortLease gives the controller manager a lease of seconds, and not minutes.
	ShortLease bool
	// Pace times the servers' starts and answers.
	Pace *pace.Monitor
}

// ControlPlane is a running control plane.
type ControlPlane struct {
	Options
	Authority *pki.Authority
	// Kubeconfig is for users: its address fails at once when no API server answers.
	Kubeconfig string
	// InternalKubeconfig is for the cluster's own parts. Its address holds
	// connections through an outage, since client-go's back-off of up to a
	// minute cannot be compressed with the rest of the lab's clock.
	InternalKubeconfig string

	dir               string
	etcd              *embed.Etcd
	balancer          balancer.Balancer
	routes            []*balancer.Route
	apiServers        []*server
	controllerManager *server
	scheduler         *server
}

// Start runs the programs in binDir, with all state under dir. The caller
// ends ctx and then calls Stop, also after an error.
func Start(ctx context.Context, dir, binDir string, options Options) (*ControlPlane, error) {
	c := &ControlPlane{Options: options, dir: dir}
	if err := c.writeCredentials(); err != nil {
		return c, err
	}
	if err := c.startEtcd(ctx); err != nil {
		return c, err
	}
	var err error
	c.Kubeconfig, _, err = c.OpenRoute(ctx, "admin", 0)
	if err != nil {
		return c, err
	}
	c.InternalKubeconfig, _, err = c.OpenRoute(ctx, "internal", time.Minute)
	if err != nil {
		return c, err
	}
	if err := c.defineServers(); err != nil {
		return c, err
	}
	if err := startAll(ctx, binDir, c.apiServers...); err != nil {
		return c, err
	}
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		for _, s := range c.servers() {
			_, _, _ = s.ensure(ctx) // a failed restart is tried again
		}
	}, 500*time.Millisecond)
	return c, startAll(ctx, binDir, c.controllerManager, c.scheduler)
}

func (c *ControlPlane) defineServers() error {
	tlsConfig, err := c.Authority.TLS("balancer", "system:masters")
	if err != nil {
		return err
	}
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: tlsConfig, ForceAttemptHTTP2: true}, Timeout: time.Minute}
	check := func(path string) func(context.Context, string) bool {
		return func(ctx context.Context, address string) bool { return answers(ctx, client, "https://"+address+path) }
	}
	for range 2 {
		c.apiServers = append(c.apiServers, &server{
			program: binaries.APIServer, args: c.apiServerFlags(), pace: c.Pace,
			started: func(ctx context.Context, address string) {
				c.balancer.Add(ctx, address, func(ctx context.Context) bool {
					// A server that is still starting holds its connections, so only one in use is timed.
					if c.balancer.Uses(address) {
						done := c.Pace.Answer("an answer of " + binaries.APIServer)
						defer done()
					}
					return check("/readyz")(ctx, address)
				})
			},
			ready: func(_ context.Context, address string) bool { return c.balancer.Uses(address) },
		})
	}
	c.controllerManager = &server{program: binaries.ControllerManager, args: c.controllerManagerFlags(), pace: c.Pace, ready: check("/healthz")}
	c.scheduler = &server{program: binaries.Scheduler, args: c.schedulerFlags(), pace: c.Pace, ready: check("/readyz")}
	return nil
}

func (c *ControlPlane) writeCredentials() (err error) {
	c.Authority, err = pki.NewAuthority()
	if err != nil {
		return err
	}
	serving, err := c.Authority.Issue("kube-apiserver")
	if err != nil {
		return err
	}
	tokenKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	return errors.Join(
		serving.Write(c.path("server")),
		os.WriteFile(c.path("ca.crt"), c.Authority.CertPEM, 0o600),
		os.WriteFile(c.path("tokens.key"), tokenKey, 0o600),
	)
}

// OpenRoute gives a user an address of its own on the balancer, and returns a kubeconfig file for it.
func (c *ControlPlane) OpenRoute(ctx context.Context, user string, patience time.Duration) (string, *balancer.Route, error) {
	route, err := c.balancer.Listen(ctx, patience)
	if err != nil {
		return "", nil, err
	}
	c.routes = append(c.routes, route)
	pair, err := c.Authority.Issue(user, "system:masters")
	if err != nil {
		return "", nil, err
	}
	path := c.path(user + ".kubeconfig")
	return path, route, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"lab": {Server: "https://" + route.Address, CertificateAuthorityData: c.Authority.CertPEM}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{user: {ClientCertificateData: pair.Cert, ClientKeyData: pair.Key}},
		Contexts:       map[string]*clientcmdapi.Context{"lab": {Cluster: "lab", AuthInfo: user}},
		CurrentContext: "lab",
	}, path)
}

// Routes are all the ways in to the API.
func (c *ControlPlane) Routes() []*balancer.Route { return c.routes }

// RollAPIServers replaces the API servers gracefully, one at a time, and tells next before each.
func (c *ControlPlane) RollAPIServers(ctx context.Context, binDir string, next func(index int)) error {
	for i, s := range c.apiServers {
		next(i)
		s.stop(stopGrace)
		if err := s.start(ctx, binDir); err != nil {
			return err
		}
	}
	return nil
}

// KillAPIServers kills them all, and starts them from binDir after downFor.
func (c *ControlPlane) KillAPIServers(ctx context.Context, binDir string, downFor time.Duration) error {
	for _, s := range c.apiServers {
		s.stop(0)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(downFor):
		return startAll(ctx, binDir, c.apiServers...)
	}
}

// StopControllerManager leaves it down until StartControllerManager.
func (c *ControlPlane) StopControllerManager() { c.controllerManager.stop(0) }

// StartControllerManager runs it from binDir.
func (c *ControlPlane) StartControllerManager(ctx context.Context, binDir string) error {
	return c.controllerManager.start(ctx, binDir)
}

// RollScheduler replaces the scheduler.
func (c *ControlPlane) RollScheduler(ctx context.Context, binDir string) error {
	c.scheduler.stop(stopGrace)
	return c.scheduler.start(ctx, binDir)
}

// Stop kills every process and closes etcd.
func (c *ControlPlane) Stop() {
	for _, s := range c.servers() {
		s.stop(0)
	}
	if c.etcd != nil {
		c.etcd.Close()
	}
}

func (c *ControlPlane) servers() []*server {
	if c.scheduler == nil {
		return nil
	}
	return append([]*server{c.controllerManager, c.scheduler}, c.apiServers...)
}

func (c *ControlPlane) path(name string) string { return filepath.Join(c.dir, name) }

func startAll(ctx context.Context, binDir string, servers ...*server) error {
	var group errgroup.Group
	for _, s := range servers {
		group.Go(func() error { return s.start(ctx, binDir) })
	}
	return group.Wait()
}
