package upgrade

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/release"
)

const gatesNamespace, acksNamespace = "openshift-config-managed", "openshift-config"

// Gate is a warning that an administrator has to acknowledge before a minor upgrade.
type Gate struct{ Key, Text string }

// GatePermissions are what PendingGates and Acknowledge need.
func GatePermissions() []cluster.Permission {
	return []cluster.Permission{
		{Verb: "get", Resource: "configmaps", Namespace: gatesNamespace, Name: "admin-gates"},
		{Verb: "get", Resource: "configmaps", Namespace: acksNamespace, Name: "admin-acks"},
		{Verb: "patch", Resource: "configmaps", Namespace: acksNamespace, Name: "admin-acks"},
	}
}

// KnowsVersion is false for an image that the cluster does not list among its updates.
func (r *Request) KnowsVersion() bool { return r.version != "" }

// PendingGates are those of the cluster's current minor version that are not acknowledged. A patch update has none, and a forced one passes them all.
func (r *Request) PendingGates(ctx context.Context, c *cluster.Cluster) (pending []Gate, err error) {
	if r.Update.Force {
		return nil, nil
	}
	from, err := semver.Parse(r.From.Version)
	if err != nil {
		return nil, fmt.Errorf("the cluster's version %q: %w", r.From.Version, err)
	}
	if release.SameMinor(r.From.Version, r.version) {
		return nil, nil
	}
	gates, err := c.Kubernetes.CoreV1().ConfigMaps(gatesNamespace).Get(ctx, "admin-gates", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil // before 4.8
	}
	acks, acksErr := c.Kubernetes.CoreV1().ConfigMaps(acksNamespace).Get(ctx, "admin-acks", metav1.GetOptions{})
	if err := cmp.Or(err, acksErr); err != nil {
		return nil, fmt.Errorf("reading the admin gates: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(gates.Data)) {
		if strings.HasPrefix(key, fmt.Sprintf("ack-%d.%d-", from.Major, from.Minor)) && acks.Data[key] != "true" {
			pending = append(pending, Gate{key, gates.Data[key]})
		}
	}
	return pending, nil
}

// Acknowledge sets the gates' keys, and waits up to limit for ClusterVersion to notice, so that its delay is not charged to the request.
func Acknowledge(ctx context.Context, c *cluster.Cluster, gates []Gate, limit time.Duration) error {
	var patch struct {
		Data map[string]string `json:"data"`
	}
	patch.Data = map[string]string{}
	for _, gate := range gates {
		patch.Data[gate.Key] = "true"
	}
	body, _ := json.Marshal(patch) // strings always encode
	if _, err := c.Kubernetes.CoreV1().ConfigMaps(acksNamespace).Patch(ctx, "admin-acks", types.MergePatchType, body, metav1.PatchOptions{}); err != nil {
		return fmt.Errorf("acknowledging the admin gates: %w", err)
	}
	// If it never does, the refusal of the request says so.
	_ = wait.PollUntilContextTimeout(ctx, time.Second, limit, true, func(ctx context.Context) (bool, error) {
		cv, err := c.Config.ClusterVersions().Get(ctx, "version", metav1.GetOptions{})
		return err == nil && !slices.ContainsFunc(cv.Status.Conditions, func(c configv1.ClusterOperatorStatusCondition) bool {
			return c.Status == configv1.ConditionFalse && c.Reason == "AdminAckRequired"
		}), nil
	})
	return ctx.Err()
}

// RefusedOver waits up to limit for an answer to the request, and says whether that is a refusal over one of the gates.
func (r *Request) RefusedOver(ctx context.Context, gates []Gate, limit time.Duration) bool {
	refused := false
	_ = wait.PollUntilContextTimeout(ctx, pollInterval, limit, true, func(ctx context.Context) (bool, error) {
		cv, err := r.client.Get(ctx, "version", metav1.GetOptions{})
		if err != nil {
			return false, nil //nolint:nilerr // an outage of the API is waited out
		}
		refused = r.heldByGate(cv, gates)
		return !r.armedIn(cv) || acknowledgement.Refuses(cv, r.release()), nil
	})
	return refused
}

// AwaitRetry waits up to limit for a refusal over the gates to go, so that it is not reported as a cause meanwhile.
func (r *Request) AwaitRetry(ctx context.Context, gates []Gate, limit time.Duration) {
	_ = wait.PollUntilContextTimeout(ctx, pollInterval, limit, true, func(ctx context.Context) (bool, error) {
		cv, err := r.client.Get(ctx, "version", metav1.GetOptions{})
		return err == nil && !r.heldByGate(cv, gates), nil
	})
}

// heldByGate looks for a gate's text, which the refusal quotes. Its reason is MultipleReasons if something else blocks too.
func (r *Request) heldByGate(cv *configv1.ClusterVersion, gates []Gate) bool {
	if !r.armedIn(cv) || !acknowledgement.Refuses(cv, r.release()) {
		return false
	}
	refusal, _ := acknowledgement.Refusing(cv)
	return slices.ContainsFunc(gates, func(gate Gate) bool { return strings.Contains(refusal.Message, strings.TrimSpace(gate.Text)) })
}
