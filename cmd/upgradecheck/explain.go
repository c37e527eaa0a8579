package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain PATH",
		Short: "Judge and diagnose a recording",
		Long:  "Judge and diagnose a recording, given as its file or its artifact folder. It is judged with the config and the label filter that it was made with, unless others are given.",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("explain needs one recording: a recording.jsonl, or the artifact folder that holds it")
			}
			t, settings, err := a.open(args[0])
			if err != nil {
				return err
			}
			if t.Header != nil && !command.Flags().Changed("label-filter") {
				a.labelFilter = t.Header.LabelFilter
			}
			r, err := run.Judge(t, settings, a.labelFilter)
			if err != nil {
				return err
			}
			return a.publish(r)
		},
	}
}

// open reads a recording. --config replaces its configuration, but for how it was sampled, which is a fact.
func (a *app) open(path string) (*timeline.Timeline, config.Config, error) {
	t, err := run.Open(path)
	if err != nil {
		return nil, config.Config{}, err
	}
	recorded, err := run.RecordedConfig(t)
	if err != nil || a.configFile == "" {
		return t, recorded, err
	}
	settings, err := a.loadConfig(config.Default())
	settings.Probe = recorded.Probe
	return t, settings, err
}
