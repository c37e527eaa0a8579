package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/machineconfig"
)

// Uninstall removes all that Install put on a cluster, and uncordons the nodes that the stand-ins cordoned. It says whether
// there was anything; with dryRun it only says so. It goes by the lab's own label alone.
func Uninstall(ctx context.Context, config *rest.Config, dryRun bool) (found bool, err error) {
	clients, err := kube.ConnectTo(config)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	removals, err := leftovers(ctx, clients)
	if err != nil || len(removals) == 0 || dryRun {
		return len(removals) > 0, err
	}
	// Until all is gone, since a stand-in may act once more before it loses its rights.
	return true, kube.Until(ctx, func() error {
		removals, err := leftovers(ctx, clients)
		for _, removal := range removals {
			err = cmp.Or(err, removal.remove(), fmt.Errorf("%s is still there", removal.what))
		}
		return err
	})
}

type removal struct {
	what   string
	remove func() error
}

// leftovers lists the stand-ins' rights first. What we may not list, we cannot have installed.
func leftovers(ctx context.Context, clients *kube.Clients) (all []removal, err error) {
	ours := metav1.ListOptions{LabelSelector: kube.OwnedLabel}
	note := func(kind string, remove func(context.Context, string, metav1.DeleteOptions) error) func(runtime.Object, error) {
		return func(list runtime.Object, listErr error) {
			if listErr != nil && !apierrors.IsForbidden(listErr) {
				err = errors.Join(err, listErr)
			} else if listErr == nil {
				_ = meta.EachListItem(list, func(item runtime.Object) error { // the visitor does not fail
					name := item.(metav1.Object).GetName()
					all = append(all, removal{kind + " " + name, func() error { return remove(ctx, name, metav1.DeleteOptions{}) }})
					return nil
				})
			}
		}
	}
	bindings := clients.RbacV1().ClusterRoleBindings()
	namespaces := clients.CoreV1().Namespaces()
	events := clients.CoreV1().Events(metav1.NamespaceDefault)
	note("ClusterRoleBinding", bindings.Delete)(bindings.List(ctx, ours))
	nodes, nodesErr := clients.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if nodesErr == nil {
		nodes.Items = slices.DeleteFunc(nodes.Items, func(node corev1.Node) bool { return node.Annotations[kube.OwnedLabel] == "" })
	}
	// The mark stays on a node while a stand-in could still cordon it.
	if len(all) == 0 {
		note("the lab's mark on node", func(ctx context.Context, name string, _ metav1.DeleteOptions) error {
			return changeNode(ctx, clients, name, machineconfig.Restore)
		})(nodes, nodesErr)
	}
	note("namespace", namespaces.Delete)(namespaces.List(ctx, ours))
	note("CRD", clients.CRDs().Delete)(clients.CRDs().List(ctx, ours))
	note("event", events.Delete)(events.List(ctx, ours))
	return all, err
}
