package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/summary"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

func (a *app) summaryCommand() *cobra.Command {
	var baseline []string
	var budgetsFile string
	before := 0
	command := &cobra.Command{
		Use:     "summary DIR... [--baseline DIR...]",
		Short:   "Sum many runs up: how often each check and cause fails, and how long things take",
		Long:    "Sum up the artifact folders in and below each DIR. -o takes text, json or markdown.",
		Example: "  upgradecheck summary artifacts\n  upgradecheck summary this-week/* --baseline last-week/*\n  upgradecheck summary artifacts --emit-budgets=budgets.yaml",
		RunE: func(_ *cobra.Command, dirs []string) error {
			// The shell makes many words of "--baseline old/*", and the flag itself takes only the first.
			if before > 0 {
				dirs, baseline = dirs[:before], append(baseline, dirs[before:]...)
			}
			if len(dirs) == 0 {
				return errors.New("summary needs a folder with runs in it, such as ./artifacts")
			}
			s, err := summarize(dirs)
			if errors.Is(err, fs.ErrNotExist) && budgetsFile == "-" {
				return fmt.Errorf("%w; a file for the budgets follows an equals sign: --emit-budgets=FILE", err)
			} else if err != nil {
				return err
			}
			if len(baseline) > 0 {
				old, err := summarize(baseline)
				if err != nil {
					return fmt.Errorf("--baseline: %w", err)
				}
				s.Compare(old)
			}
			return a.printSummary(s, budgetsFile)
		},
	}
	flags := command.Flags()
	flags.Func("baseline", "earlier runs to compare the operators' times with: this `folder` and, if DIRs came first, all after it", func(dir string) error {
		baseline = append(baseline, dir)
		if len(baseline) == 1 {
			before = flags.NArg()
		}
		return nil
	})
	flags.StringVar(&budgetsFile, "emit-budgets", "", "write a config made from the percentiles, to standard output or a new `file`")
	flags.Lookup("emit-budgets").NoOptDefVal = "-"
	return command
}

func summarize(dirs []string) (*summary.Summary, error) {
	reports, unread, err := run.Reports(dirs)
	if err != nil {
		return nil, err
	}
	if len(reports) == 0 {
		return nil, fmt.Errorf("no run can be read:\n  %s", strings.Join(unread, "\n  "))
	}
	s := summary.Of(reports)
	s.Unread = append(s.Unread, unread...)
	return s, nil
}

func (a *app) printSummary(s *summary.Summary, budgetsFile string) error {
	if budgetsFile == "-" {
		for _, why := range s.Unread {
			fmt.Fprintln(a.stderr, "Not read:", words.Plain(why))
		}
		return s.WriteBudgets(a.stdout)
	}
	if budgetsFile != "" {
		if err := saveBudgets(s, budgetsFile); err != nil {
			return fmt.Errorf("--emit-budgets: %w", err)
		}
	}
	switch a.output {
	case "json":
		return printJSON(a.stdout, s)
	case "markdown":
		return s.WriteMarkdown(a.stdout)
	}
	return s.WriteText(a.stdout)
}

// saveBudgets never overwrites a config, which may hold exceptions that someone wrote.
func saveBudgets(s *summary.Summary, name string) error {
	var text bytes.Buffer
	if err := s.WriteBudgets(&text); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = text.WriteTo(file)
	return errors.Join(err, file.Close())
}
