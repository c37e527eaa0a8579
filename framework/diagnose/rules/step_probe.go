package rules

import (
	"net/url"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/monitors/workloads"
)

// probedWorkloadWentDown leads from the outage of a probed URL to the workload that was down then.
var probedWorkloadWentDown = Rule{Explains: Kinds{symptom.Outage}, Look: findWorkloadBehindProbe}

func findWorkloadBehindProbe(v View, s Symptom) []Finding {
	backend := s.Subject.Name
	address, err := url.Parse(string(v.Upgrade.Config.Probe.URLs[config.ProbeName(backend)]))
	if err != nil || v.Header.Endpoint(backend).Role != recording.RoleURL {
		return nil
	}
	finding := Finding{
		Links:       facts.ProbeLinks(v, backend, v.CLI.Run("get events -A --field-selector %s", "type=Warning")),
		Consequence: ", so " + backend + " did not answer",
		Victims:     []ref.Object{s.Subject},
	}
	outages := outagesDuring(v)
	services := facts.ServicesAt(v, address)
	behindService := slices.DeleteFunc(slices.Clone(outages), func(outage workloads.Outage) bool { return !servedBy(v, outage, services) })
	named := slices.DeleteFunc(slices.Clone(outages), func(outage workloads.Outage) bool {
		return outage.Workload.Name != backend && !strings.HasPrefix(address.Hostname(), outage.Workload.Name+".")
	})
	switch {
	case len(behindService) > 0:
		outages = behindService
	case len(named) > 0:
		outages = named
		finding.Inferred = true
	default:
		return nil // on a real cluster some workload is down at every drain, so the time alone shows nothing
	}
	finding.Next = []Symptom{symptom.WorkloadDown.Of(outages[0].Workload).During(outages[0].Span)}
	return diagnose.Found(finding)
}

// outagesDuring lists those that began no later than the view's span did, and reach into it.
func outagesDuring(v View) (during []workloads.Outage) {
	// A pod may stop answering before the cluster hears of it.
	latest := v.Span.From.Add(v.Upgrade.Config.Probe.Timeout.Duration + diagnose.WatchLag)
	for _, outage := range v.Upgrade.Workloads.Outages {
		if !outage.From.After(latest) && outage.To.After(v.Span.From) {
			during = append(during, outage)
		}
	}
	return during
}

func servedBy(v View, outage workloads.Outage, services []*corev1.Service) bool {
	pod := v.Pods.Series(outage.Workload.Namespace, outage.Pod).AtOrFirst(time.Time{})
	return pod != nil && slices.ContainsFunc(services, func(service *corev1.Service) bool {
		selects := len(service.Spec.Selector) > 0 && labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels))
		return service.Namespace == pod.Namespace && selects
	})
}
