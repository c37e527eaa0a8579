package redact

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
)

// PodSearch finds the secrets of many pods, from any goroutine. The patterns are slow on a long script,
// and replicas have the same, so it searches each only once. The zero value is ready.
type PodSearch struct {
	// byDigest has the Secrets of each command line.
	byDigest sync.Map
}

// SecretsOf gives those in a pod's variables and arguments.
func (p *PodSearch) SecretsOf(spec corev1.PodSpec) (secrets Secrets) {
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, variable := range container.Env {
			secrets = secrets.withVariable(variable.Name, variable.Value)
		}
		secrets = secrets.With(p.inLine(strings.Join(slices.Concat(container.Command, container.Args), " "))...)
	}
	return secrets
}

func (p *PodSearch) inLine(line string) Secrets {
	digest := sha256.Sum256([]byte(line))
	if known, searched := p.byDigest.Load(digest); searched {
		return known.(Secrets)
	}
	found := Secrets(nil).withFound(line, generatedLength)
	p.byDigest.Store(digest, found)
	return found
}

// SecretsOf is for a single pod.
func SecretsOf(spec corev1.PodSpec) Secrets { return new(PodSearch).SecretsOf(spec) }
