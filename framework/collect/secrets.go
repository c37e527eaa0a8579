package collect

import (
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// podSecrets holds the secret values of each namespace's pods. The kubelet repeats a probe's command in its events, with those filled in.
type podSecrets struct {
	search      redact.PodSearch
	mu          sync.Mutex
	byNamespace map[string]redact.Secrets
}

// apply learns from a pod, or masks an event. It comes before Redact, which drops a pod's variables.
func (p *podSecrets) apply(object kinds.Object) {
	switch o := object.(type) {
	case *corev1.Pod:
		p.add(o.Namespace, p.search.SecretsOf(o.Spec))
	case *corev1.Event:
		o.Message = p.in(o.Namespace).Redact(o.Message)
	}
}

func (p *podSecrets) add(namespace string, secrets redact.Secrets) {
	if len(secrets) == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byNamespace == nil {
		p.byNamespace = map[string]redact.Secrets{}
	}
	p.byNamespace[namespace] = p.byNamespace[namespace].With(secrets...)
}

func (p *podSecrets) in(namespace string) redact.Secrets {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.byNamespace[namespace]
}
