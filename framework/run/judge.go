package run

import (
	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/quarantine"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/specs"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// RecordedConfig is the configuration that a recording was made with, or else the default.
func RecordedConfig(t *timeline.Timeline) (config.Config, error) {
	if t.Header == nil {
		return config.Default(), nil
	}
	return config.Recorded(t.Header.Config)
}

// Judge runs the selected specs over a recording, and diagnoses what they find.
func Judge(t *timeline.Timeline, c config.Config, selection check.Selection) (*report.Report, error) {
	return judge(measure.Upgrades(t, c), invariant.Upgrade, selection)
}

// JudgePreflight judges the cluster as it is at the end of a recording.
func JudgePreflight(t *timeline.Timeline, c config.Config, targets []string, selection check.Selection) (*report.Report, error) {
	return judge([]*measure.Upgrade{measure.Planned(t, c, measure.Plan{Targets: targets})}, invariant.Preflight, selection)
}

func judge(upgrades []*measure.Upgrade, all check.Source, selection check.Selection) (*report.Report, error) {
	selected, err := Select(all, selection, upgrades...)
	if err != nil {
		return nil, err
	}
	return report.Build(upgrades, specs.Run(upgrades, quarantine.Apply(upgrades, selected))), nil
}

// Causes diagnoses the last hop of a recording with every check and no Ginkgo. It tells which logs to read before the specs run.
func Causes(t *timeline.Timeline, c config.Config) []diagnose.Cause {
	u := measure.Latest(t, c)
	return rules.Walker.Explain([]*measure.Upgrade{u}, check.RunAll(invariant.Upgrade, u)).Causes
}

// Result is what a run leaves to be judged. It is empty for a dry run.
type Result struct {
	// Recording is nil if no upgrade was begun or watched.
	Recording *timeline.Timeline
	Config    config.Config
	Selection check.Selection
	// Preflight is set if that was required, and kept the run from beginning.
	Preflight *report.Report
}

// Report judges it. It is nil if there is nothing to judge.
func (r Result) Report() (*report.Report, error) {
	if r.Recording == nil {
		return r.Preflight, nil
	}
	return Judge(r.Recording, r.Config, r.Selection)
}
