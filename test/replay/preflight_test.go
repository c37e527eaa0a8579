package replay

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/run"
)

type results = map[string]check.Outcome

// preflightCase is a departure from newCluster, and its right answer.
type preflightCase struct {
	name, to string
	change   func(*cluster)
	want     expectation
	// blocked are the nodes that do not drain.
	blocked []string
}

const (
	apart     = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}}"
	onW1      = "nodeSelector: {kubernetes.io/hostname: w1}"
	newPods   = "rules: [{apiGroups: [''], operations: [CREATE], resources: [pods]}]"
	evictions = "rules: [{apiGroups: [''], operations: [CREATE], resources: [pods/eviction]}]"
)

func blocks(causes ...string) expectation { return expectation{Exit: 1, Causes: causes} }

func warns(causes ...string) expectation { return expectation{Causes: causes} }

func (want expectation) saying(phrases ...string) expectation {
	want.Says = phrases
	return want
}

func (want expectation) never(phrases ...string) expectation {
	want.Never = phrases
	return want
}

func (want expectation) in(name string, outcome check.Outcome) expectation {
	want.Checks = results{name: outcome}
	return want
}

var placementCases = []preflightCase{
	{name: "an ordinary cluster", change: func(*cluster) {}, want: warns().saying("Looked at 4 nodes, 5 pods and 2 PDBs", "Book 20m.")},
	{name: "a taint that only looks like a node's condition", change: func(c *cluster) {
		c.app("shop/db", "w1", "w2").budget(1).with("tolerations: [{key: node.kubernetes.io/lifecycle, operator: Exists}]")
		c.nodes[2].Spec.Taints = []corev1.Taint{{Key: "node.kubernetes.io/lifecycle", Effect: corev1.TaintEffectPreferNoSchedule}}
		c.nodes[3].Spec.Taints = c.nodes[2].Spec.Taints
	}},
	{name: "each waits for its own node", change: func(c *cluster) { c.app("shop/db", "w1", "w2", "w3").with(apart).budget(2) }},
	{
		name: "no memory for a third", change: func(c *cluster) { c.app("shop/db", "w1", "w1", "w2", "w2", "w3", "w3").needs("1500m").budget(5) },
		want: blocks("PodUnschedulable shop/db-0 confirmed").saying("too little cpu free", "w1: cordoned"), blocked: []string{"w1", "w2", "w3"},
	},
	{name: "room for a third", change: func(c *cluster) { c.app("shop/db", "w1", "w1", "w2", "w2", "w3", "w3").needs("1").budget(5) }},
	{
		name: "others fill the room, and might move", blocked: []string{"w1"},
		change: func(c *cluster) {
			c.app("shop/db", "w1", "w1").needs("2").budget(1)
			c.app("shop/batch", "w2", "w3").needs("3")
		},
		want: blocks("PodUnschedulable shop/db-0 likely"),
	},
	{name: "pods of a lower priority make way", change: func(c *cluster) {
		c.app("shop/db", "w1", "w1").needs("2").budget(1)
		c.app("kube-system/placeholder", "w2", "w3").needs("3").with("priority: -1")
	}},
	{
		name: "an autoscaler may add room",
		change: func(c *cluster) {
			c.app("shop/db", "w1", "w1").needs("2").budget(1)
			c.app("shop/batch", "w2", "w3").needs("3")
			c.app("kube-system/cluster-autoscaler", "w2")
		},
		want: warns("PodUnschedulable shop/db-0 likely").saying("may block", "perhaps not"),
	},
	{name: "a cloud adds a node first", change: func(c *cluster) {
		c.app("shop/db", "w1", "w1", "w2", "w2", "w3", "w3").needs("1500m").budget(5)
		for _, node := range c.nodes[1:] {
			node.Labels["eks.amazonaws.com/nodegroup"] = "main"
		}
	}},
	{
		name: "a cloud deletes the node of a local volume",
		change: func(c *cluster) {
			c.app("shop/db", "w1", "w2").pinnedByVolumes()
			c.nodes[1].Labels["eks.amazonaws.com/nodegroup"] = "main"
		},
		want: blocks("VolumeUnavailable shop/db-0 likely", "WorkloadUnavailable shop/db likely"),
	},
	{
		name: "two local volumes on one node", change: func(c *cluster) { c.app("shop/db", "w2", "w2", "w3").pinnedByVolumes().budget(2) },
		want: blocks("PodUnschedulable shop/db-0 confirmed").saying("its volume's reach"), blocked: []string{"w2"},
	},
	{
		name: "a host port that others use", blocked: []string{"w1"},
		change: func(c *cluster) {
			c.app("shop/db", "w1", "w1").budget(1).with("containers: [{name: main, ports: [{hostPort: 80}]}]").pods[1].Spec.Containers[0].Ports[0].HostPort = 81
			c.app("edge/agent", "w2", "w3").ownedBy("apps/v1", "DaemonSet").with("containers: [{name: main, ports: [{hostPort: 80}, {hostPort: 81}]}]")
		},
		want: blocks("PodUnschedulable shop/db-0 likely").saying("host port"),
	},
	{
		name: "a spread that counts the cordoned node", blocked: []string{"w1", "w2", "w3"},
		change: func(c *cluster) {
			c.app("shop/db", "w1", "w1", "w2", "w2", "w3", "w3").budget(5).with(`topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: db}}}]`)
			for _, node := range c.nodes[1:] {
				node.Labels["zone"] = node.Name
			}
		},
		want: blocks("PodUnschedulable shop/db-0 likely").saying("topology spread"),
	},
	{
		name: "a label was removed long ago", change: func(c *cluster) { c.app("kube-system/gpu", "w1").with("nodeSelector: {gpu: 'yes'}") },
		want: blocks("PodUnschedulable kube-system/gpu-0 confirmed").in("find a node again", check.Fail).saying("even once all are back"),
	},
	{name: "its replacement tolerates the cordon", change: func(c *cluster) {
		c.app("shop/db", "w1", "w1").with(onW1).with("tolerations: [{operator: Exists}]").budget(1)
	}},
	{
		name: "the template has changed since",
		change: func(c *cluster) {
			c.app("kube-system/db", "w1", "w2").ownedBy("apps/v1", "StatefulSet")
			c.parse(kinds.StatefulSet, `{metadata: {namespace: kube-system, name: db}, status: {replicas: 2, readyReplicas: 2},
  spec: {replicas: 2, updateStrategy: {type: OnDelete}, template: {spec: {containers: [{name: main}], nodeSelector: {gone: 'yes'}}}}}`)
		},
		want: blocks("PodUnschedulable kube-system/db-0 confirmed"),
	},
}

