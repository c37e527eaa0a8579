// Package upgrade requests an upgrade as `oc adm upgrade` does.
package upgrade

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	configclient "github.com/openshift/client-go/config/clientset/versioned/typed/config/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/release"
)

// Target is what the user asked for: a version or an image.
type Target struct {
	Version, Image string
	Force          bool
}

var byDigest = regexp.MustCompile(`^[^\s@]+@sha256:[0-9a-f]{64}$`)

func (t Target) String() string { return cmp.Or(t.Version, t.Image) }

// Validate needs no cluster.
func (t Target) Validate() error {
	switch {
	case t.Version != "":
		if _, err := semver.Parse(t.Version); err != nil {
			return fmt.Errorf("--to %q is not a version like 4.20.1; an image goes in --to-image", t.Version)
		}
	case t.Image == "":
		return errors.New("the list of targets has an empty item")
	case byDigest.MatchString(t.Image):
	case strings.ContainsAny(t.Image, "@ \t\n") || !strings.Contains(t.Image, "/"):
		return fmt.Errorf("--to-image %q is not an image like REPOSITORY@sha256:DIGEST; a version goes in --to", t.Image)
	case !t.Force:
		return fmt.Errorf("--to-image %q has no digest, so the cluster cannot verify it; give REPOSITORY@sha256:DIGEST, or --force", t.Image)
	}
	return nil
}

// Permissions are what a Request needs.
func Permissions() []cluster.Permission {
	return []cluster.Permission{
		{Verb: "get", Group: configv1.GroupName, Resource: "clusterversions", Name: "version"},
		{Verb: "patch", Group: configv1.GroupName, Resource: "clusterversions", Name: "version"},
	}
}

// Request is a change of spec.desiredUpdate that the cluster is fit to be given.
type Request struct {
	From   timeline.Release
	Update configv1.Update

	// version is the target's, if the cluster lists it. Update need not name it.
	version  string
	client   configclient.ClusterVersionInterface
	earlier  *configv1.Update
	sent     bool
	reverses bool
}

// Prepare resolves a target, and changes nothing.
func Prepare(ctx context.Context, c *cluster.Cluster, target Target) (*Request, error) {
	r := &Request{client: c.Config.ClusterVersions()}
	cv, err := r.client.Get(ctx, "version", metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("reading ClusterVersion: %w", err)
	}
	r.From = desired(cv)
	// A cluster with no Infrastructure, or none that we may read, is taken for an ordinary one.
	if list, err := c.Config.Infrastructures().List(ctx, metav1.ListOptions{}); err == nil &&
		slices.ContainsFunc(list.Items, func(i configv1.Infrastructure) bool {
			return i.Status.ControlPlaneTopology == configv1.ExternalTopologyMode
		}) {
		return nil, errors.New("the cluster's control plane is hosted, so its upgrade is requested on the management cluster, in HostedCluster.spec.release; `upgradecheck watch` records and judges it from here")
	}
	if err := fit(cv, timeline.Release{Version: target.Version, Image: target.Image}); err != nil {
		return nil, err
	}
	r.Update, err = resolve(cv, target)
	r.version = r.Update.Version
	for _, risky := range cv.Status.ConditionalUpdates {
		if r.release().Is(timeline.Release{Version: risky.Release.Version, Image: risky.Release.Image}) {
			r.version = risky.Release.Version
		}
	}
	return r, err
}

// CanBeReversed is false if the cluster-version operator is known never to take the way back: unforced, to another minor version.
func (r *Request) CanBeReversed() bool {
	return r.Update.Force || r.version == "" || release.SameMinor(r.From.Version, r.version)
}

func desired(cv *configv1.ClusterVersion) timeline.Release {
	return timeline.Release{Version: cv.Status.Desired.Version, Image: cv.Status.Desired.Image}
}

func releaseOf(update *configv1.Update) timeline.Release {
	if update == nil {
		return timeline.Release{}
	}
	return timeline.Release{Version: update.Version, Image: update.Image}
}

