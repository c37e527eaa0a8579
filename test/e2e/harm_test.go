//go:build e2e

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"syscall"

	"github.com/upgradecheck/upgradecheck/framework/check"
)

// untilTold prints until the file "go" exists, or its folder is removed. It then prints once more, and makes the file "done".
const untilTold = `touch started; until [ -e go ] || [ ! -e started ]; do echo waiting; sleep 0.1; done; echo finishing; touch done`

func (p *process) awaitFile(name string) *process {
	p.t.Helper()
	eventually(p.t, "the file "+name, func() bool {
		_, err := os.Stat(filepath.Join(p.dir, name))
		return err == nil
	})
	return p
}

// letsItsCommandFinish passes only if the untilTold command is still alive.
func (p *process) letsItsCommandFinish() *process {
	p.t.Helper()
	must(0, os.WriteFile(filepath.Join(p.dir, "go"), nil, 0o600))
	return p.awaitFile("done")
}

func aCommandOutlivesItsRunnersTerminalAndItsRunner(l *standingLab) {
	hungUp := l.start("run", "--upgrade-command", untilTold, "--config", l.configWith("stallTimeout: 2s")).awaitFile("started")
	must(0, hungUp.cmd.Process.Signal(syscall.SIGHUP))
	hungUp.says("its command is left to go on").letsItsCommandFinish()
	eventually(l.t, "the exit", hungUp.exited)
	hungUp.wantCheck("command succeeds", check.Pass, "").keepsPromises()

	killed := l.start("run", "--upgrade-command", untilTold).awaitFile("started")
	must(0, killed.cmd.Process.Kill())
	eventually(l.t, "the exit", killed.exited)
	killed.letsItsCommandFinish()
	eventually(l.t, "the command's kubeconfig to be removed", func() bool { return len(must(os.ReadDir(killed.temp))) == 0 })
}

func aCommandOutlivesAFullDisk(l *standingLab) {
	p := l.prepare("run", "--upgrade-command", `cat /dev/zero >"$ARTIFACT_DIR/fill"; `+untilTold).onDisk("size=80m").start()
	p.says("until the upgrade command has ended").letsItsCommandFinish().exits(2).says("no space left")
}

func aHeldInterruptAndOtherCommandsLoseNoReport(l *standingLab) {
	p := l.start("run", "--upgrade-command", untilTold).awaitFile("started")
	eventually(l.t, "the exit", func() bool {
		_ = p.cmd.Process.Signal(os.Interrupt) // it may have gone already
		return p.exited()
	})
	p.exits(3).keepsPromises()

	junit := p.artifact("junit_upgrade.xml")
	for _, command := range []string{"preflight", "explain"} {
		l.prepare(command).withEnv("ARTIFACT_DIR=" + p.artifacts()).start().exits(0).says("No report is saved")
		if !bytes.Equal(p.artifact("junit_upgrade.xml"), junit) {
			l.t.Errorf("%s replaced the run's junit", command)
		}
	}
}

func aSecondLabInOneFolderChangesNothing(l *standingLab) {
	kubeconfig := must(os.ReadFile(l.kubeconfig()))
	start(l.t, "lab", "up", "--dir", l.dir, "--scenario", "typo").exits(2).says("typo")
	start(l.t, "lab", "up", "--dir", l.dir, "--plain").exits(2).says("a lab is up")
	if !bytes.Equal(must(os.ReadFile(l.kubeconfig())), kubeconfig) {
		l.t.Error("the running lab's kubeconfig was replaced")
	}

	mine := writeFile(l.t, "config.yaml", "stallTimeout: 1h\n")
	start(l.t, "lab", "up", "--dir", filepath.Dir(mine), "--plain").exits(2).says("is not a lab's")
	if got := string(must(os.ReadFile(mine))); got != "stallTimeout: 1h\n" {
		l.t.Errorf("the user's config is now %q", got)
	}
}
