package advice

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

// MachineConfigNamespace is where the pods run that drain an OpenShift cluster's nodes.
const MachineConfigNamespace = "openshift-machine-config-operator"

const cvoDeployment = "deployment/cluster-version-operator"

// Client writes command lines for oc or kubectl, that act on the cluster which was judged.
type Client struct {
	plain, hosted, hasCommand bool
	// selection has the user's --kubeconfig and --context.
	selection string
}

// For is the client of a recording's cluster.
func For(t *timeline.Timeline) Client {
	c := Client{plain: t.Plain(), hosted: t.Hosted, hasCommand: t.Command != nil}
	if t.Header != nil {
		c.selection = t.Header.Client.Flags()
	}
	return c
}

// Run fills each %s with an argument, quoted as one shell word.
func (c Client) Run(format string, args ...string) string {
	program := "oc"
	if c.plain {
		program = "kubectl"
	}
	return program + c.selection + " " + words.Command(format, args...)
}

// Get shows an object.
func (c Client) Get(object ref.Object) string {
	if object.Namespace == "" {
		return c.Run("get %s %s -o yaml", strings.ToLower(object.Kind), object.Name)
	}
	return c.Run("-n %s get %s %s -o yaml", object.Namespace, strings.ToLower(object.Kind), object.Name)
}

// Events lists those of a namespace.
func (c Client) Events(namespace string) string { return c.Run("-n %s get events", namespace) }

// DescribePod shows a pod with its events.
func (c Client) DescribePod(pod ref.Object) string {
	return c.Run("-n %s describe pod %s", pod.Namespace, pod.Name)
}

// DeletePod deletes a pod, and does not evict it.
func (c Client) DeletePod(pod ref.Object) string {
	return c.Run("-n %s delete pod %s", pod.Namespace, pod.Name)
}

// PreviousLog shows a container's output from before its last restart.
func (c Client) PreviousLog(pod ref.Object, container string) string {
	return c.Run("-n %s logs %s -c %s --previous", pod.Namespace, pod.Name, container)
}

// Uncordon makes a node schedulable.
func (c Client) Uncordon(node string) string {
	if c.plain {
		return c.Run("uncordon %s", node)
	}
	return c.Run("adm uncordon %s", node)
}

// KubeletLog shows a node's.
func (c Client) KubeletLog(node string) string {
	if c.plain {
		return words.Command("ssh %s journalctl -u kubelet", node)
	}
	return c.Run("adm node-logs %s -u kubelet", node)
}

// NodeJournal adds the container runtime's log, where that is known to be CRI-O.
func (c Client) NodeJournal(node string) string {
	if c.plain {
		return c.KubeletLog(node)
	}
	return c.KubeletLog(node) + " -u crio"
}

// CVOLog shows the cluster-version operator's.
func (c Client) CVOLog() string { return c.Run("-n %s logs "+cvoDeployment, acknowledgement.Namespace) }

// DrainLog shows the errors of whoever drains the nodes.
func (c Client) DrainLog() string {
	switch {
	case c.plain && c.hasCommand:
		return "grep evict upgrade-command.log"
	case c.plain:
		return "the output of whoever runs kubectl drain"
	}
	return c.Run("-n %s logs deployment/machine-config-controller -c machine-config-controller", MachineConfigNamespace)
}

// NamespaceOf is where a component of the control plane runs.
func (c Client) NamespaceOf(component string) string {
	if c.plain {
		return metav1.NamespaceSystem
	}
	return "openshift-" + component
}

// Gather collects a dump, and says what that does to the cluster.
func (c Client) Gather() string {
	if c.plain {
		return c.Run("cluster-info dump -A --output-directory dump") + " (it only reads)"
	}
	return c.Run("adm must-gather") + " (it only reads, but runs a pod on the cluster)"
}

// Caveat is a line to add to some advice that cannot be followed on this cluster as it stands, or "".
func (c Client) Caveat(advice string) string {
	if c.hosted && strings.Contains(advice, cvoDeployment) {
		return "\n(the control plane is hosted: its pods and their logs are in its namespace on the management cluster)"
	}
	return ""
}
