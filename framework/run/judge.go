package run

import (
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/test/conformance"
)

// RecordedConfig is the configuration that a recording was made with, or else the default.
func RecordedConfig(t *timeline.Timeline) (config.Config, error) {
	if t.Header == nil {
		return config.Default(), nil
	}
	return config.Default().With("the recording's config", t.Header.Config)
}

// Judge runs the specs over a recording and diagnoses what they find.
func Judge(t *timeline.Timeline, c config.Config, labelFilter string) (*report.Report, error) {
	upgrades := invariant.Measure(t, c)
	checks, err := conformance.Upgrades(upgrades, c).Run(labelFilter)
	if err != nil {
		return nil, err
	}
	return report.Build(t, c, upgrades, checks), nil
}

// JudgePreflight judges the cluster as it is at the end of a recording.
func JudgePreflight(t *timeline.Timeline, c config.Config, target, labelFilter string) (*report.Report, error) {
	return judgePreflight(invariant.Cluster{Timeline: t, Target: target}, c, labelFilter)
}

func judgePreflight(subject invariant.Cluster, c config.Config, labelFilter string) (*report.Report, error) {
	checks, err := conformance.Preflight(subject).Run(labelFilter)
	if err != nil {
		return nil, err
	}
	return report.Build(subject.Timeline, c, nil, checks), nil
}
