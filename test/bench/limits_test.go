//go:build linux

package bench

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkRefusal gives small files that unpack to more than a limit allows, under a cap of 1 GB on memory.
func BenchmarkRefusal(b *testing.B) {
	const header = `{"time":"2026-01-05T10:00:00Z","type":"HEADER","header":{"version":2,"command":"run"}}` + "\n"
	binary := build(b)
	for _, input := range []struct {
		name, head, repeated string
		megabytes            int
		says                 string
	}{
		{"ten-million-values", "apiVersion: v1\nkind: Pod\nx: [", "a,", 20, "values"},
		{"a-recording-of-zeros", header, "\x00", 3000, "16 MiB"},
		{"yaml-of-600MB", "apiVersion: v1\nkind: Pod\nx:\n", "- aaaaaaa\n", 600, "512 MiB"},
	} {
		b.Run(input.name, func(b *testing.B) {
			path := writeRepeated(b, input.head, input.repeated, input.megabytes)
			for b.Loop() {
				p := start(b, "/bin/sh", "-c", `ulimit -d 1000000; exec "$@"`, "sh", binary, "explain", path)
				_ = p.Wait() // the exit code is checked
				if p.ProcessState.ExitCode() != 2 || !strings.Contains(p.log(), input.says) || strings.Contains(p.log(), "fatal error") {
					b.Fatalf("%.1000s", p.log())
				}
				b.ReportMetric(p.peakMB(), "peak-MB")
				atMost(b, time.Since(p.began).Seconds(), 10, "s")
			}
		})
	}
}

func writeRepeated(b *testing.B, head, repeated string, megabytes int) string {
	b.Helper()
	megabyte := gzipped(strings.Repeat(repeated, 1e6/len(repeated)))
	// Joined gzip streams are one stream.
	content := append(gzipped(head), bytes.Repeat(megabyte, megabytes)...)
	path := filepath.Join(b.TempDir(), "input.gz")
	must(0, os.WriteFile(path, content, 0o600))
	return path
}

func gzipped(text string) []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	must(io.WriteString(packer, text))
	must(0, packer.Close())
	return packed.Bytes()
}
