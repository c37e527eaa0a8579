package collect

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/version"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// askings is enough new connections for a round-robin balancer to reach each of its servers.
const askings = 6

// Servers records the API servers' versions, and returns them. It does neither unless every request was answered.
func Servers(ctx context.Context, c *cluster.Cluster, out *recording.Writer) []string {
	versions := askServers(ctx, c)
	if versions != nil {
		out.Append(recording.Entry{Type: recording.TypeServers, Servers: versions})
	}
	return versions
}

// askServers gives each version once.
func askServers(ctx context.Context, c *cluster.Cluster) []string {
	const timeout = 3 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	to, err := apiTarget(c.REST, "/version")
	if err != nil {
		return nil
	}
	client, err := to.transport(false, timeout)
	if err != nil {
		return nil
	}
	versions := make([]string, askings)
	var group errgroup.Group
	for i := range versions {
		group.Go(func() (err error) {
			versions[i], err = serverVersion(ctx, to, client)
			return err
		})
	}
	if group.Wait() != nil {
		return nil
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

func serverVersion(ctx context.Context, to target, client http.RoundTripper) (string, error) {
	address, _ := to.locate(ctx) // it is fixed
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := client.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var info version.Info
	if err := json.NewDecoder(response.Body).Decode(&info); err != nil || info.GitVersion == "" {
		return "", errors.New(response.Status)
	}
	return info.GitVersion, nil
}