var budgetCases = []preflightCase{
	{
		name: "a peer has long been unready", change: func(c *cluster) { c.app("shop/db", "w3", "w1").unready(time.Hour).budget(1) },
		want: blocks("BudgetPeerUnready shop/db-0 likely"), blocked: []string{"w1"},
	},
	{
		name: "an unready peer has no owner", blocked: []string{"w1"},
		change: func(c *cluster) {
			c.app("shop/db", "w3", "w1").unready(time.Hour).budget(1).pods[0].OwnerReferences = nil
		},
		want: blocks("BudgetPeerUnready shop/db-0 likely").saying("it has no owner, so nothing recreates it").never("afresh"),
	},
	{
		name: "a PDB selects only the primary", blocked: []string{"w1"},
		change: func(c *cluster) {
			db := c.app("shop/db", "w1", "w2", "w3").ownedBy("apps/v1", "StatefulSet").budget(1)
			db.pods[0].Labels["role"] = "primary"
			db.pdb.Spec.Selector.MatchLabels["role"] = "primary"
			db.pdb.Status = policyv1.PodDisruptionBudgetStatus{ExpectedPods: 1, CurrentHealthy: 1, DesiredHealthy: 1}
			c.parse(kinds.StatefulSet, "{metadata: {namespace: shop, name: db}, spec: {replicas: 3}, status: {replicas: 3, updatedReplicas: 3, readyReplicas: 3}}")
		},
		want: blocks("BudgetImpossible shop/db confirmed"),
	},
	{
		name: "a peer is only starting", change: func(c *cluster) { c.app("shop/db", "w3", "w1").unready(10 * time.Second).budget(1) },
		want: warns("BudgetPeerUnready shop/db-0 likely").saying("may block"),
	},
	{
		name: "bare pods under a PDB", blocked: []string{"w2"},
		change: func(c *cluster) {
			c.app("shop/db", "w1", "w2").budget(1).each(func(pod *corev1.Pod) { pod.OwnerReferences = nil })
		},
		want: blocks("PodNotReplaced shop/db-0 likely").saying("never lets pod db-1 leave w2"),
	},
	{
		name: "its controller cannot count", blocked: []string{"w1", "w2"},
		change: func(c *cluster) {
			pdb := c.app("shop/db", "w1", "w2").ownedBy("example.com/v1", "Database").budget(0).pdb
			pdb.Spec = policyv1.PodDisruptionBudgetSpec{Selector: pdb.Spec.Selector, MaxUnavailable: new(intstr.FromInt32(1))}
			pdb.Status = policyv1.PodDisruptionBudgetStatus{Conditions: []metav1.Condition{{Type: "DisruptionAllowed", Reason: "SyncFailed"}}}
		},
		want: blocks("BudgetImpossible shop/db confirmed").saying("a whole number in minAvailable"),
	},
	{
		name: "an autoscaler would undo a scale", blocked: []string{"w1"},
		change: func(c *cluster) {
			c.app("shop/db", "w1").ownedBy("apps/v1", "StatefulSet").budget(1)
			c.parse(kinds.HorizontalPodAutoscaler, "{metadata: {namespace: shop, name: scaler}, spec: {scaleTargetRef: {kind: StatefulSet, name: db}}}")
		},
		want: blocks("BudgetImpossible shop/db confirmed").saying("minReplicas of HorizontalPodAutoscaler scaler"),
	},
	{
		name: "a pod has been terminating for hours", blocked: []string{"w2"},
		change: func(c *cluster) {
			pod := c.app("shop/db", "w2").pods[0]
			pod.DeletionTimestamp = new(metav1.NewTime(epoch.Add(-3 * time.Hour)))
			pod.Finalizers = []string{"example.com/backup"}
		},
		want: blocks("PodStuckTerminating shop/db-0 likely"),
	},
	{
		name: "an unknown operator may lift it", change: func(c *cluster) { c.app("shop/db", "w1").budget(1).managedBy("example.com/v1", "Database") },
		want: blocks("BudgetImpossible shop/db likely").saying("may lift it", "budgetOwners").never("patch pdb"), blocked: []string{"w1"},
	},
	{
		name: "Kafka with no Drain Cleaner", blocked: []string{"w1", "w2", "w3"},
		change: func(c *cluster) {
			c.app("shop/bus", "w1", "w2", "w3").budget(3).managedBy("kafka.strimzi.io/v1beta2", "Kafka")
			c.webhook("shop", "other", "failurePolicy: Ignore")
		},
		want: blocks("BudgetImpossible shop/bus confirmed").saying("in Kafka shop/bus, run the Strimzi Drain Cleaner").never("patch pdb"),
	},
	{
		name: "Elasticsearch is not green", blocked: []string{"w1", "w2"},
		change: func(c *cluster) {
			c.app("shop/search", "w1", "w2").budget(2).managedBy("elasticsearch.k8s.elastic.co/v1", "Elasticsearch")
		},
		want: blocks("BudgetImpossible shop/search confirmed").saying("green").never("patch pdb", "one more replica"),
	},
	{
		name: "Ceph has not healed", change: func(c *cluster) { c.app("rook-ceph/rook-ceph-osd-host-w1", "w1").budget(1) },
		want: blocks("BudgetImpossible rook-ceph/rook-ceph-osd-host-w1 likely").saying("get Ceph healthy").never("patch pdb"), blocked: []string{"w1"},
	},
	{name: "Longhorn has other replicas", change: func(c *cluster) { longhorn(c, "w1", "w2") }},
	{
		name: "Longhorn has a last replica", change: func(c *cluster) { longhorn(c, "w1") },
		want: blocks("BudgetImpossible longhorn-system/manager confirmed").saying("last healthy replica of volume data").never("patch pdb"), blocked: []string{"w1"},
	},
	{name: "Longhorn may give up a last replica", change: func(c *cluster) {
		longhorn(c, "w1")
		c.parse(kinds.LonghornSetting, "{metadata: {namespace: longhorn-system, name: node-drain-policy}, value: always-allow}")
	}},
	{name: "a standby moves away first", change: func(c *cluster) { postgres(c, "w1", "w1") }},
	{
		name: "a standby cannot move away", change: func(c *cluster) { postgres(c, "w1", "w1").with(onW1) },
		want: blocks("BudgetImpossible shop/db-primary likely").saying("spec.instances").never("patch pdb"), blocked: []string{"w1"},
	},
}

