// Package sandbox keeps a cluster off the machine. It runs a program in network, mount, PID, IPC, UTS and cgroup
// namespaces of its own, with no interface but loopback. When that program ends, the kernel ends all that it started.
package sandbox

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

const (
	// Dir is the sandbox's work folder, as its programs see it.
	Dir = "/run/bed"
	// stopGrace is the time that an interrupted program has to write its reports.
	stopGrace = 45 * time.Second
)

//go:embed enter.sh
var enterScript string

// Programs are those that Run needs on PATH.
var Programs = []string{"bash", "catatonit", "findmnt", "ip", "mount", "setpriv", "unshare"}

// Inside says whether this process is the one that Run has started.
func Inside() bool {
	_, err := os.Stat(filepath.Join(Dir, "entered"))
	return err == nil && os.Getppid() == 1
}

// Run runs a command in a new sandbox, and returns its exit code. It empties and removes the folder work, and
// reports any kernel setting that has changed meanwhile. When the context ends, the command gets SIGINT.
func Run(ctx context.Context, work string, command []string) (code int, err error) {
	lock, err := lockFile(work + ".lock")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()

	cgroups, err := planCgroups()
	if err != nil {
		return 0, err
	}
	remove := func() error { return errors.Join(removeCgroups(cgroups), os.RemoveAll(work)) }
	// A sandbox that was killed has left these behind.
	if err := remove(); err != nil {
		return 0, err
	}
	before := readSettings(os.DirFS("/proc/sys"))
	defer func() { err = errors.Join(err, remove(), before.compare(readSettings(os.DirFS("/proc/sys")))) }()

	if err := os.MkdirAll(work, 0o700); err != nil {
		return 0, err
	}
	if err := makeCgroups(cgroups); err != nil {
		return 0, err
	}
	return enter(ctx, slices.Concat([]string{work, Dir}, cgroups, []string{"--"}, command))
}

func enter(ctx context.Context, args []string) (int, error) {
	cmd := exec.CommandContext(ctx, "bash", append([]string{"-c", enterScript, "enter.sh"}, args...)...)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.Env = environment()
	cmd.SysProcAttr = namespaces()
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = stopGrace

	// The parent-death signal comes when the forking thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Run()
	if cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return 0, fmt.Errorf("the sandbox: %w", err)
	}
	return cmd.ProcessState.ExitCode(), nil
}

// environment leaves out what names a cluster, a container engine or a proxy of the user's.
func environment() []string {
	kept := []string{"HOME=" + Dir + "/home", "TMPDIR=" + Dir + "/tmp"}
	for _, name := range []string{"PATH", "TERM", "NO_COLOR", "TZ", "ARTIFACT_DIR"} {
		if value, set := os.LookupEnv(name); set {
			kept = append(kept, name+"="+value)
		}
	}
	return kept
}

func lockFile(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(fmt.Errorf("another bed is running, and holds %s", path), file.Close())
	}
	return file, nil
}
