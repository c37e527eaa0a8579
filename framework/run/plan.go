package run

import (
	"context"
	"fmt"
	"strings"

	"github.com/upgradecheck/upgradecheck/disruption"
	"github.com/upgradecheck/upgradecheck/disruption/canary"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/monitors/collect"
)

// plan is a run that has been checked against its cluster, and has changed nothing yet.
type plan struct {
	UpgradeOptions
	driver    driver
	faults    *disruption.Injector
	canaries  *canary.Canaries
	preflight *report.Report
}

func prepare(ctx context.Context, c *cluster.Cluster, o UpgradeOptions) (p *plan, err error) {
	p = &plan{UpgradeOptions: o}
	injecting, subject := disruption.Options{Config: o.Config, Seed: o.Seed, Image: o.FaultImage}, invariant.Cluster{AcksGates: o.AckAdminGates}
	if o.Command != "" {
		p.driver, err = &commandDriver{line: o.Command, expected: o.ExpectVersion}, c.Require(ctx, collect.Permissions(c)...)
	} else {
		var requests *requestDriver
		if requests, err = newRequestDriver(ctx, c, o); err == nil {
			if p.driver, subject.Target = requests, requests.request.Update.Version; len(o.Targets) == 1 {
				injecting.Request = requests.request
			}
		}
	}
	if err != nil {
		return nil, err
	}
	if p.faults, err = disruption.Prepare(ctx, c, injecting); err != nil {
		return nil, err
	}
	if o.Canaries {
		if p.canaries, err = canary.Prepare(ctx, c, o.CanaryImage); err != nil {
			return nil, err
		}
	}
	before, err := Look(ctx, c)
	if err != nil {
		return nil, err
	}
	if err := CheckNames(before.Timeline, o.Config); err != nil {
		return nil, err
	}
	subject.Timeline = before.Timeline
	p.preflight, err = judgePreflight(subject, o.Config, "")
	return p, err
}

func (p *plan) header() *recording.Header {
	header := &recording.Header{Command: "run", UpgradeCommand: upgrade.RedactCommand(p.Command), ExpectVersion: p.ExpectVersion}
	for _, target := range p.Targets {
		header.Targets = append(header.Targets, target.String())
	}
	return header
}

func (p *plan) print(c *cluster.Cluster) {
	text := fmt.Sprintf("Cluster:   %s (context %q)%sArtifacts: %s\nPreflight: %s\n", c.Server, c.Context, p.driver.describe(), p.ArtifactDir, p.preflight.Verdict)
	for _, check := range p.preflight.Checks {
		if check.Result.Worse(invariant.Pass) && len(check.Causes) == 0 {
			text += fmt.Sprintf("  %s: %s\n", check.Result, strings.ReplaceAll(check.Message, "\n", "; "))
		}
	}
	for _, cause := range p.preflight.Causes {
		text += "  " + cause.FirstLine() + "\n"
	}
	if p.Canaries {
		text += "Canaries:  a Deployment with a PDB, a DaemonSet, a StatefulSet, a ConfigMap and a Secret, in a namespace that is removed afterwards\n"
	}
	if len(p.Config.Faults) > 0 {
		text += "Faults:   "
		for _, fault := range p.Config.Faults {
			text += words.Command(" --fault %s", fault.String())
		}
		text += fmt.Sprintf(" --seed %d\n", p.Seed)
	}
	if p.DryRun {
		text += fmt.Sprintf("Config:    %s\n", p.Config.Effective())
	}
	fmt.Fprint(p.Progress, report.Plain(text))
}
