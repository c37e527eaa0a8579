package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/disruption"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

func (a *app) cleanupCommand() *cobra.Command {
	var image string
	var dryRun bool
	command := &cobra.Command{
		Use:   "cleanup",
		Short: "Undo and remove what earlier runs left",
		Long: "Undo the faults of runs that have died, and remove all that they created. A run that is still alive is spared; telling which takes up to 15 s. " +
			"What lab up --on-cluster installed is always removed, and the nodes that it cordoned are uncordoned.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := a.connect(command.Context())
			if err != nil {
				return err
			}
			leftovers, err := disruption.Cleanup(command.Context(), c, image, dryRun)
			if err != nil {
				return fmt.Errorf("cleaning %s: %w", c.Server, err)
			}
			if found, err := lab.Uninstall(command.Context(), c.REST, dryRun); err != nil {
				leftovers = append(leftovers, disruption.Leftover{Run: "lab", Result: "failed", Error: err.Error()})
			} else if found {
				leftovers = append(leftovers, disruption.Leftover{Run: "lab", Result: map[bool]string{false: "removed", true: "installed"}[dryRun]})
			}
			if armed := upgrade.Armed(command.Context(), c); armed != "" {
				fmt.Fprintf(a.stderr, "A request for %s is still armed, and starts by itself when nothing blocks it. It may be someone else's, so it is left. To withdraw it: %s\n",
					words.Plain(armed), upgrade.ClearCommand(c))
			} else if len(leftovers) == 0 {
				fmt.Fprintf(a.stderr, "No run has left anything on %s.\n", c.Server)
			}
			err = printList(a, leftovers, func(l disruption.Leftover) []string { return []string{"run " + l.Run, l.Result, words.Plain(l.Error)} })
			if slices.ContainsFunc(leftovers, func(l disruption.Leftover) bool { return l.Error != "" }) {
				return errors.Join(err, errors.New("not everything could be removed"))
			}
			return err
		},
	}
	command.Flags().StringVar(&image, "fault-image", "", "the `image` of the pods that remove a cut from a node (default: as the run had it)")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be removed, and change nothing")
	return command
}
