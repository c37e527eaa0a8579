//go:build linux

// Package bench measures the installed binary. `make bench` runs it.
package bench

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/report"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func build(b *testing.B) string {
	b.Helper()
	return buildIn(b, "../..")
}

func buildIn(b *testing.B, checkout string) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "upgradecheck")
	build := exec.CommandContext(b.Context(), "go", "build", "-o", binary, "./cmd/upgradecheck")
	build.Dir = checkout
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// process is the binary, with an artifact folder and a log in dir.
type process struct {
	*exec.Cmd
	b     *testing.B
	dir   string
	began time.Time
}

func start(b *testing.B, binary string, args ...string) *process {
	b.Helper()
	p := &process{Cmd: exec.CommandContext(b.Context(), binary, args...), b: b, dir: b.TempDir()}
	log := must(os.Create(filepath.Join(p.dir, "log")))
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), "ARTIFACT_DIR="+p.dir), log, log
	p.Cancel = func() error { return p.Process.Signal(os.Interrupt) }
	// Linux counts this process's own peak towards the child's, so it is set back first.
	debug.FreeOSMemory()
	must(0, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	p.began = time.Now()
	must(0, errors.Join(p.Start(), log.Close()))
	b.Cleanup(func() { _ = p.Wait() }) // it may have been waited for
	return p
}

func (p *process) log() string { return string(must(os.ReadFile(filepath.Join(p.dir, "log")))) }

func await(b *testing.B, what string, holds func() bool) {
	b.Helper()
	if err := wait.PollUntilContextTimeout(b.Context(), 200*time.Millisecond, 15*time.Minute, true, func(context.Context) (bool, error) { return holds(), nil }); err != nil {
		b.Fatalf("waiting for %s: %v", what, err)
	}
}

func (p *process) says(phrase string) *process {
	p.b.Helper()
	await(p.b, phrase, func() bool {
		if strings.Contains(p.log(), "upgradecheck: ") {
			p.b.Fatal(p.log())
		}
		return strings.Contains(p.log(), phrase)
	})
	return p
}

// report waits for the exit.
func (p *process) report() (r report.Report) {
	_ = p.Wait() // the report has the verdict
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(p.dir, "report.json"))), &r))
	return r
}

// peakMB is resident memory, with the pages of the binary itself.
func (p *process) peakMB() float64 {
	return float64(p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}

// labUp returns the folder with the lab's kubeconfig.
func labUp(b *testing.B, binary string, args ...string) string {
	b.Helper()
	dir := b.TempDir()
	start(b, binary, append([]string{"lab", "up", "--dir", dir}, args...)...).says("The lab is ready")
	return dir
}

// atMost fails a benchmark whose figure misses what docs/performance.md promises.
func atMost(b *testing.B, figure, limit float64, unit string) {
	b.Helper()
	if b.ReportMetric(figure, unit); figure > limit {
		b.Errorf("%.3g %s, over the limit of %g", figure, unit, limit)
	}
}
