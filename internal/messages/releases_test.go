package messages

import (
	"fmt"
	"testing"
	"time"
)

// reading is what one parser makes of a line, as fmt prints it.
type reading struct {
	parse func(string) string
	want  string
}

func reads[T any](parse func(string) T, want string) reading {
	return reading{func(line string) string { return fmt.Sprint(parse(line)) }, want}
}

func finds[T any](parse func(string) (T, bool), want string) reading {
	return reading{func(line string) string { return fmt.Sprint(parse(line)) }, want + " true"}
}

// pending is what a log of one line leaves the drain waiting for.
func pending(line string) (pods []string) {
	for _, e := range PendingEvictions(line) {
		pods = append(pods, fmt.Sprintf("%s/%s node=%s evicted=%t", e.Namespace, e.Pod, e.Node, e.Evicted))
	}
	return pods
}

func applied(line string) string {
	manifest, answer, _ := ApplyError(line)
	return fmt.Sprintf("%v %s", manifest, answer)
}

func refusesDB(line string) bool { return EvictionRefused(line, "db-0") }

func loggedAt(line string) string {
	return LoggedAt(line, time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC)).Format(time.DateTime)
}

// The wording is each program's own, in a release that is known to have it. Names, digests and counts are shortened or replaced.
var realLines = []struct {
	program, release, line string
	readings               []reading
}{
	{"cluster-version operator", "4.5", "Unable to apply 4.5.1: the cluster operator dns has not yet successfully rolled out",
		[]reading{reads(OperatorsNamed, "[dns]")}},
	{"cluster-version operator", "4.5", "Some cluster operators are still updating: etcd, dns",
		[]reading{reads(OperatorsNamed, "[are etcd dns]"), reads(BlamesWait, "true")}},
	{"cluster-version operator", "4.8", "Working towards 4.8.1: 3 of 9 done, waiting up to 40 minutes on dns",
		[]reading{reads(OperatorsNamed, "[dns]")}},
	{"cluster-version operator", "4.8", "Unable to apply 4.8.1: wait has exceeded 40 minutes for these operators: dns, storage",
		[]reading{reads(OperatorsNamed, "[dns storage]")}},
	{"cluster-version operator", "4.14", "Cluster operators etcd, kube-apiserver are degraded",
		[]reading{reads(OperatorsNamed, "[etcd kube-apiserver]"), reads(BlamesWait, "false")}},
	{"cluster-version operator", "4.20", "Working towards 4.20.1: 12 of 31 done (38% complete), waiting on etcd, kube-apiserver",
		[]reading{reads(OperatorsNamed, "[etcd kube-apiserver]"), reads(WithoutCount, "on etcd, kube-apiserver")}},
	{"cluster-version operator", "4.20", "waiting on dns over 30 minutes and machine-config over 90 minutes which is longer than expected",
		[]reading{reads(OperatorsNamed, "[dns machine-config]"), reads(BlamesWait, "true")}},
	{"cluster-version operator", "4.20", "Cluster operator kube-storage-version-migrator is not available",
		[]reading{reads(OperatorsNamed, "[kube-storage-version-migrator]"), reads(BlamesWait, "false")}},
	{"cluster-version operator", "4.20", `Could not update deployment "openshift-cluster-version/cluster-version-operator" (5 of 31)`,
		[]reading{
			finds(RejectedManifest, "{deployment openshift-cluster-version cluster-version-operator}"),
			finds(AwaitedDeployment, "{deployment openshift-cluster-version cluster-version-operator}"),
			reads(OperatorsNamed, "[]"),
		}},
	{"cluster-version operator", "4.20", `Could not update clusterrolebinding "cluster-version-operator" (4 of 31)`,
		[]reading{finds(RejectedManifest, "{clusterrolebinding  cluster-version-operator}")}},
	{"cluster-version operator", "4.20", `Retrieving payload failed version="" image="example.com/release@sha256:c4" failure=The update cannot be verified: unable to verify sha256:c4 against keyrings: verifier-public-key`,
		[]reading{reads(Unverified, "true"), reads(CombinedEvent, "false")}},
	{"cluster-version operator", "4.20", `Retrieving and verifying payload version="4.20.0" image="example.com/release@sha256:49"`,
		[]reading{reads(Unverified, "false")}},
	{"cluster-version operator", "4.20", `Payload loaded version="4.20.0" image="example.com/release@sha256:49" architecture="amd64"`,
		[]reading{reads(MultiArch, "false")}},
	{"cluster-version operator", "4.20", "Multiple precondition checks failed:\n" +
		`* Precondition "ClusterVersionUpgradeable" failed because of "UpdateInProgress": An update is already in progress and the details are in the Progressing condition`,
		[]reading{finds(BlockingPrecondition, "{ClusterVersionUpgradeable UpdateInProgress An update is already in progress and the details are in the Progressing condition}")}},
	{"cluster-version operator", "4.20", "Multiple precondition checks failed:\n" +
		`* Precondition "ClusterVersionRecommendedUpdate" failed because of "NoChannel": Configured channel is unset` + "\n" +
		`* Precondition "ClusterVersionRollback" failed because of "LowDesiredVersion": 4.21.0 is less than the current target 4.22.0`,
		[]reading{finds(BlockingPrecondition, "{ClusterVersionRollback LowDesiredVersion 4.21.0 is less than the current target 4.22.0}")}},
	{"cluster-version operator", "4.20", `E1229 10:54:07.885820     180 task.go:128] "Unhandled Error" err="error running apply for configmap \"shop/a\" (15 of 25): configmaps \"a\" is forbidden: frozen" logger="UnhandledError"`,
		[]reading{reads(applied, `{configmap shop a} configmaps "a" is forbidden: frozen`)}},
	{"cluster-version operator", "4.20", `I1229 10:54:20.887963     180 sync_worker.go:1213] Update error 15 of 25: UpdatePayloadResourceForbidden Could not update configmap "shop/a" (15 of 25): the server has forbidden updates to this resource (*errors.StatusError: configmaps "a" is forbidden: frozen)`,
		[]reading{reads(applied, `{configmap shop a} configmaps "a" is forbidden: frozen`)}},

	{"Go", "1.26", "dial tcp: lookup api.example.com: i/o timeout", []reading{reads(ResolverFailed, "true"), reads(HostAnswered, "false")}},
	{"Go", "1.26", "dial tcp: lookup api.example.com on 192.0.2.1:53: read udp 192.0.2.1:53: read: connection refused", []reading{reads(ResolverFailed, "true"), reads(HostAnswered, "false")}},
	{"Go", "1.26", "dial tcp: lookup api.example.com on 192.0.2.1:53: no such host", []reading{reads(ResolverFailed, "false")}},
	{"Go", "1.26", "dial tcp 192.0.2.5:6443: connect: connection refused", []reading{reads(ResolverFailed, "false"), reads(HostAnswered, "true")}},

	{"machine-config daemon", "4.6", `failed to drain node (5 tries): timed out waiting for the condition: error when evicting pod "db-0": global timeout reached: 1m30s`,
		[]reading{reads(DrainFailed, "true"), reads(DrainFailedFiveTimes, "true"), reads(refusesDB, "false"), reads(pending, "[/db-0 node= evicted=false]")}},
	{"machine-config daemon", "4.6", `error when evicting pod "db-0": This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.`,
		[]reading{reads(SeveralBudgets, "true"), reads(BudgetRefuses, "false"), reads(refusesDB, "true")}},
	{"machine-config controller", "4.16", `error when evicting pods/"db-0" -n "shop" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.`,
		[]reading{reads(BudgetRefuses, "true"), reads(refusesDB, "true"), reads(pending, "[shop/db-0 node= evicted=false]")}},
	{"machine-config controller", "4.16", `node w1: Drain failed. Waiting 1 minute then retrying. Error message from drain: error when waiting for pod "db-0" in namespace "shop" to terminate: global timeout reached: 1m30s`,
		[]reading{reads(refusesDB, "false"), reads(pending, "[shop/db-0 node=w1 evicted=true]")}},
	{"machine-config controller", "4.16", `Node w1 is reporting: "failed to drain node: w1 after 1 hour. Please see machine-config-controller logs for more information"`,
		[]reading{reads(UndrainedNodes, "[w1]"), reads(DrainFailedFiveTimes, "false")}},
	{"machine-config controller", "4.8", "I0914 09:42:17.519084       1 leaderelection.go:278] failed to renew lease openshift-machine-config-operator/machine-config-controller: timed out waiting for the condition",
		[]reading{reads(LeaseLost, "true"), reads(LeaseAcquired, "false"), reads(loggedAt, "2021-09-14 09:42:17")}},
	{"machine-config operator", "4.8", "2021-09-14T09:37:31.691228291Z I0914 09:37:31.691191       1 leaderelection.go:253] successfully acquired lease openshift-machine-config-operator/machine-config",
		[]reading{reads(LeaseAcquired, "true"), reads(LeaseHeldByOther, "false"), reads(loggedAt, "2021-09-14 09:37:31")}},

	{"etcd operator", "4.14", `The master nodes not ready: node "m1.example.com" not ready since 2023-11-03 16:28:43 +0000 UTC because KubeletNotReady (container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady)`,
		[]reading{reads(UnreadyNodes, "[m1.example.com]"), reads(NoNetworkPlugin, "true")}},

	{"API server", "1.34", `Internal error occurred: failed calling webhook "mutation.gatekeeper.sh": failed to call webhook: no endpoints available for service "gatekeeper-webhook-service"`,
		[]reading{reads(FailedWebhook, "mutation.gatekeeper.sh"), reads(DenyingWebhook, "")}},
	{"API server", "1.34", `admission webhook "drain.example.com" denied the request: not now`,
		[]reading{reads(DenyingWebhook, "drain.example.com"), reads(FailedWebhook, "")}},
	{"API server", "1.34", `pods "trainer-a" is forbidden: exceeded quota: gpu, requested: pods=1, used: pods=4, limited: pods=4`,
		[]reading{reads(RefusingQuota, "gpu")}},
	{"API server", "1.34", `pods "bridge-a" is forbidden: failed quota: team-quota: must specify limits.cpu for: bridge`,
		[]reading{reads(RefusingQuota, "team-quota")}},
}

func TestRealLines(t *testing.T) {
	for _, c := range realLines {
		for i, r := range c.readings {
			if got := r.parse(c.line); got != r.want {
				t.Errorf("%s %s: reading %d of %q is %q, want %q", c.program, c.release, i+1, c.line, got, r.want)
			}
		}
	}
}
