package forecast

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/webhooks"
)

// hook is a webhook that fails closed, in a play.
type hook struct {
	webhooks.Needed
	servers []*pod
	ready   int
	// mended is set once it has blocked a drain, so that the play can find what else would.
	mended bool
	// reported is set once it has had an outage.
	reported bool
}

func (h *hook) down() bool { return h.ready == 0 && !h.mended }

// refusing is the first of some webhooks that cannot be called, or nil.
func refusing(hooks []*hook) *hook {
	for _, h := range hooks {
		if h.down() {
			return h
		}
	}
	return nil
}

func (p *play) addHooks() {
	for _, needed := range webhooks.AllNeeded(p.t, p.now) {
		if !needed.Known {
			p.found.UnseenWebhooks = append(p.found.UnseenWebhooks, words.Excerpt(needed.Name))
			continue
		}
		h := &hook{Needed: needed, servers: p.playing(needed.Ready)}
		for _, server := range h.servers {
			server.serves = append(server.serves, h)
		}
		if needed.Dead() {
			h.reported = true
			p.found.Webhooks = append(p.found.Webhooks, WebhookOutage{Needed: needed})
		}
		p.hooks = append(p.hooks, h)
		// Its conditions may spare any pod, so no drain is said to wait for it.
		if !h.Conditional {
			p.guardPods(h)
		}
	}
}

func (p *play) guardPods(h *hook) {
	inNamespace := map[string]labels.Set{}
	atCordon := slices.Contains(h.Writes, webhooks.UpdateNode)
	for _, own := range p.pods {
		if inNamespace[own.Namespace] == nil {
			inNamespace[own.Namespace] = p.t.NamespaceLabels(own.Namespace, p.now)
		}
		if h.Meets(webhooks.CreatePod, inNamespace[own.Namespace], own.Labels) {
			own.atCreation = append(own.atCreation, h)
		}
		if atCordon || h.Meets(webhooks.EvictPod, inNamespace[own.Namespace], nil) {
			own.atEviction = append(own.atEviction, h)
		}
	}
}

// noteWebhookOutages comes after a node's evictions, and before any replacement.
func (p *play) noteWebhookOutages(n *node) {
	for _, h := range p.hooks {
		if !h.down() {
			continue
		}
		replaceable := func(server *pod) bool { return server.fate != lost && refusing(server.atCreation) == nil }
		outage := WebhookOutage{Needed: h.Needed, Node: n.Name, Together: allOn(n, h.servers), Lasting: !slices.ContainsFunc(h.servers, replaceable)}
		if !h.reported {
			p.found.Webhooks = append(p.found.Webhooks, outage)
		}
		h.reported = true
	}
}
