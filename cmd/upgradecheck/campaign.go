package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/campaign"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

type campaignFlags struct {
	runFlags
	runs, jobs      int
	shrink          bool
	setup, teardown string
}

func (a *app) campaignCommand() *cobra.Command {
	var f campaignFlags
	command := &cobra.Command{
		Use:   "campaign --runs N (--lab[=SCENARIO] | --setup CMD --teardown CMD) [the flags of run]",
		Short: "Play many runs with successive seeds, and shrink the fault plans that fail",
		Long: "Play N runs with successive seeds, each on a cluster and in a folder of its own. It exits 1 if any failed, and else 3 if any was inconclusive. " +
			"With the same --artifact-dir, an interrupted campaign goes on from its finished runs.",
		Example: "  upgradecheck campaign --lab --runs 20 --jobs 2 --fault random,count=3 --shrink\n" +
			"  upgradecheck campaign --runs 5 --setup ./create.sh --teardown ./delete.sh --upgrade-command ./upgrade.sh --fault random",
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(a.completeRunFlags(command, &f.runFlags, args), a.checkCampaignFlags(f)); err != nil {
				return err
			}
			c, err := a.newCampaign(f)
			if err != nil {
				return err
			}
			return a.playCampaign(command.Context(), c, f.shrink)
		},
	}
	flags := command.Flags()
	flags.IntVar(&f.runs, "runs", 0, "how many runs to play; the first has --seed")
	flags.IntVar(&f.jobs, "jobs", 1, "how many runs to play at a time; a lab needs about a core and 1 GB")
	flags.BoolVar(&f.shrink, "shrink", false, "cut each failing plan down to the fewest and shortest faults that give its cause")
	flags.StringVar(&f.setup, "setup", "", "a shell `command` that makes a cluster for one run, and writes its kubeconfig to $KUBECONFIG")
	flags.StringVar(&f.teardown, "teardown", "", "a shell `command` that removes that cluster; it always runs")
	a.addRunFlags(command, &f.runFlags)
	return command
}

func (a *app) checkCampaignFlags(f campaignFlags) error {
	switch {
	case f.runs < 1 || f.jobs < 1:
		return errors.New("campaign needs --runs N, and both that and --jobs have to be at least 1")
	case f.onLab && f.setup+f.teardown != "":
		return errors.New("--lab starts a cluster of its own, so it cannot be used with --setup or --teardown")
	case !f.onLab && (f.setup == "" || f.teardown == ""):
		return errors.New("each run needs a cluster of its own: give --lab, or both --setup and --teardown")
	case a.kubeconfig != "" && f.jobs > 1:
		return errors.New("runs side by side cannot share one --kubeconfig; have the setup write to $KUBECONFIG")
	case f.DryRun:
		return errors.New("campaign has no --dry-run; `upgradecheck run --dry-run --seed N` prints the plan of one run")
	}
	return nil
}

// newCampaign finds the mistakes that every run would, before any cluster is made.
func (a *app) newCampaign(f campaignFlags) (*campaign.Campaign, error) {
	own, err := a.loadConfig(config.Default())
	if err != nil {
		return nil, err
	}
	if f.shrink && len(own.Faults) > 0 {
		return nil, errors.New("--shrink cannot leave out the config's faults; give them with --fault")
	}
	configure := func(f *runFlags) error { return a.configure(f, config.Default()) }
	if f.onLab {
		configure = a.configureLabRun
	}
	if err := configure(&f.runFlags); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f.given[0] = "run"
	runner := campaign.Runner{Program: self, Args: f.given, Setup: f.setup, Teardown: f.teardown, OwnKubeconfig: a.kubeconfig != ""}
	definition := redactFlags(append(slices.Clone(f.given), "--setup="+f.setup, "--teardown="+f.teardown))
	return &campaign.Campaign{
		Dir: a.artifactDir, FirstSeed: f.Seed, Runs: f.runs, Jobs: f.jobs, Faults: f.faults, Play: runner.Play, Progress: a.progress,
		Definition: append(definition, fmt.Sprintf("config %x", sha256.Sum256(own.Effective()))),
	}, nil
}

func (a *app) playCampaign(ctx context.Context, c *campaign.Campaign, shrink bool) error {
	fmt.Fprintf(a.progress, "Playing %s into %s\n", words.Count(c.Runs, "run"), c.Dir)
	result, err := c.PlayAll(ctx)
	if err == nil && shrink {
		result.Smallest, err = c.Shrink(ctx, result.Runs)
	}
	interrupted := ctx.Err() != nil
	if err != nil && !interrupted {
		return err
	}
	a.progress.drain()
	a.exitCode = result.ExitCode()
	if interrupted {
		fmt.Fprintln(a.stderr, words.Command("Interrupted. The same command with --artifact-dir %s goes on from here.", c.Dir))
		a.exitCode = cmp.Or(a.exitCode, exitInterrupted)
	}
	if a.output == "json" {
		return printJSON(a.stdout, result)
	}
	return result.WriteText(a.stdout)
}