func longhorn(c *cluster, replicas ...string) {
	manager := c.app("longhorn-system/manager", "w1").ownedBy("longhorn.io/v1beta2", "InstanceManager").budget(1)
	manager.pods[0].Labels["longhorn.io/component"] = "instance-manager"
	manager.pdb.Spec.Selector.MatchLabels["longhorn.io/component"] = "instance-manager"
	for _, node := range replicas {
		c.parse(kinds.LonghornReplica, fmt.Sprintf("{metadata: {namespace: longhorn-system, name: data-%s}, spec: {volumeName: data, nodeID: %[1]s, healthyAt: then}}", node))
	}
}

// postgres has its primary on the first node.
func postgres(c *cluster, nodes ...string) *app {
	db := c.app("shop/db", nodes...).budget(1).managedBy("postgresql.cnpg.io/v1", "Cluster")
	db.pdb.Name = "db-primary"
	db.pdb.Spec.Selector.MatchLabels["role"] = "primary"
	db.pdb.Status = policyv1.PodDisruptionBudgetStatus{ExpectedPods: 1, CurrentHealthy: 1, DesiredHealthy: 1}
	db.pods[0].Labels["role"] = "primary"
	return db.each(func(pod *corev1.Pod) { pod.Labels["cnpg.io/cluster"] = "db" })
}

