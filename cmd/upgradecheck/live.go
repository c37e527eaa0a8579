package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/run"
)

// liveFlags are those that run and watch share.
type liveFlags struct {
	timeout, stallTimeout                          time.Duration
	failFast, noLogs                               bool
	probes, allowedAlerts                          []string
	controlURL, prometheusURL, prometheusTokenFile string
}

func (f *liveFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.DurationVar(&f.timeout, "timeout", 0, "end the recording after this long (default: never)")
	flags.DurationVar(&f.stallTimeout, "stall-timeout", 0, "end and fail when nothing has progressed for this long, and end an upgrade command too (default: the config's stallTimeout, which ends no command)")
	flags.BoolVar(&f.failFast, "fail-fast", false, "end at the first failed check")
	f.addSources(command)
}

func (f *liveFlags) addSources(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.noLogs, "no-logs", false, "keep pod logs out of the recording")
	flags.StringArrayVar(&f.probes, "probe", nil, "also probe a `name=URL`, with no credentials; repeatable")
	flags.StringVar(&f.controlURL, "control-url", "", "a `URL` outside the cluster; while it does not answer, no outage is charged to the cluster")
	f.addAlertSources(command)
}

func (f *liveFlags) addAlertSources(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.prometheusURL, "prometheus-url", "", "the `URL` of the Prometheus to read alerts from (default: the thanos-querier route)")
	flags.StringVar(&f.prometheusTokenFile, "prometheus-token-file", "", "a `file` with the bearer token for reading alerts")
	flags.StringSliceVar(&f.allowedAlerts, "allow-alert", nil, "the `names` of further alerts that may fire")
}

// sources lays the flags that say what to collect over a configuration.
func (f liveFlags) sources(settings config.Config) (o collect.Options, err error) {
	for _, probe := range f.probes {
		if err := settings.Probe.Add(probe); err != nil {
			return o, fmt.Errorf("--probe: %w", err)
		}
	}
	for flag, address := range map[string]string{"--control-url": f.controlURL, "--prometheus-url": f.prometheusURL} {
		if err := config.URL(address).Validate(); address != "" && err != nil {
			return o, fmt.Errorf("%s: %w", flag, err)
		}
	}
	if _, err := os.ReadFile(f.prometheusTokenFile); f.prometheusTokenFile != "" && err != nil {
		return o, fmt.Errorf("--prometheus-token-file: %w", err)
	}
	settings.Probe.ControlURL = cmp.Or(config.URL(f.controlURL), settings.Probe.ControlURL)
	settings.Alerts.Allowed = slices.Concat(settings.Alerts.Allowed, f.allowedAlerts)
	return collect.Options{Config: settings, PrometheusURL: config.URL(f.prometheusURL), PrometheusTokenFile: f.prometheusTokenFile}, nil
}

// liveOptions checks all that can be checked before a cluster is touched.
func (a *app) liveOptions(f liveFlags, base config.Config) (run.Options, error) {
	if f.timeout < 0 || f.stallTimeout < 0 {
		return run.Options{}, errors.New("--timeout and --stall-timeout cannot be negative")
	}
	settings, err := a.loadConfig(base)
	if err != nil {
		return run.Options{}, err
	}
	if err := a.applyJudgingFlags(&settings); err != nil {
		return run.Options{}, err
	}
	if f.stallTimeout > 0 {
		settings.StallTimeout.Duration = f.stallTimeout
	}
	sources, err := f.sources(settings)
	if err != nil {
		return run.Options{}, err
	}
	if err := run.CheckSelection(invariant.Upgrade, a.selection); err != nil {
		return run.Options{}, err
	}
	if a.artifactDir == "" {
		a.artifactDir = filepath.Join("artifacts", fmt.Sprintf("%s-%d", time.Now().UTC().Format("20060102-150405"), os.Getpid()))
	}
	return run.Options{
		Options: sources, ArtifactDir: a.artifactDir, Selection: a.selection,
		Timeout: f.timeout, FailFast: f.failFast, NoLogs: f.noLogs, StallEndsCommand: f.stallTimeout > 0, Progress: a.progress, Terminal: terminalOf(a.stderr),
	}, nil
}

// favourMemory suits a process that mostly waits, and whose heap is mostly the timeline.
func favourMemory() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25)
	}
}
