package campaign

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Runner plays each run as a process of its own, on a cluster of its own.
type Runner struct {
	// Program and Args are `upgradecheck run`, without the seed, the faults and the folder.
	Program string
	Args    []string
	// Setup and Teardown are shell commands. They are "" for runs that start their own cluster.
	Setup, Teardown string
	// OwnKubeconfig is set if Args name a kubeconfig, so that Setup need not write one.
	OwnKubeconfig bool
}

var errTeardown = errors.New("its cluster may still exist")

// Play is a Campaign's. The teardown runs whatever becomes of the setup and the run.
func (r Runner) Play(ctx context.Context, seed uint64, faults []string, dir string) (result *report.Report, err error) {
	// The kubeconfig holds credentials, so it is kept out of the artifacts.
	private, err := os.MkdirTemp("", "upgradecheck-campaign-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(private)) }()
	kubeconfig := filepath.Join(private, "kubeconfig")
	environment := append(os.Environ(), "KUBECONFIG="+kubeconfig, fmt.Sprint("UPGRADECHECK_SEED=", seed), "UPGRADECHECK_DIR="+dir)
	if r.Setup != "" {
		script := script{environment: environment, private: private, dir: dir}
		defer func() {
			if failed := script.run(context.WithoutCancel(ctx), "teardown", r.Teardown); failed != nil {
				err = errors.Join(err, failed, errTeardown)
			}
		}()
		if err := script.run(ctx, "setup", r.Setup); err != nil {
			return nil, err
		}
		if _, err := os.Stat(kubeconfig); err != nil && !r.OwnKubeconfig {
			return nil, errors.New("the setup wrote no kubeconfig to $KUBECONFIG")
		}
	}
	args := append(slices.Clone(r.Args), "--yes", "--output=json", fmt.Sprint("--seed=", seed), "--artifact-dir="+dir)
	for _, spec := range faults {
		args = append(args, "--fault="+spec)
	}
	return r.run(ctx, args, environment, dir)
}

func (r Runner) run(ctx context.Context, args, environment []string, dir string) (*report.Report, error) {
	logName := filepath.Join(dir, "run.log")
	log, err := os.Create(logName)
	if err != nil {
		return nil, err
	}
	cmd := detached(ctx, environment, r.Program, args...)
	cmd.Stderr = log
	printed, runErr := cmd.Output()
	if err := log.Close(); err != nil {
		return nil, err
	}
	var result report.Report
	if json.Unmarshal(printed, &result) == nil {
		return &result, nil
	}
	said, _ := os.ReadFile(logName) // without it, the exit status has to do
	return nil, fmt.Errorf("the run gave no report (%w): %s", cmp.Or(runErr, io.ErrUnexpectedEOF), messages.LastLine(string(said)))
}

// detached keeps the terminal's Ctrl-C from a process, which could cut a teardown short. It is told once, when ctx ends.
func detached(ctx context.Context, environment []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = environment
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd
}

// script runs the setup or the teardown of one run.
type script struct {
	environment  []string
	private, dir string
}

// run sends the output to a file, and not a pipe, since a setup may leave a server running. The artifacts get a redacted copy.
func (s script) run(ctx context.Context, name, line string) error {
	raw, err := os.Create(filepath.Join(s.private, name+".log"))
	if err != nil {
		return err
	}
	cmd := detached(ctx, s.environment, "sh", "-c", line)
	cmd.Stdout = raw
	cmd.Stderr = raw
	runErr := cmd.Run()
	output, readErr := os.ReadFile(raw.Name())
	redacted := words.Plain(redact.SecretsOfCommand(line, s.environment).Redact(string(output)))
	if runErr != nil {
		runErr = fmt.Errorf("the %s of %s ended with %w: %s", name, s.dir, runErr, messages.LastLine(redacted))
	}
	return errors.Join(runErr, readErr, raw.Close(), os.WriteFile(filepath.Join(s.dir, name+".log"), []byte(redacted), 0o644))
}
