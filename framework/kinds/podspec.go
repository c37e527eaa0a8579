package kinds

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// keptPodSpec serves pods and the templates of workloads.
func keptPodSpec(spec corev1.PodSpec) corev1.PodSpec {
	kept := corev1.PodSpec{
		InitContainers:                keptContainers(spec.InitContainers),
		Containers:                    keptContainers(spec.Containers),
		Volumes:                       keptClaims(spec.Volumes),
		NodeName:                      spec.NodeName,
		NodeSelector:                  spec.NodeSelector,
		Affinity:                      requiredAffinity(spec.Affinity),
		Tolerations:                   lastingTolerations(spec.Tolerations),
		TopologySpreadConstraints:     requiredSpread(spec.TopologySpreadConstraints),
		Overhead:                      spec.Overhead,
		HostNetwork:                   spec.HostNetwork,
		RestartPolicy:                 spec.RestartPolicy,
		TerminationGracePeriodSeconds: spec.TerminationGracePeriodSeconds,
	}
	if spec.Resources != nil {
		kept.Resources = &corev1.ResourceRequirements{Requests: spec.Resources.Requests}
	}
	// Nearly every pod has the defaults of these two.
	if ptr.Deref(spec.Priority, 0) != 0 {
		kept.Priority = spec.Priority
	}
	if ptr.Deref(spec.PreemptionPolicy, "") == corev1.PreemptNever {
		kept.PreemptionPolicy = spec.PreemptionPolicy
	}
	return kept
}

func keptClaims(volumes []corev1.Volume) (kept []corev1.Volume) {
	for _, volume := range volumes {
		if claim := volume.PersistentVolumeClaim; claim != nil {
			kept = append(kept, corev1.Volume{Name: volume.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: claim}})
		}
	}
	return kept
}

func keptContainers(containers []corev1.Container) (kept []corev1.Container) {
	for _, c := range containers {
		own := corev1.Container{Name: c.Name, Image: c.Image, RestartPolicy: c.RestartPolicy}
		own.Resources.Requests = c.Resources.Requests
		for _, port := range c.Ports {
			if port.HostPort != 0 {
				own.Ports = append(own.Ports, corev1.ContainerPort{HostPort: port.HostPort, HostIP: port.HostIP, Protocol: port.Protocol})
			}
		}
		kept = append(kept, own)
	}
	return kept
}

// requiredAffinity drops preferences, which never keep a pod from a node.
func requiredAffinity(affinity *corev1.Affinity) *corev1.Affinity {
	if affinity == nil {
		return nil
	}
	var kept corev1.Affinity
	if own := affinity.NodeAffinity; own != nil && own.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		kept.NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: own.RequiredDuringSchedulingIgnoredDuringExecution}
	}
	if own := affinity.PodAffinity; own != nil && len(own.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
		kept.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: own.RequiredDuringSchedulingIgnoredDuringExecution}
	}
	if own := affinity.PodAntiAffinity; own != nil && len(own.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
		kept.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: own.RequiredDuringSchedulingIgnoredDuringExecution}
	}
	if kept == (corev1.Affinity{}) {
		return nil
	}
	return &kept
}

// ConditionTaint says whether a taint stands for the state of a node. Some clouds and users set others with the same prefix.
func ConditionTaint(key string) bool {
	return slices.Contains([]string{
		corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeUnschedulable, corev1.TaintNodeMemoryPressure,
		corev1.TaintNodeDiskPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeNetworkUnavailable, corev1.TaintNodeOutOfService,
	}, key)
}

// lastingTolerations drops those of a node's own troubles, which admission gives to every pod.
func lastingTolerations(tolerations []corev1.Toleration) (kept []corev1.Toleration) {
	for _, toleration := range tolerations {
		if !ConditionTaint(toleration.Key) || toleration.Key == corev1.TaintNodeUnschedulable {
			kept = append(kept, toleration)
		}
	}
	return kept
}

func requiredSpread(constraints []corev1.TopologySpreadConstraint) (kept []corev1.TopologySpreadConstraint) {
	for _, constraint := range constraints {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			kept = append(kept, constraint)
		}
	}
	return kept
}