func fit(cv *configv1.ClusterVersion, target timeline.Release) error {
	const hint = "`upgradecheck watch` records and judges an upgrade that is under way"
	_, refusing := acknowledgement.Refusing(cv)
	standing := releaseOf(cv.Spec.DesiredUpdate)
	switch progressing := timeline.Condition(cv.Status.Conditions, configv1.OperatorProgressing); {
	case timeline.Installing(cv):
		return errors.New("the cluster is still installing")
	case cv.Status.History[0].State != configv1.CompletedUpdate || progressing.Status == configv1.ConditionTrue:
		return fmt.Errorf("the cluster is already upgrading to %s (%s); %s", desired(cv), words.Excerpt(progressing.Message), hint)
	case target.Is(desired(cv)):
		return fmt.Errorf("the cluster is already at %s; %s", desired(cv), hint)
	case standing != (timeline.Release{}) && !standing.Is(desired(cv)) && !refusing:
		return fmt.Errorf("the cluster is already upgrading: %s has been requested; %s", standing, hint)
	}
	return nil
}

func resolve(cv *configv1.ClusterVersion, target Target) (configv1.Update, error) {
	want := timeline.Release{Version: target.Version, Image: target.Image}
	var versions []string
	for _, available := range cv.Status.AvailableUpdates {
		if want.Is(timeline.Release{Version: available.Version, Image: available.Image}) {
			return configv1.Update{Version: available.Version, Image: cmp.Or(target.Image, available.Image), Force: target.Force}, nil
		}
		versions = append(versions, available.Version)
	}
	if target.Image != "" {
		return configv1.Update{Image: target.Image, Force: target.Force}, nil
	}
	if i := slices.IndexFunc(cv.Status.ConditionalUpdates, func(u configv1.ConditionalUpdate) bool { return u.Release.Version == target.Version }); i >= 0 {
		return configv1.Update{}, fmt.Errorf("%s is not recommended for this cluster; to accept its risks, use --to-image %s", target.Version, cv.Status.ConditionalUpdates[i].Release.Image)
	}
	return configv1.Update{}, fmt.Errorf("%s is not an available update (the cluster offers %s); use --to-image for any other release",
		target.Version, cmp.Or(strings.Join(versions, ", "), "none"))
}

// Reverse is the request for the way back. It is forced if this one is, and may interrupt an upgrade.
func (r *Request) Reverse() *Request {
	return &Request{
		From: r.release(), Update: configv1.Update{Version: r.From.Version, Image: r.From.Image, Force: r.Update.Force},
		client: r.client, reverses: true,
	}
}

// Send makes the request and records it, unless the cluster has become unfit since Prepare.
func (r *Request) Send(ctx context.Context, out *recording.Writer) error {
	entry := recording.Request{Sent: out.Now(), Version: r.Update.Version, Image: r.Update.Image, Force: r.Update.Force}
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		cv, err := r.client.Get(ctx, "version", metav1.GetOptions{})
		if err != nil {
			return err
		}
		entry.Generation = cv.Generation
		if r.sent && releaseOf(cv.Spec.DesiredUpdate) == r.release() {
			return nil // an earlier attempt got through after all
		}
		if err := fit(cv, r.release()); err != nil && !r.reverses {
			return err
		}
		entry.Generation, err = r.patch(ctx, cv, &r.Update)
		// After any other error, such as a timeout, the patch may have been applied.
		r.earlier = cv.Spec.DesiredUpdate
		r.sent = !apierrors.IsConflict(err) && !apierrors.IsForbidden(err) && !apierrors.IsInvalid(err)
		return err
	})
	if err == nil {
		out.Append(recording.Entry{Type: recording.TypeRequest, Request: &entry})
	}
	return err
}

// Accepted returns an error until ClusterVersion is on its way to the release.
func (r *Request) Accepted(ctx context.Context) error {
	cv, err := r.client.Get(ctx, "version", metav1.GetOptions{})
	if err == nil && !r.release().Is(desired(cv)) {
		return fmt.Errorf("the request for %s was not accepted", r.release())
	}
	return err
}

// patch applies only if ClusterVersion is still as it was read. It sends all
// four fields, since a merge would keep an earlier "force": true.
func (r *Request) patch(ctx context.Context, read *configv1.ClusterVersion, update *configv1.Update) (generation int64, err error) {
	type desiredUpdate struct {
		Architecture configv1.ClusterVersionArchitecture `json:"architecture"`
		Version      string                              `json:"version"`
		Image        string                              `json:"image"`
		Force        bool                                `json:"force"`
	}
	var value *desiredUpdate
	if update != nil {
		value = &desiredUpdate{update.Architecture, update.Version, update.Image, update.Force}
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return 0, err
	}
	body := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"spec":{"desiredUpdate":%s}}`, read.ResourceVersion, encoded)
	cv, err := r.client.Patch(ctx, "version", types.MergePatchType, body, metav1.PatchOptions{})
	if err != nil {
		return 0, err
	}
	return cv.Generation, nil
}
