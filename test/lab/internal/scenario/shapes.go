package scenario

import (
	"math/rand/v2"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/machineconfig"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

func compact(p *Plan, _ *rand.Rand) string {
	p.Workers = p.Masters
	p.victim = p.Masters[0]
	return ""
}

func customPool(p *Plan, random *rand.Rand) string {
	p.CustomNode = pick(random, p.Workers...)
	return ""
}

func noCapabilities(p *Plan, _ *rand.Rand) string {
	p.Shape.Without = append(p.Shape.Without, "console", "image-registry", "machine-api")
	p.serveRoutes()
	return ""
}

func configMapLock(p *Plan, _ *rand.Rand) string {
	p.CVO.ConfigMapLock = true
	return ""
}

func singleNode(p *Plan, _ *rand.Rand) string {
	p.Masters, p.Workers = p.Masters[:1], p.Masters[:1]
	p.Topology = configv1.SingleReplicaTopologyMode
	p.Shape.Replicas = 1
	p.APIOutage = 2 * time.Second
	p.tighten("budgets: {backends: {kube-api: {warn: 1s}}}")
	return "kube-api"
}

func hosted(p *Plan, _ *rand.Rand) string {
	p.Masters = nil
	p.Topology = configv1.ExternalTopologyMode
	p.Shape = payload.Shape{Anywhere: true, Without: []string{"machine-api", "machine-config"}}
	return ""
}

// Roles gives each node its role labels.
func (p *Plan) Roles() map[string]map[string]string {
	all := map[string]map[string]string{}
	for role, names := range map[string][]string{"master": p.Masters, "control-plane": p.Masters, "worker": p.Workers} {
		for _, name := range names {
			if all[name] == nil {
				all[name] = map[string]string{}
			}
			all[name][kube.RoleLabel(role)] = ""
		}
	}
	if custom := all[p.CustomNode]; custom != nil {
		custom[machineconfig.CustomPoolLabel] = ""
	}
	return all
}
