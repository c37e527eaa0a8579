package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// command is interrupted, and not killed, when the context ends, so that a run writes its reports.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

// quietly shows what a program has printed only if it fails.
func quietly(ctx context.Context, program string, args ...string) error {
	output, err := command(ctx, program, args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return nil
}

// exitCodeOf shows what a program prints. It returns an error only if the program did not exit by itself.
func exitCodeOf(ctx context.Context, program string, args ...string) (int, error) {
	cmd := command(ctx, program, args...)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	err := cmd.Run()
	if err != nil && (ctx.Err() != nil || cmd.ProcessState == nil || !cmd.ProcessState.Exited()) {
		return 0, fmt.Errorf("%s: %w", program, err)
	}
	return cmd.ProcessState.ExitCode(), nil
}
