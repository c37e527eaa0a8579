//go:build linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const firstRelease = "ece46d1"

func buildFirstRelease(b *testing.B) string {
	b.Helper()
	checkout := b.TempDir()
	extract := exec.CommandContext(b.Context(), "sh", "-c", `git -C ../.. archive "$0" | tar -x -C "$1"`, firstRelease, checkout)
	if output, err := extract.CombinedOutput(); err != nil {
		b.Fatalf("the checkout needs its history back to %s: %v\n%s", firstRelease, err, output)
	}
	return buildIn(b, checkout)
}

// withMoreLogs copies the real must-gather, which has lost most of its logs, and fills it up to 100 MB with copies of those that it has.
func withMoreLogs(b *testing.B) string {
	b.Helper()
	const copies = 36
	dir := filepath.Join(b.TempDir(), "must-gather")
	must(0, os.CopyFS(dir, os.DirFS(realMustGather(b))))
	namespaces := must(filepath.Glob(filepath.Join(dir, "*", "namespaces")))[0]
	for _, log := range must(filepath.Glob(filepath.Join(namespaces, "*/pods/*/*/*/logs/*.log"))) {
		text := must(os.ReadFile(log))
		for i := range copies {
			name := filepath.Join(namespaces, fmt.Sprint("copy-", i, "-", must(filepath.Rel(namespaces, log))))
			must(0, os.MkdirAll(filepath.Dir(name), 0o755))
			must(0, os.WriteFile(name, text, 0o644))
		}
	}
	return dir
}

// BenchmarkUnpacked has today's binary take turns with the first release's, which reads fewer kinds.
func BenchmarkUnpacked(b *testing.B) {
	const turns = 100
	today, first, dump := build(b), buildFirstRelease(b), withMoreLogs(b)
	took := map[string]time.Duration{}
	for range turns {
		for _, binary := range []string{today, first} {
			p := start(b, binary, "explain", dump)
			if r := p.report(); r.ExitCode() != 0 {
				b.Fatal(p.log())
			}
			took[binary] += time.Since(p.began)
		}
	}
	b.ReportMetric(took[today].Seconds()/turns, "s")
	atMost(b, float64(took[today])/float64(took[first]), 1, "times-the-first-release")
}
