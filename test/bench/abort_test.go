//go:build linux

package bench

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// BenchmarkAbort times the way from Prow's two signals to the exit, in the worst case: a fault cuts the runner itself off from the API, so nothing can be undone.
func BenchmarkAbort(b *testing.B) {
	binary := build(b)
	dir := labUp(b, binary, "--scenario", "endpoints")
	run := start(b, binary, "run", "--kubeconfig", filepath.Join(dir, "kubeconfig"),
		"--to", "4.20.1", "--canaries", "--fault", "cut-api@accepted,for=1m,target=all,mode=drop").says("fires")
	await(b, "the cut", func() bool {
		return bytes.Contains(must(os.ReadFile(filepath.Join(run.dir, "recording.jsonl"))), []byte(`"result":"down"`))
	})
	signalled := time.Now()
	must(0, errors.Join(run.Process.Signal(os.Interrupt), run.Process.Signal(syscall.SIGTERM)))
	if r := run.report(); r.ExitCode() != 3 || run.ProcessState.ExitCode() != 3 {
		b.Fatal(run.log())
	}
	atMost(b, time.Since(signalled).Seconds(), 10, "s")
}