func vm(c *cluster, strategy, migratable string) *app {
	c.parse(kinds.VirtualMachineInstance, fmt.Sprintf(
		"{metadata: {namespace: vms, name: erp}, spec: {evictionStrategy: %s}, status: {conditions: [{type: LiveMigratable, status: '%s'}]}}", strategy, migratable))
	return c.app("vms/erp", "w1").ownedBy("kubevirt.io/v1", "VirtualMachineInstance")
}

var workloadCases = []preflightCase{
	{
		name: "single replicas are one entry for each namespace",
		change: func(c *cluster) {
			c.app("shop/cart", "w1")
			c.app("shop/till", "w2")
			c.app("wiki/pages", "w3", "w3")
		},
		want: warns("WorkloadUnavailable shop/cart confirmed", "WorkloadUnavailable wiki/pages confirmed").in("keep a ready pod", check.Warn).saying("takes down shop/till"),
	},
	{
		name: "a bare pod", change: func(c *cluster) { c.app("shop/notebook", "w1").pods[0].OwnerReferences = nil },
		want: warns("PodNotReplaced shop/notebook-0 confirmed"),
	},
	{name: "a Job's pod", change: func(c *cluster) { c.app("shop/import", "w1").ownedBy("batch/v1", "Job") }},
	{name: "a VM is shut down", change: func(c *cluster) { vm(c, "LiveMigrateIfPossible", "False") }, want: warns("WorkloadUnavailable vms/erp confirmed")},
	{name: "a VM migrates", change: func(c *cluster) { vm(c, "LiveMigrate", "True") }},
	{
		name: "a VM has nowhere to migrate to", change: func(c *cluster) { vm(c, "LiveMigrate", "True").with(onW1) },
		want: blocks("PodUnschedulable vms/erp-0 confirmed"), blocked: []string{"w1"},
	},
	{
		name: "a VM was not collected", change: func(c *cluster) { c.app("vms/erp", "w1").ownedBy("kubevirt.io/v1", "VirtualMachineInstance") },
		want: warns().in("budgets allow", check.Warn).saying("get virtualmachineinstances"),
	},
}

