package conformance

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/interrupt"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
)

// Options say what to judge. Exactly one of Recording, Watch, To, ToImage and UpgradeCommand has to be set.
// A cluster is found as kubectl finds it, and all but the first two upgrade it without asking.
type Options struct {
	// Recording is the path of a recording or a dump.
	Recording string
	Watch     bool
	// These are as the flags of `upgradecheck run`.
	To, ToImage, UpgradeCommand, ExpectVersion string
	Context, Config, ArtifactDir               string
	// Seed draws the config's random faults.
	Seed uint64
}

// AddFlags returns the options that a set of flags will fill in.
func AddFlags(flags *flag.FlagSet) *Options {
	o := &Options{}
	flags.StringVar(&o.Recording, "recording", "", "judge the recording or the dump at this `path`")
	flags.BoolVar(&o.Watch, "watch", false, "record and judge an upgrade that someone else drives")
	flags.StringVar(&o.To, "to", "", "upgrade the cluster to this `version`")
	flags.StringVar(&o.ToImage, "to-image", "", "upgrade the cluster to this release `image`")
	flags.StringVar(&o.UpgradeCommand, "upgrade-command", "", "upgrade the cluster with this shell `command`")
	flags.StringVar(&o.ExpectVersion, "expect-version", "", "the Kubernetes `version` that the command has to reach")
	flags.StringVar(&o.Context, "context", "", "the kubeconfig `context` to use")
	flags.StringVar(&o.Config, "config", "", "a YAML `file` of budgets, exceptions and faults")
	flags.StringVar(&o.ArtifactDir, "artifact-dir", os.Getenv("ARTIFACT_DIR"), "the `folder` for the recording and the reports")
	flags.Uint64Var(&o.Seed, "seed", 0, "draws the config's random faults")
	return o
}

// HasInput says whether there is anything to judge.
func (o *Options) HasInput() bool { return o.inputs() > 0 }

func (o *Options) inputs() (count int) {
	for _, given := range []bool{o.Recording != "", o.Watch, o.To != "", o.ToImage != "", o.UpgradeCommand != ""} {
		if given {
			count++
		}
	}
	return count
}

// Load reads the recording, or records the cluster until its upgrade is over. It ends the test on an error.
func (o *Options) Load(t *testing.T) *Suite {
	t.Helper()
	if err := o.validate(t); err != nil {
		t.Fatal(err)
	}
	load := o.record
	if o.Recording != "" {
		load = o.read
	}
	recorded, settings, err := load()
	if recorded == nil {
		t.Fatal(err)
	}
	// What was recorded before an error is still worth judging.
	if err != nil {
		t.Error(err)
	}
	return &Suite{Upgrades: measure.Upgrades(recorded, settings), artifactDir: o.ArtifactDir}
}

func (o *Options) validate(t *testing.T) error {
	t.Helper()
	suiteConfig, _ := ginkgo.GinkgoConfiguration()
	_, hasDeadline := t.Deadline()
	switch {
	case o.inputs() != 1:
		return errors.New("give one of -recording, -watch, -to, -to-image and -upgrade-command")
	case suiteConfig.ParallelTotal > 1:
		return errors.New("the suite judges one upgrade in one process, so it cannot run under ginkgo -p")
	case o.ExpectVersion != "" && o.UpgradeCommand == "":
		return errors.New("-expect-version needs -upgrade-command")
	case o.ArtifactDir != "" && run.HoldsRun(o.ArtifactDir):
		return fmt.Errorf("%s holds the reports of a run; choose another -artifact-dir", o.ArtifactDir)
	case o.Recording != "":
		return nil
	case suiteConfig.DryRun:
		return errors.New("the specs are made from a recording, so --dry-run needs -recording")
	case o.ArtifactDir == "":
		return errors.New("recording a cluster needs -artifact-dir")
	case hasDeadline:
		return errors.New("go test would end the run half way through the upgrade; pass -timeout 0")
	}
	return nil
}

// configure lays the config file, if there is one, over the defaults.
func (o *Options) configure() (config.Config, error) {
	if o.Config == "" {
		return config.Default(), nil
	}
	text, err := os.ReadFile(o.Config)
	if err != nil {
		return config.Config{}, fmt.Errorf("-config: %w", err)
	}
	return config.Default().With(o.Config, text)
}

func (o *Options) read() (*timeline.Timeline, config.Config, error) {
	evidence, err := run.Load([]string{o.Recording}, os.Stdin)
	if err != nil {
		return nil, config.Config{}, err
	}
	settings, err := o.configFor(evidence)
	if err != nil {
		return nil, settings, err
	}
	_, err = evidence.AddLogs(run.Causes(evidence.Timeline, settings))
	return evidence.Timeline, settings, err
}

// configFor is the recording's own config, unless another is given.
func (o *Options) configFor(evidence *run.Evidence) (config.Config, error) {
	if o.Config == "" {
		return run.RecordedConfig(evidence.Timeline)
	}
	settings, err := o.configure()
	if err != nil {
		return settings, err
	}
	return evidence.Reconfigure(settings)
}

func (o *Options) record() (*timeline.Timeline, config.Config, error) {
	settings, err := o.configure()
	if err != nil {
		return nil, settings, err
	}
	result, err := o.drive(interrupt.Listen(), settings)
	return result.Recording, result.Config, err
}

func (o *Options) drive(ctx context.Context, settings config.Config) (run.Result, error) {
	options := run.UpgradeOptions{Command: o.UpgradeCommand, ExpectVersion: o.ExpectVersion}
	options.Options = run.Options{Options: collect.Options{Config: settings}, ArtifactDir: o.ArtifactDir, Seed: o.Seed, Progress: os.Stderr}
	if o.To != "" || o.ToImage != "" {
		target := upgrade.Target{Version: o.To, Image: o.ToImage}
		if err := target.Validate(); err != nil {
			return run.Result{}, err
		}
		options.Targets = []upgrade.Target{target}
	}
	c, err := cluster.Connect(ctx, "", o.Context)
	if err != nil {
		return run.Result{}, err
	}
	if o.Watch {
		return run.Watch(ctx, c, options.Options)
	}
	if err := options.DrawFaults(); err != nil {
		return run.Result{}, err
	}
	return run.Upgrade(ctx, c, options)
}
