package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/dump"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
)

// app holds what all commands share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// progress goes to stderr, and never blocks.
	progress *queue
	exitCode int

	kubeconfig, kubeContext string
	configFile              string
	artifactDir             string
	output                  string
	selection               check.Selection
	strict                  bool
	workloads               []string
	formats                 report.Formats
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.kubeconfig, "kubeconfig", "", "the kubeconfig `file` (default: as for kubectl)")
	flags.StringVar(&a.kubeContext, "context", "", "the kubeconfig context to use")
	flags.StringVar(&a.configFile, "config", "", "a YAML `file` of budgets and exceptions")
	flags.StringVar(&a.artifactDir, "artifact-dir", "", "the `folder` for the recording and the reports (default: $ARTIFACT_DIR, else for run and watch a new one under ./artifacts)")
	flags.StringVarP(&a.output, "output", "o", "text", "text, json for the report alone, or markdown for a ticket")
	flags.StringVar(&a.selection.LabelFilter, "label-filter", "", "a Ginkgo label `expression` that selects the checks")
	flags.StringArrayVar(&a.selection.Focus, "focus", nil, "run only the checks whose names match this `regexp`; repeatable")
	flags.StringArrayVar(&a.selection.Skip, "skip", nil, "leave out the checks whose names match this `regexp`; repeatable")
	flags.BoolVar(&a.formats.NoFlakes, "no-flakes", false, "write a warning to junit as a pass, not as a case that both fails and passes")
	flags.BoolVar(&a.formats.Intervals, "intervals", false, "also write the timeline in openshift/origin's intervals JSON")
}

func (a *app) validate(command string) error {
	a.artifactDir = cmp.Or(a.artifactDir, os.Getenv("ARTIFACT_DIR"))
	markdown := a.output == "markdown" && slices.Contains([]string{"run", "watch", "preflight", "explain", "summary"}, command)
	if a.output != "text" && a.output != "json" && !markdown {
		return fmt.Errorf("-o is text or json, and for a report or a summary also markdown, but not %q", a.output)
	}
	if a.formats.Intervals && a.artifactDir == "" && command == "explain" {
		return errors.New("--intervals writes a file, so it needs --artifact-dir")
	}
	return nil
}

func (a *app) addJudgingFlags(command *cobra.Command) {
	command.Flags().BoolVar(&a.strict, "strict", false, "for a release gate: also fail blips and alerts that heal")
	command.Flags().StringSliceVar(&a.workloads, "workloads", nil, "fail if a workload of these `namespaces`, or of all, loses its last ready pod or does not come back")
}

// applyJudgingFlags lays them over a configuration.
func (a *app) applyJudgingFlags(settings *config.Config) error {
	settings.Strict = settings.Strict || a.strict
	for _, name := range a.workloads {
		namespace := config.Namespace(strings.TrimSpace(name))
		if err := namespace.Validate(); err != nil {
			return fmt.Errorf("--workloads: %w", err)
		}
		settings.Workloads = append(slices.Clip(settings.Workloads), namespace)
	}
	return nil
}

// selectionFlags choose the checks. Any one of them replaces the whole of a recording's own selection.
var selectionFlags = []string{"label-filter", "focus", "skip"}

func (a *app) connect(ctx context.Context) (*cluster.Cluster, error) {
	return cluster.Connect(ctx, a.kubeconfig, a.kubeContext)
}

// loadConfig lays --config, if given, over a configuration.
func (a *app) loadConfig(base config.Config) (config.Config, error) {
	if a.configFile == "" {
		return base, nil
	}
	text, err := os.ReadFile(a.configFile)
	if err != nil {
		return base, fmt.Errorf("--config: %w", err)
	}
	return base.With(a.configFile, text)
}

// spareRun keeps the reports of other evidence out of a folder that holds a run's. CI gives every command the same one.
func (a *app) spareRun() {
	if a.artifactDir != "" && run.HoldsRun(a.artifactDir) {
		fmt.Fprintf(a.stderr, "No report is saved, since %s holds those of a run; choose another --artifact-dir.\n", a.artifactDir)
		a.artifactDir = ""
	}
}

// publish saves a report if there is an artifact folder, prints it, and sets the exit code. That of a run just recorded keeps to one screen.
func (a *app) publish(r *report.Report, recorded bool) error {
	var paths []string
	var saveErr, printErr error
	if recorded {
		debug.FreeOSMemory() // or the reports' large buffers come on top of the run's peak
	}
	if a.artifactDir != "" {
		paths, saveErr = r.Save(a.artifactDir, a.formats)
	}
	// Only now that the reports are safe may a stalled reader hold us up.
	a.progress.drain()
	if recorded {
		paths = append(paths, filepath.Join(a.artifactDir, dump.RecordingName))
		fmt.Fprintln(a.stderr)
	}
	switch a.output {
	case "json":
		printErr = r.WriteJSON(a.stdout)
	case "markdown":
		printErr = r.WriteMarkdown(a.stdout)
	default:
		printErr = r.WriteText(a.stdout, report.TextStyle{Palette: paletteOf(a.stdout), Brief: recorded && saveErr == nil})
	}
	// A reader that has gone, such as head or a closed terminal, does not change the verdict.
	if errors.Is(printErr, syscall.EPIPE) || errors.Is(printErr, syscall.EIO) {
		printErr = nil
	}
	if err := errors.Join(saveErr, printErr); err != nil {
		return fmt.Errorf("writing the reports: %w", err)
	}
	if len(paths) > 0 {
		fmt.Fprintln(a.stderr, "Reports:", strings.Join(paths, "\n         "))
	}
	a.exitCode = r.ExitCode()
	return nil
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
