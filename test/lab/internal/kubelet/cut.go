package kubelet

import (
	"slices"
	"sync"
	"time"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/balancer"
)

// cut stands in for one node's nftables rule. Like that, it expires on a timer that needs no API.
type cut struct {
	node, scope string

	mu       sync.Mutex
	restores []func() int
	packets  int
	over     bool
}

func (k *Kubelet) startCut(node, scope string, drop, hostsCVO bool, length time.Duration) *cut {
	c := &cut{node: node, scope: scope}
	k.cuts = append(slices.DeleteFunc(k.cuts, func(c *cut) bool { _, over := c.result(); return over }), c)
	var routes []*balancer.Route
	if scope != "all" && hostsCVO {
		routes = append(routes, k.CVORoute)
	}
	// The balancer would find any API server that is left, so only the last node's rule cuts the clients off.
	if scope == "all" && len(slices.DeleteFunc(slices.Clone(k.cuts), func(c *cut) bool { return c.scope != "all" })) >= k.readyMasters() {
		routes = k.Routes
	}
	for _, route := range routes {
		c.restores = append(c.restores, route.Cut(drop))
	}
	time.AfterFunc(length, c.end)
	return c
}

func (c *cut) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, restore := range c.restores {
		c.packets += restore()
	}
	c.restores = nil
	c.over = true
}

func (c *cut) result() (packets int, over bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.packets, c.over
}

// cutOff says whether a node's kubelet cannot report now, and counts the attempt.
func (k *Kubelet) cutOff(node string) bool {
	return slices.ContainsFunc(k.cuts, func(c *cut) bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		stops := !c.over && c.scope == "node" && c.node == node
		if stops {
			c.packets++
		}
		return stops
	})
}
