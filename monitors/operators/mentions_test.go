package operators

import (
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

func TestNamedInKnowsEachReleasesWording(t *testing.T) {
	var tl timeline.Timeline
	for _, name := range []string{"dns", "etcd", "machine-config", "storage"} {
		tl.Add(recording.Entry{Object: &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: name}}})
	}
	for message, want := range map[string]string{
		"Working towards 4.20.1: 12 of 31 done (38% complete), waiting on etcd, dns":                      "etcd dns",
		"Working towards 4.8.1: 3 of 9 done, waiting up to 40 minutes on dns":                             "dns",
		"waiting on dns over 30 minutes and machine-config over 90 minutes which is longer than expected": "dns machine-config",
		"Unable to apply 4.8.1: wait has exceeded 40 minutes for these operators: dns, storage":           "dns storage",
		"Unable to apply 4.5.1: the cluster operator dns has not yet successfully rolled out":             "dns",
		"Some cluster operators are still updating: etcd, dns":                                            "etcd dns",
		"Cluster operators dns, etcd are degraded":                                                        "dns etcd",
		"Cluster operator kube-storage-version-migrator is not available":                                 "",
		`Could not update deployment "openshift-dns-operator/dns-operator" (5 of 31)`:                     "",
	} {
		if got := strings.Join(NamedIn(&tl, message), " "); got != want {
			t.Errorf("%q names %q, want %q", message, got, want)
		}
	}
}
