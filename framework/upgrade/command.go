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

// StartCommand runs a line with sh, aimed at the same cluster and context, and records its start and its end.
// beforeEnd is called between the two, once it has exited by itself.
func StartCommand(c *cluster.Cluster, line, artifactDir string, out *recording.Writer, beforeEnd func()) (*Command, error) {
	file, err := os.OpenFile(filepath.Join(artifactDir, CommandLogName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	kubeconfig, remove, err := aim(c)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	log := &commandLog{out: file}
	command := &Command{cmd: exec.Command("sh", "-c", line), mark: markVariable + "=" + utilrand.String(16), done: make(chan struct{})} //nolint:noctx // Stop ends it, and its children.
	cmd := command.cmd
	cmd.Env, cmd.Stdout, cmd.Stderr = slices.Concat(os.Environ(), kubeconfig, []string{command.mark}), log, log
	// With no terminal, a prompt for a password fails at once. What it leaves running in the background is not waited for.
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	entry := recording.Command{Started: out.Now()}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, remove(), file.Close())
	}
	out.Append(recording.Entry{Type: recording.TypeCommand, Command: new(entry)})
	go func() {
		defer close(command.done)
		_ = cmd.Wait() // the state says how it ended
		entry.Ended, entry.Tail = out.Now(), log.finish()
		_, _ = remove(), file.Close()
		if !cmd.ProcessState.Success() {
			entry.Failure = cmd.ProcessState.String()
		}
		if entry.Stopped, _ = command.stopped.Load().(recording.EndReason); entry.Stopped == "" {
			beforeEnd()
		}
		out.Append(recording.Entry{Type: recording.TypeCommand, Command: &entry})
	}()
	return command, nil
}

// aim gives the command our kubeconfigs behind a file that holds only our context's name, and so no credential.
func aim(c *cluster.Cluster) (environment []string, remove func() error, err error) {
	if c.Context == "" {
		return nil, func() error { return nil }, nil // in a pod
	}
	dir, err := os.MkdirTemp("", "upgradecheck-context-")
	if err != nil {
		return nil, nil, err
	}
	remove = func() error { return os.RemoveAll(dir) }
	files := []string{filepath.Join(dir, "kubeconfig")}
	for _, name := range c.Kubeconfigs {
		if absolute, err := filepath.Abs(name); err == nil {
			files = append(files, absolute)
		}
	}
	if err := clientcmd.WriteToFile(clientcmdapi.Config{CurrentContext: c.Context}, files[0]); err != nil {
		return nil, nil, errors.Join(err, remove())
	}
	return []string{"KUBECONFIG=" + strings.Join(files, string(os.PathListSeparator))}, remove, nil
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
	case <-time.After(2 * c.cmd.WaitDelay):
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
