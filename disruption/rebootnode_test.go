package disruption

import (
	"cmp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type machines struct {
	nodes []*corev1.Node
	etcd  []corev1.Pod
}

// newMachines has three healthy members, a to c, and the worker w.
func newMachines() *machines {
	m := &machines{}
	for _, name := range []string{"a", "b", "c", "w"} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		node.Status.NodeInfo.BootID, node.Status.Conditions = name, []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		if m.nodes = append(m.nodes, node); name != "w" {
			node.Labels = map[string]string{"node-role.kubernetes.io/master": ""}
			m.addPod("etcd-"+name, name)
		}
	}
	return m
}

func (m *machines) addPod(name, node string) {
	m.etcd = append(m.etcd, corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PodSpec{NodeName: node},
		Status: corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
	})
}

func TestARebootIsRefusedOnAnyDoubt(t *testing.T) {
	const quorum, kernel = "would lose its quorum", "kernel"
	for name, c := range map[string]struct {
		change func(*machines)
		victim int
		want   string
	}{
		"all is well":                    {func(*machines) {}, 0, ""},
		"another member's node is down":  {func(m *machines) { m.nodes[1].Status.Conditions = nil }, 0, quorum},
		"another is cordoned":            {func(m *machines) { m.nodes[1].Spec.Unschedulable = true }, 0, quorum},
		"the victim itself is cordoned":  {func(m *machines) { m.nodes[0].Spec.Unschedulable = true }, 0, ""},
		"another member is unready":      {func(m *machines) { m.etcd[2].Status.Conditions = nil }, 0, quorum},
		"another member is missing":      {func(m *machines) { m.etcd = m.etcd[:2] }, 0, quorum},
		"another is about to be rolled":  {func(m *machines) { m.addPod("installer-7-c", "c") }, 0, quorum},
		"there are only two members":     {func(m *machines) { m.nodes = m.nodes[:2] }, 0, quorum},
		"a worker is no member":          {func(m *machines) { m.nodes[1].Status.Conditions = nil }, 3, ""},
		"the node is of kind":            {func(m *machines) { m.nodes[3].Spec.ProviderID = "kind://docker/kind/w" }, 3, kernel},
		"two nodes have one boot ID":     {func(m *machines) { m.nodes[3].Status.NodeInfo.BootID = "a" }, 3, kernel},
		"the node has no boot ID at all": {func(m *machines) { m.nodes[3].Status.NodeInfo.BootID = "" }, 3, kernel},
	} {
		m := newMachines()
		c.change(m)
		err := cmp.Or(ownsKernel(m.nodes[c.victim], m.nodes), keepsQuorum(m.nodes[c.victim], m.nodes, m.etcd))
		if (err == nil) != (c.want == "") || (err != nil && !strings.Contains(err.Error(), c.want)) {
			t.Errorf("when %s: %v, want %q", name, err, c.want)
		}
	}
}
