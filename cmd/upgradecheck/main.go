// Command upgradecheck upgrades a cluster, records it, checks invariants, and says why one failed.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/upgradecheck/upgradecheck/framework/interrupt"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/test/lab"
)

// The exit codes that no report gives.
const (
	exitCouldNotRun = 2
	exitInterrupted = 3
	exitTooSlow     = 3
)

func main() {
	ctx := interrupt.Listen()
	klog.SetLogger(logr.Discard())
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: &stream{out: stdout, ctx: ctx}, stderr: &stream{out: stderr, ctx: ctx}}
	a.progress = &queue{out: a.stderr}
	root := &cobra.Command{
		Use:           "upgradecheck",
		Short:         "Upgrade an OpenShift or Kubernetes cluster, record it, and say why it failed",
		Long:          "Upgrade an OpenShift or Kubernetes cluster, record it, and say why it failed.\n\nExit codes: 0 passed, 1 an invariant failed, 2 could not run, 3 inconclusive.",
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return a.validate(command.Name()) },
	}
	a.addFlags(root)
	root.AddCommand(a.runCommand(), a.runUpgradeCommand(), a.watchCommand(), a.preflightCommand(), a.explainCommand(), a.campaignCommand())
	root.AddCommand(a.labCommand(), a.listCommand(), a.cleanupCommand(), a.summaryCommand(), a.versionCommand(), a.pollerCommand())
	completeFlags(root)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	a.progress.drain()
	switch {
	case err == nil:
		return a.exitCode
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		fmt.Fprintln(a.stderr, "upgradecheck: interrupted")
		return exitInterrupted
	case errors.Is(err, lab.ErrTooSlow):
		fmt.Fprintln(a.stderr, "upgradecheck:", words.Plain(err.Error()))
		return exitTooSlow
	default:
		fmt.Fprintln(a.stderr, "upgradecheck:", words.Plain(err.Error()))
		return exitCouldNotRun
	}
}
