package main

import (
	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

// completeFlags has the shell offer the catalogues, for a command and all below it.
func completeFlags(command *cobra.Command) {
	var scenarios, faults []string
	for _, s := range lab.Scenarios() {
		scenarios = append(scenarios, cobra.CompletionWithDesc(s.Name, s.Description))
	}
	for _, kind := range fault.All() {
		faults = append(faults, cobra.CompletionWithDesc(kind.Name, kind.Does))
	}
	for flag, complete := range map[string]cobra.CompletionFunc{
		"lab":      cobra.FixedCompletions(scenarios, cobra.ShellCompDirectiveNoFileComp),
		"scenario": cobra.FixedCompletions(scenarios, cobra.ShellCompDirectiveNoFileComp),
		"fault":    cobra.FixedCompletions(faults, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace),
	} {
		_ = command.RegisterFlagCompletionFunc(flag, complete) // most commands have no such flag
	}
	for _, below := range command.Commands() {
		completeFlags(below)
	}
}
