package facts

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/workloads"
)

// WorkloadOutage finds the one that began at a time.
func WorkloadOutage(v View, workload ref.Object, from time.Time) workloads.Outage {
	for _, outage := range v.Upgrade.Workloads.Outages {
		if outage.Workload == workload && outage.From.Equal(from) {
			return outage
		}
	}
	return workloads.Outage{}
}

// ServicesAt lists those that a URL leads to: by a node port, an address, or a name in the cluster's DNS.
func ServicesAt(v View, address *url.URL) (found []*corev1.Service) {
	for _, service := range timeline.At(v.Now, timeline.Of[corev1.Service](v.Timeline).All()) {
		hosts := append([]string{service.Spec.ClusterIP}, service.Spec.ExternalIPs...)
		for _, ingress := range service.Status.LoadBalancer.Ingress {
			hosts = append(hosts, ingress.IP, ingress.Hostname)
		}
		byName := strings.HasPrefix(address.Hostname()+".", service.Name+"."+service.Namespace+".svc.")
		byPort := slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool {
			return port.NodePort != 0 && strconv.Itoa(int(port.NodePort)) == address.Port()
		})
		if byName || byPort || slices.Contains(hosts, address.Hostname()) {
			found = append(found, service)
		}
	}
	return found
}
