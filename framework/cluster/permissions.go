package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// Permission is something that a command needs to be allowed.
type Permission = authorizationv1.ResourceAttributes

// ToRead is the permission to use these verbs on every required kind that the cluster has.
func (c *Cluster) ToRead(verbs ...string) []Permission {
	var permissions []Permission
	for _, kind := range kinds.All() {
		if kind.Required && c.Serves(kind) {
			permissions = append(permissions, Allow(kind.Group, kind.Resource, verbs...)...)
		}
	}
	return permissions
}

// Allow is the permission to use these verbs on a resource, in every namespace.
func Allow(group, resource string, verbs ...string) (permissions []Permission) {
	for _, verb := range verbs {
		permissions = append(permissions, Permission{Verb: verb, Group: group, Resource: resource})
	}
	return permissions
}

// May asks about one permission. The review is not stored by the cluster.
func (c *Cluster) May(ctx context.Context, p Permission) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	review, err := c.Kubernetes.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx,
		&authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &p}}, metav1.CreateOptions{})
	if err != nil {
		return false, fmt.Errorf("checking permissions at %s: %w", c.Server, err)
	}
	return review.Status.Allowed, nil
}

// Require names every permission that is missing.
func (c *Cluster) Require(ctx context.Context, permissions ...Permission) error {
	var missing []string
	for _, p := range permissions {
		allowed, err := c.May(ctx, p)
		if err != nil {
			return err
		}
		if !allowed {
			resource := strings.TrimSuffix(strings.TrimSuffix(p.Resource+"."+p.Group, ".")+"/"+p.Subresource, "/")
			missing = append(missing, p.Verb+" "+resource)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("missing permissions at %s: %s", c.Server, strings.Join(slices.Compact(missing), ", "))
	}
	return nil
}
