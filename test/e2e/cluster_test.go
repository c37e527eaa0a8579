//go:build e2e

package e2e

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
)

// standingLab is a `lab up`, which the suite meets as it would any cluster.
type standingLab struct {
	*cluster.Cluster
	t           *testing.T
	dir, target string
}

func labUp(t *testing.T, args ...string) *standingLab {
	t.Helper()
	l := &standingLab{t: t, dir: t.TempDir()}
	start(t, append([]string{"lab", "up", "--dir", l.dir}, args...)...).says("The lab is ready")
	target, err := os.ReadFile(filepath.Join(l.dir, "target"))
	if err != nil {
		t.Fatal(err)
	}
	l.target = strings.TrimSpace(string(target))
	if l.Cluster, err = cluster.Connect(t.Context(), filepath.Join(l.dir, "kubeconfig"), ""); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *standingLab) prepare(command string, args ...string) *process {
	l.t.Helper()
	return prepare(l.t, append([]string{command, "--kubeconfig", filepath.Join(l.dir, "kubeconfig"), "--config", filepath.Join(l.dir, "config.yaml")}, args...)...)
}

func (l *standingLab) start(command string, args ...string) *process {
	l.t.Helper()
	return l.prepare(command, args...).start()
}

func (l *standingLab) version() *configv1.ClusterVersion {
	l.t.Helper()
	cv, err := l.Config.ClusterVersions().Get(l.t.Context(), "version", metav1.GetOptions{})
	if err != nil {
		l.t.Fatal(err)
	}
	return cv
}

// imageOf knows the releases that the cluster offers, and those that it has been on.
func (l *standingLab) imageOf(version string) string {
	status := l.version().Status
	images := map[string]string{}
	for _, update := range status.AvailableUpdates {
		images[update.Version] = update.Image
	}
	for _, past := range status.History {
		images[past.Version] = past.Image
	}
	return images[version]
}

// awaitRest waits for the end of an upgrade that no run follows.
func (l *standingLab) awaitRest() {
	eventually(l.t, "the upgrade to end", func() bool {
		nodes := must(l.Kubernetes.CoreV1().Nodes().List(l.t.Context(), metav1.ListOptions{})).Items
		cordoned := slices.ContainsFunc(nodes, func(node corev1.Node) bool { return node.Spec.Unschedulable })
		return !cordoned && l.version().Status.History[0].State == configv1.CompletedUpdate
	})
}

func (l *standingLab) serves(version string) {
	l.t.Helper()
	// Each new connection may go to the other API server.
	for range 4 {
		fresh := *l.REST
		fresh.Proxy = noProxy
		client, err := discovery.NewDiscoveryClientForConfig(&fresh)
		if err != nil {
			l.t.Fatal(err)
		}
		if got, err := client.ServerVersion(); err != nil || got.GitVersion != version {
			l.t.Fatalf("the API server is %v (%v), want %s", got, err, version)
		}
	}
}

// noProxy keeps client-go from sharing a cached transport.
func noProxy(*http.Request) (*url.URL, error) { return nil, nil }
