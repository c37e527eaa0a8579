package upgrade

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// standbyScript waits until its input closes, which it does however the runner ends. It then reads the command's
// output in the runner's place, and removes the command's folder once nothing writes any more.
const standbyScript = `read -r _; cat <&3 >/dev/null; [ -z "$1" ] || rm -rf "$1"`

// standby keeps a command alive if the runner is killed. With no reader, its next line of output would end it with SIGPIPE.
type standby struct {
	lifeline *os.File
	done     chan struct{}
}

func startStandby(output *os.File, dir string) (*standby, error) {
	input, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("sh", "-c", standbyScript, "upgradecheck-standby", dir) //nolint:noctx // It is meant to outlive us.
	cmd.Stdin = input
	cmd.ExtraFiles = []*os.File{output}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(cmd.Start(), input.Close()); err != nil {
		return nil, errors.Join(err, lifeline.Close())
	}
	s := &standby{lifeline: lifeline, done: make(chan struct{})}
	go func() {
		defer close(s.done)
		_ = cmd.Wait() // it has nothing to report
	}()
	return s, nil
}

// takeOver hands it the output of whatever the command has left running.
func (s *standby) takeOver() { _ = s.lifeline.Close() }
