package upgrade

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Armed names the release of a request that stands unaccepted. It is "" if there is none, or ClusterVersion cannot be read.
func Armed(ctx context.Context, c *cluster.Cluster) string {
	if !c.Serves(kinds.ClusterVersion) {
		return ""
	}
	cv, err := c.Config.ClusterVersions().Get(ctx, "version", metav1.GetOptions{})
	if err != nil {
		return ""
	}
	standing := releaseOf(cv.Spec.DesiredUpdate)
	if standing == (timeline.Release{}) || standing.Is(desired(cv)) {
		return ""
	}
	return words.Excerpt(standing.String())
}

// ClearCommand withdraws a request by hand.
func ClearCommand(c *cluster.Cluster) string {
	return "oc" + c.Selection.Flags() + " adm upgrade --clear"
}
