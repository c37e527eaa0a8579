package upgrade

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// RunScript runs a line with sh, aimed at the same cluster and context, and waits for it. It returns the redacted end of its output.
// When ctx ends, so does the script, with its children.
func RunScript(ctx context.Context, c *cluster.Cluster, line string) (tail string, err error) {
	kubeconfig, dir, err := aim(c)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	log := &commandLog{out: io.Discard, redactor: redact.LineRedactor{Secrets: redact.SecretsOfCommand(line, os.Environ())}}
	cmd := exec.CommandContext(ctx, "sh", "-c", line)
	cmd.Env = slices.Concat(os.Environ(), kubeconfig)
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = lastOutput
	err = cmd.Run()
	// What it leaves running in the background is its own business.
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return log.finish(), err
}
