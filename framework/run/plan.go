package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/disruption"
	"github.com/upgradecheck/upgradecheck/disruption/canary"
	"github.com/upgradecheck/upgradecheck/disruption/pollers"
	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/custom"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/quarantine"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// plan is a run that has been checked against its cluster, and has changed nothing yet.
type plan struct {
	UpgradeOptions
	driver    driver
	faults    *disruption.Injector
	canaries  *canary.Canaries
	pollers   *pollers.Pollers
	checks    custom.Checks
	preflight *report.Report
	// outcomes are the last of each check from before the upgrade.
	outcomes []recording.Outcome
}

func prepare(ctx context.Context, c *cluster.Cluster, o UpgradeOptions) (p *plan, err error) {
	p = &plan{UpgradeOptions: o}
	injecting := disruption.Options{Config: o.Config, Seed: o.Seed, Image: o.FaultImage}
	planned := measure.Plan{AcksGates: o.AckAdminGates}
	if o.Command != "" {
		if err := c.Require(ctx, collect.Permissions(c)...); err != nil {
			return nil, err
		}
		p.driver = &commandDriver{line: o.Command, expected: o.ExpectVersion}
	} else {
		requests, err := newRequestDriver(ctx, c, o)
		if err != nil {
			return nil, err
		}
		p.driver = requests
		planned.Targets = versionsOf(requests.request.Update.Version, o.Targets[1:])
		if len(o.Targets) == 1 {
			injecting.Request = requests.request
		}
	}
	p.faults, err = disruption.Prepare(ctx, c, injecting)
	if err != nil {
		return nil, err
	}
	if o.Canaries {
		p.canaries, err = canary.Prepare(ctx, c, o.CanaryImage)
		if err != nil {
			return nil, err
		}
	}
	if o.PollerImage != "" {
		for _, endpoint := range recording.InCluster() {
			if _, taken := o.Config.Probe.URLs[config.ProbeName(endpoint.Name)]; taken {
				return nil, fmt.Errorf("%s is the name of a probe of --probe-from-cluster; choose another for the URL", endpoint.Name)
			}
		}
		p.pollers, err = pollers.Prepare(ctx, c, o.PollerImage)
		if err != nil {
			return nil, err
		}
	}
	p.checks, err = custom.Prepare(ctx, c, o.Options.Options, config.Before, config.Always, config.After)
	if err != nil {
		return nil, err
	}
	before, err := look(ctx, c, func(_ *recording.Header, out *recording.Writer) {
		// A user's command may change the cluster.
		if !o.DryRun {
			p.checks.Evaluate(ctx, config.Before, out)
		}
	})
	if err != nil {
		return nil, err
	}
	if err := CheckNames(before.Timeline, o.Config); err != nil {
		return nil, err
	}
	if _, err := selectForCluster(before.Timeline, o.Options); err != nil {
		return nil, err
	}
	if o.ExpectVersion != "" && before.Plain() {
		planned.Targets = []string{o.ExpectVersion}
	}
	u := measure.Planned(before.Timeline, o.Config, planned)
	upgrades := []*measure.Upgrade{u}
	// --focus and --label-filter choose among the checks of the upgrade, and would leave none of these.
	checks, err := check.Selection{Skip: o.Selection.Skip}.Of(invariant.Preflight)
	if err != nil {
		return nil, err
	}
	p.preflight = report.Build(upgrades, check.RunAll(quarantine.Apply(upgrades, checks), u))
	for _, own := range o.Config.Checks {
		if all := before.Outcomes[own.Name]; len(all) > 0 {
			p.outcomes = append(p.outcomes, all[len(all)-1])
		}
	}
	return p, nil
}

// versionsOf lists those of the hops, as far as they are known. That of an image may not be.
func versionsOf(first string, later []upgrade.Target) []string {
	versions := []string{first}
	for _, hop := range later {
		versions = append(versions, hop.Version)
	}
	return versions[:slices.Index(append(versions, ""), "")]
}

func (p *plan) header() *recording.Header {
	header := &recording.Header{Command: "run", UpgradeCommand: upgrade.RedactCommand(p.Command), ExpectVersion: p.ExpectVersion, Rerun: p.Rerun}
	header.Endpoints = p.pollers.Endpoints()
	for _, target := range p.Targets {
		header.Targets = append(header.Targets, target.String())
	}
	return header
}

func (p *plan) print(c *cluster.Cluster) {
	text := fmt.Sprintf("Cluster:   %s (context %q)%sArtifacts: %s\nPreflight: %s\n", c.Server, c.Context, p.driver.describe(), p.ArtifactDir, p.preflight.Verdict)
	for _, c := range p.preflight.Checks {
		if c.Result.Worse(check.Pass) && len(c.Causes) == 0 {
			text += fmt.Sprintf("  %s: %s\n", c.Result, strings.ReplaceAll(c.Message, "\n", "; "))
		}
	}
	for _, cause := range p.preflight.Causes {
		text += "  " + cause.FirstLine() + "\n"
	}
	fmt.Fprint(p.Progress, words.Plain(text+p.Describe()))
}

// Describe words the part of the plan that does not depend on the cluster.
func (o UpgradeOptions) Describe() (text string) {
	for _, own := range o.Config.Checks {
		text += fmt.Sprintf("Check:     %s (%s)\n", own.Name, own.When)
	}
	if o.Canaries {
		text += "Canaries:  a Deployment with a PDB, a DaemonSet, a StatefulSet, a ConfigMap and a Secret, in a namespace that is removed afterwards\n"
	}
	if o.PollerImage != "" {
		text += "Pollers:   a pod of " + o.PollerImage + " on each node, in a namespace that is removed afterwards\n"
	}
	if len(o.Config.Faults) > 0 {
		text += "Faults:   "
		for _, spec := range o.Config.Faults {
			text += words.Command(" --fault %s", spec.String())
		}
		text += fmt.Sprintf(" --seed %d\n", o.Seed)
	}
	if o.DryRun {
		text += fmt.Sprintf("Config:    %s\n", o.Config.Effective())
	}
	return text
}
