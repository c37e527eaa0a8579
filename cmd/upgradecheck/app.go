package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/report"
)

// app holds what all commands share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	exitCode       int

	kubeconfig, kubeContext string
	configFile              string
	artifactDir             string
	output                  string
	labelFilter             string
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.kubeconfig, "kubeconfig", "", "the kubeconfig `file` (default: as for kubectl)")
	flags.StringVar(&a.kubeContext, "context", "", "the kubeconfig context to use")
	flags.StringVar(&a.configFile, "config", "", "a YAML `file` of budgets and exceptions")
	flags.StringVar(&a.artifactDir, "artifact-dir", "", "the `folder` for the recording and the reports (default: $ARTIFACT_DIR, else for run and watch a new one under ./artifacts)")
	flags.StringVarP(&a.output, "output", "o", "text", "text, or json for the report alone")
	flags.StringVar(&a.labelFilter, "label-filter", "", "a Ginkgo label `expression` that selects the checks")
}

func (a *app) validate() error {
	a.artifactDir = cmp.Or(a.artifactDir, os.Getenv("ARTIFACT_DIR"))
	if a.output != "text" && a.output != "json" {
		return fmt.Errorf("-o is text or json, not %q", a.output)
	}
	return nil
}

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

// publish saves a report if there is an artifact folder, prints it, and sets the exit code.
func (a *app) publish(r *report.Report) error {
	var paths []string
	var saveErr error
	if a.artifactDir != "" {
		paths, saveErr = r.Save(a.artifactDir)
	}
	write := r.WriteText
	if a.output == "json" {
		write = r.WriteJSON
	} else {
		fmt.Fprintln(a.stderr)
	}
	if err := errors.Join(saveErr, write(a.stdout)); err != nil {
		return fmt.Errorf("writing the reports: %w", err)
	}
	if len(paths) > 0 {
		fmt.Fprintln(a.stderr, "Reports:", strings.Join(paths, ", "))
	}
	a.exitCode = r.ExitCode()
	return nil
}
