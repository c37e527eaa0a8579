package upgrade

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

const (
	// CommandLogName is the file in an artifact folder that gets the command's output.
	CommandLogName = "upgrade-command.log"
	// markVariable is in the environment of all that a command starts, also of what leaves its process group.
	markVariable = "UPGRADECHECK_COMMAND"
	stopGrace    = 3 * time.Second
)

// Command is a running upgrade command.
type Command struct {
	cmd     *exec.Cmd
	mark    string
	stopped atomic.Value
	done    chan struct{}
}

// RedactCommand masks a command line, also for the values of its environment.
func RedactCommand(line string) string {
	return redact.SecretsOfCommand(line, os.Environ()).Redact(line)
}

// StartCommand runs a line with sh, aimed at the same cluster and context, and records its start and its end.
// beforeEnd is called between the two, once it has exited by itself.
func StartCommand(c *cluster.Cluster, line, artifactDir string, out *recording.Writer, beforeEnd func()) (*Command, error) {
	kubeconfig, dir, err := aim(c)
	if err != nil {
		return nil, err
	}
	output, err := openOutput(filepath.Join(artifactDir, CommandLogName), redact.SecretsOfCommand(line, os.Environ()), dir)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	command := &Command{cmd: exec.Command("sh", "-c", line), mark: markVariable + "=" + utilrand.String(16), done: make(chan struct{})} //nolint:noctx // Stop ends it, and its children.
	cmd := command.cmd
	cmd.Env = slices.Concat(os.Environ(), kubeconfig, []string{command.mark})
	cmd.Stdout = output.writer
	cmd.Stderr = output.writer
	// With no terminal, a prompt for a password fails at once.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	entry := recording.Command{Started: out.Now()}
	if err := cmd.Start(); err != nil {
		output.finish()
		return nil, err
	}
	out.Append(recording.Entry{Type: recording.TypeCommand, Command: new(entry)})
	go func() {
		defer close(command.done)
		_ = cmd.Wait() // the state says how it ended
		entry.Tail = output.finish()
		entry.Ended = out.Now()
		if !cmd.ProcessState.Success() {
			entry.Failure = cmd.ProcessState.String()
		}
		entry.Stopped, _ = command.stopped.Load().(recording.EndReason)
		if entry.Stopped == "" {
			beforeEnd()
		}
		out.Append(recording.Entry{Type: recording.TypeCommand, Command: &entry})
	}()
	return command, nil
}

// aim gives the command our kubeconfigs behind a file that holds only our context's name, and so no credential. dir holds that file.
func aim(c *cluster.Cluster) (environment []string, dir string, err error) {
	if c.Context == "" {
		return nil, "", nil // in a pod
	}
	dir, err = os.MkdirTemp("", "upgradecheck-context-")
	if err != nil {
		return nil, "", err
	}
	files := []string{filepath.Join(dir, "kubeconfig")}
	for _, name := range c.Kubeconfigs {
		if absolute, err := filepath.Abs(name); err == nil {
			files = append(files, absolute)
		}
	}
	if err := clientcmd.WriteToFile(clientcmdapi.Config{CurrentContext: c.Context}, files[0]); err != nil {
		return nil, "", errors.Join(err, os.RemoveAll(dir))
	}
	return []string{"KUBECONFIG=" + strings.Join(files, string(os.PathListSeparator))}, dir, nil
}

// Stop ends the command and all that it started, unless it has ended by itself. It says whether it had to.
func (c *Command) Stop(why recording.EndReason) bool {
	select {
	case <-c.done:
		return false
	default:
	}
	c.stopped.Store(why)
	c.signal(syscall.SIGTERM)
	_ = wait.PollUntilContextTimeout(context.Background(), 50*time.Millisecond, stopGrace, true, func(context.Context) (bool, error) { return !c.signal(0), nil })
	c.signal(syscall.SIGKILL)
	// A process that sudo has put beyond our signals must not hold the reports up.
	select {
	case <-c.done:
	case <-time.After(2 * lastOutput):
	}
	return true
}

// signal says whether it reached any process.
func (c *Command) signal(signal syscall.Signal) bool {
	reached := syscall.Kill(-c.cmd.Process.Pid, signal) == nil
	environments, _ := filepath.Glob("/proc/[0-9]*/environ") // only Linux has them
	for _, name := range environments {
		environment, _ := os.ReadFile(name)
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(name)))
		if bytes.Contains(environment, []byte(c.mark)) {
			if group, _ := syscall.Getpgid(pid); group != c.cmd.Process.Pid && syscall.Kill(pid, signal) == nil {
				reached = true
			}
		}
	}
	return reached
}
