package main

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/test/conformance"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "list checks|causes|faults|scenarios",
		Short:     "Print a catalogue",
		ValidArgs: []string{"checks", "causes", "faults", "scenarios"},
		RunE: func(_ *cobra.Command, args []string) error {
			switch strings.Join(args, " ") {
			case "checks":
				return a.listChecks()
			case "causes":
				return printList(a, diagnose.Catalogue(), func(e diagnose.Entry) []string { return []string{string(e.Code), e.Family, e.Meaning} })
			case "faults":
				return printList(a, config.FaultKinds(), func(k config.FaultKind) []string { return []string{k.Name, strings.Join(k.Keys, ", "), k.Does} })
			case "scenarios":
				return printList(a, lab.Scenarios(), func(s lab.Scenario) []string { return []string{s.Name, s.Description} })
			}
			return errors.New("list needs one of: checks, causes, faults, scenarios")
		},
	}
}

func (a *app) listChecks() error {
	specs, upgradeErr := conformance.AnyUpgrade().Specs(a.labelFilter)
	preflight, preflightErr := conformance.Preflight(invariant.Cluster{}).Specs(a.labelFilter)
	if upgradeErr != nil && preflightErr != nil {
		return upgradeErr
	}
	return printList(a, append(specs, preflight...), func(s conformance.Spec) []string { return []string{s.Name, strings.Join(s.Labels, ", ")} })
}

func printList[T any](a *app, items []T, columns func(T) []string) error {
	if a.output == "json" {
		return printJSON(a.stdout, items)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, item := range items {
		fmt.Fprintln(table, strings.Join(columns(item), "\t"))
	}
	return table.Flush()
}