var webhookCases = []preflightCase{
	{
		name: "a dead webhook on new pods", change: func(c *cluster) { c.app("policy/gate", "w1").unready(time.Hour).serves(newPods) },
		want: blocks("WebhookFailing gate confirmed").in("webhooks keep a server", check.Fail).saying("no ready pod"), blocked: []string{"w2"},
	},
	{
		name: "a webhook on evictions has lost its Service", blocked: []string{"w1"},
		change: func(c *cluster) {
			c.parse(kinds.Service, "{metadata: {namespace: default, name: kubernetes}}")
			c.webhook("policy", "gate", evictions)
		},
		want: blocks("WebhookFailing gate confirmed").saying("does not exist"),
	},
	{name: "Services were not collected", change: func(c *cluster) { c.webhook("policy", "gate", newPods) }, want: warns().in("webhooks keep", check.Skip)},
	{name: "a dead webhook fails open", change: func(c *cluster) { c.app("policy/gate").serves(newPods + ", failurePolicy: Ignore") }},
	{name: "a dead webhook on its own kinds", change: func(c *cluster) {
		c.app("policy/gate").serves("rules: [{apiGroups: [example.com], operations: ['*'], resources: ['*']}]")
	}},
	{name: "a dead webhook on no namespace with pods", change: func(c *cluster) {
		c.app("policy/gate").serves(newPods + ", namespaceSelector: {matchLabels: {gated: 'yes'}}")
	}},
	{
		name: "a dead webhook has conditions", change: func(c *cluster) { c.app("policy/gate").serves(newPods + ", matchConditions: [{name: some}]") },
		want: warns("WebhookFailing gate likely"),
	},
	{name: "a webhook that guards itself has a PDB", change: func(c *cluster) { c.app("policy/gate", "w1", "w1").budget(1).serves(newPods) }},
	{
		name: "a webhook on one node spares itself",
		change: func(c *cluster) {
			c.app("policy/gate", "w2").serves(newPods + ", namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: default}}")
		},
		want: warns("WebhookFailing gate confirmed").saying("while w2 drains"),
	},
}

var targetCases = []preflightCase{
	{name: "hops of one minor each", to: "1.34,v1.35.2", change: func(*cluster) {}, want: warns().saying("for 1.34 and then v1.35.2", "each of the 2 hops")},
	{name: "a later hop skips one", to: "1.34,1.36", change: func(*cluster) {}, want: blocks("VersionSkew kube-api confirmed").in("suit the target", check.Fail).saying("1.35 first")},
	{name: "a downgrade", to: "1.32.9", change: func(*cluster) {}, want: blocks("VersionSkew kube-api confirmed")},
	{name: "an old kubelet, and a patch", to: "1.33.9", change: oldKubelet},
	{name: "an old kubelet, and no target", change: oldKubelet, want: warns("VersionSkew w3 confirmed")},
	{
		name: "cgroup v1", to: "1.34,1.35",
		change: func(c *cluster) {
			c.parse(kinds.Event, "{metadata: {namespace: default, name: w1.1}, type: Warning, reason: CgroupV1, involvedObject: {kind: Node, name: w1}}")
		},
		want: blocks("NodeUpdateFailed w1 likely"),
	},
	{
		name: "the API server has long been unready", change: func(c *cluster) { c.server.unready(time.Hour) },
		want: blocks("ControlPlaneComponentFailing kube-system/kube-apiserver-cp likely").in("kube-system are healthy", check.Fail),
	},
}

func oldKubelet(c *cluster) { c.nodes[3].Status.NodeInfo.KubeletVersion = "v1.30.2" }

var preflightCases = slices.Concat(placementCases, budgetCases, workloadCases, webhookCases, targetCases)

func TestPreflight(t *testing.T) {
	for _, c := range preflightCases {
		t.Run(c.name, func(t *testing.T) {
			planned := newCluster()
			c.change(planned)
			r := explainPaths(t, &c.to, planned.dump(), "-")
			c.want.verify(t, r)
			var blocked []string
			for _, node := range r.Forecast.Nodes {
				if !node.Drains {
					blocked = append(blocked, node.Name)
				}
				if !node.Drains && node.Cause == nil {
					t.Errorf("%s is blocked, and has no cause", node.Name)
				}
			}
			if !slices.Equal(blocked, c.blocked) {
				t.Errorf("%v do not drain, want %v", blocked, c.blocked)
			}
		})
	}
}

func TestAConfigAddsToTheOwnersOfPDBs(t *testing.T) {
	c := newCluster()
	c.app("shop/db", "w1").budget(1).managedBy("example.com/v1", "Database")
	settings := must(config.Default().With("config", []byte("budgetOwners: [{operator: ours, owner: Database.example.com, lifts: always}]")))
	evidence := must(run.Load([]string{"-"}, c.dump()))
	expectation{}.verify(t, must(run.JudgePreflight(evidence.Timeline, settings, nil, check.Selection{})))
}

