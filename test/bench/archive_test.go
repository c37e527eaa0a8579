//go:build linux

package bench

import (
	"archive/tar"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
)

// variedLog packs to about a tenth, as real logs do.
func variedLog(random *rand.Rand, size int) (log []byte) {
	verbs := []string{"Running sync for", "Done syncing for", "Waiting for caches of", "Updating the status of", "No diff found for"}
	kinds := []string{"deployment", "configmap", "clusterrolebinding", "servicemonitor", "customresourcedefinition"}
	at := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	for len(log) < size {
		at = at.Add(time.Duration(random.IntN(1e9)))
		step := random.IntN(25)
		log = fmt.Appendf(log, "%s I0105 %s       1 sync_worker.go:%d] %s %s \"openshift-cluster-operator/operand-%d\" of the release, and nothing has changed since the last attempt\n",
			at.Format(time.RFC3339Nano), at.Format("15:04:05.000000"), 700+step, verbs[step%5], kinds[step/5], step)
	}
	return log
}

// writeArchive makes a must-gather with the shares of a real one: 8 MB of YAML in 100, and the rest logs.
// The log that the diagnosis asks for lies in the middle.
func writeArchive(b *testing.B, namespaces int) (path string, size int) {
	b.Helper()
	path = filepath.Join(b.TempDir(), "must-gather.tar.gz")
	file := must(os.Create(path))
	packer := gzip.NewWriter(file)
	archive := tar.NewWriter(packer)
	add := func(name string, content []byte) {
		must(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644}))
		size += must(archive.Write(content))
	}
	add("image/cluster-scoped-resources/config.openshift.io/clusterversions.yaml", []byte(clusterVersion))
	random := rand.New(rand.NewPCG(1, 1))
	for i := range namespaces {
		namespace := fmt.Sprintf("openshift-%d", i)
		if i == namespaces/2 {
			namespace = "openshift-cluster-version"
		}
		files := namespaceFiles(namespace)
		for _, name := range files.Paths() {
			if strings.HasSuffix(name, "current.log") {
				files[name] = variedLog(random, 385_000)
			}
			add(name, files[name])
		}
	}
	must(0, errors.Join(archive.Close(), packer.Close(), file.Close()))
	return path, size
}

// BenchmarkArchive has explain take turns with `gzip -dc` of the same file.
func BenchmarkArchive(b *testing.B) {
	binary := build(b)
	for _, scale := range []int{1, 10} {
		path, size := writeArchive(b, 12*scale)
		b.Run(fmt.Sprintf("%dMB-packed-to-%dMB", size/1e6, must(os.Stat(path)).Size()/1e6), func(b *testing.B) {
			var ours, gzips time.Duration
			var peak float64
			turns := 20 / scale
			for range turns {
				began := time.Now()
				must(0, exec.CommandContext(b.Context(), "gzip", "-dc", path).Run())
				gzips += time.Since(began)
				p := start(b, binary, "explain", path)
				p.report()
				ours += time.Since(p.began)
				if !strings.Contains(p.log(), "cause=OperatorUnhealthy") {
					b.Fatal(p.log())
				}
				peak = max(peak, p.peakMB())
			}
			b.ReportMetric(ours.Seconds()/float64(turns), "s")
			atMost(b, float64(ours)/float64(gzips), 1.25, "times-gzip")
			atMost(b, peak, 300, "peak-MB")
		})
	}
}
