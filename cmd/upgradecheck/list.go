package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/run"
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
				return a.listCauses()
			case "faults":
				return printList(a, fault.All(), func(k *fault.Kind) []string { return []string{k.Name, strings.Join(k.Keys, ", "), k.Does} })
			case "scenarios":
				return printList(a, lab.Scenarios(), func(s lab.Scenario) []string { return []string{s.Name, s.Description} })
			}
			return errors.New("list needs one of: checks, causes, faults, scenarios")
		},
	}
}

type listedCheck struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
}

func (a *app) listChecks() error {
	anyUpgrade := invariant.AnyUpgrade(invariant.Placeholders())
	all := check.List{invariant.Upgrade, invariant.Preflight}
	if err := run.CheckSelection(all, a.selection); err != nil {
		return err
	}
	selected, err := run.Select(all, a.selection, anyUpgrade)
	if err != nil {
		return err
	}
	var checks []listedCheck
	for _, c := range selected.For(anyUpgrade) {
		// The config's own are in both lists.
		if !slices.ContainsFunc(checks, func(listed listedCheck) bool { return listed.Name == c.Name }) {
			checks = append(checks, listedCheck{Name: c.Name, Labels: c.Labels})
		}
	}
	return printList(a, checks, func(c listedCheck) []string { return []string{c.Name, strings.Join(c.Labels, ", ")} })
}

type listedCause struct {
	Code    string `json:"code"`
	Family  string `json:"family"`
	Meaning string `json:"meaning"`
}

func (a *app) listCauses() error {
	var causes []listedCause
	for _, code := range diagnose.Catalogue(rules.All) {
		causes = append(causes, listedCause{Code: code.Name, Family: string(code.Family), Meaning: code.Meaning})
	}
	return printList(a, causes, func(c listedCause) []string { return []string{c.Code, c.Family, c.Meaning} })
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