func TestPreflightNeedsTheNodesThePodsAndThePDBs(t *testing.T) {
	for _, kind := range []*kinds.Kind{kinds.Pod, kinds.PodDisruptionBudget, kinds.Node} {
		c := newCluster()
		c.objects = slices.DeleteFunc(c.objects, func(object kinds.Object) bool { return object.GetObjectKind().GroupVersionKind().Kind == kind.Kind })
		dir := t.TempDir()
		must(0, os.WriteFile(filepath.Join(dir, "all.json"), must(io.ReadAll(c.dump())), 0o600))
		expectation{Exit: 3, Says: []string{"not all " + kind.Resource + " were collected", "kubectl get nodes,"}}.verify(t, explainPaths(t, new(""), nil, dir))
		if kind == kinds.PodDisruptionBudget {
			must(0, os.WriteFile(filepath.Join(dir, "pdb.yaml"), []byte("apiVersion: v1\nitems: []\nkind: List\n"), 0o600))
			expectation{}.verify(t, explainPaths(t, new(""), nil, dir))
		}
	}
}

// dumpCases are in testdata/preflight.
var dumpCases = []preflightCase{
	{name: "addon-max-version", to: "4.19.9", want: blocks("AddOnIncompatible storage/array-operator.v4.17.6 confirmed").in("Add-ons support", check.Fail)},
	{name: "ceph-swaps-its-budgets", to: "4.19.14", want: warns("WorkloadUnavailable rook-ceph/rook-ceph-operator confirmed")},
	{name: "kafka-with-drain-cleaner", to: "1.34.1"},
	{name: "kubelet-too-old", to: "1.34.1", want: blocks("VersionSkew node-4 confirmed")},
	{name: "mesh-one-replica", to: "1.33.5", want: blocks("BudgetImpossible istio-system/istiod confirmed").saying("autoscaleMin")},
	{name: "ordinary-cluster", to: "4.19.9"},
	{name: "ordinary-cluster", to: "4.19.9,4.20.1", want: blocks("AddOnIncompatible backup/backup-operator.v2.4.0 confirmed").saying("blocks the upgrade to 4.20.1")},
	{name: "ordinary-cluster", to: "4.18.24,4.20.1", want: blocks("PreconditionFailed version confirmed", "AddOnIncompatible backup/backup-operator.v2.4.0 confirmed")},
	{name: "ordinary-cluster", to: "4.19.8", want: blocks("RequestInvalid version confirmed").in("on offer", check.Fail).saying("4.18.24 and 4.19.9")},
	{name: "pair-pinned-to-one-node", to: "4.19.14", want: blocks("PodUnschedulable payments/signer-8v96dl79h6-dhcxh confirmed").saying("example.com/hsm")},
	{name: "postgres-one-instance", to: "4.19.14", want: blocks("BudgetImpossible wiki/wiki-db-primary confirmed").never("patch pdb")},
	{name: "postgres-switches-over", to: "4.19.14"},
	{
		name: "removed-api-in-use", to: "4.19.9",
		want: blocks("RemovedAPIInUse flowschemas.v1beta3.flowcontrol.apiserver.k8s.io confirmed").in("target removes", check.Fail).saying("cluster-scanner").never("garbage"),
	},
	{name: "removed-api-in-use", to: "4.18.24"},
	{name: "update-risk-applies", to: "4.19.14", want: warns("UpdateRisk version confirmed").saying("BondedLinksStayDown").never("CloudDisksDetachLate")},
	{name: "vm-cannot-migrate", to: "4.20.5", want: blocks("EvictionDenied vms/licence-server confirmed").saying("ReadWriteMany")},
	{name: "vms-migrate", to: "4.18.24"},
	{name: "waits-for-its-own-node", to: "4.19.14"},
	{name: "webhook-guards-itself", to: "1.34.1", want: blocks("WebhookFailing image-policy likely")},
}

func TestPreflightOfDumps(t *testing.T) {
	for _, c := range dumpCases {
		t.Run(c.name+" to "+c.to, func(t *testing.T) {
			c.want.verify(t, explainPaths(t, &c.to, nil, "testdata/preflight/"+c.name+".tar.xz"))
		})
	}
}

func TestAFailedProbeLeadsToItsWorkloadAndTheDrain(t *testing.T) {
	r := explainPaths(t, nil, nil, "testdata/kubeadm/one-replica-app-probed.jsonl.gz")
	blocks("WorkloadUnavailable shop/cart likely").saying("from the drain of shop-worker, so cart did not answer").verify(t, r)
}
