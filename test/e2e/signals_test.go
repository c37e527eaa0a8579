//go:build e2e

package e2e

import (
	"syscall"
	"testing"
	"time"
)

// interrupt signals the whole group as a terminal does, and then again as Prow does.
func interrupt(p *process) *process {
	p.t.Helper()
	if err := syscall.Kill(-p.cmd.Process.Pid, syscall.SIGINT); err != nil {
		p.t.Fatal(err)
	}
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have gone already
	return p
}

func TestNothingOutlivesTheRunner(t *testing.T) {
	t.Parallel()
	starting := start(t, "run", "--lab")
	eventually(t, "an API server", func() bool { return len(starting.children()) > 0 })
	interrupt(starting).exits(3).leavesNothing()

	upgrading := start(t, "run", "--lab").says("operator config-operator done")
	interrupt(upgrading).exits(3).keepsPromises()
	if suite := upgrading.junit(); suite.Failures == 0 {
		t.Error("the junit of an interrupted run is green")
	}

	killed := start(t, "run", "--lab").says("accepted after")
	if len(killed.children()) == 0 {
		t.Fatal("the lab's processes cannot be seen")
	}
	if err := killed.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the children to die", func() bool { return len(killed.children()) == 0 })
	start(t, "explain", killed.artifacts()).exits(3).says("no end line")
}

// Stopping the runner starves it on any machine.
func TestAStarvedLabBlamesTheMachine(t *testing.T) {
	t.Parallel()
	p := start(t, "run", "--lab=budget-impossible").says("recording https://")
	must(0, p.cmd.Process.Signal(syscall.SIGSTOP))
	time.Sleep(7 * time.Second)
	must(0, p.cmd.Process.Signal(syscall.SIGCONT))
	p.exits(3).says("this machine is too slow for the lab").leavesNothing()
	if len(p.announced()) > 0 || p.stdout.String() != "" {
		t.Error("a cause or a verdict was printed")
	}
}
