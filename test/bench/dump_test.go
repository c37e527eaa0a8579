//go:build linux

package bench

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/test/internal/gather"
)

//go:embed testdata/pod.yaml
var pod string

//go:embed testdata/event.yaml
var event string

//go:embed testdata/cluster.yaml
var clusterVersion string

func list(kind string, items []string) []byte {
	var text bytes.Buffer
	text.WriteString("---\napiVersion: v1\nitems:\n")
	for _, item := range items {
		text.WriteString("- " + strings.ReplaceAll(strings.TrimSpace(item), "\n", "\n  ") + "\n")
	}
	return fmt.Appendf(text.Bytes(), "kind: %sList\nmetadata:\n  resourceVersion: \"1\"\n", kind)
}

// namespaceFiles are 70 files and 2 MB: about a quarter YAML that rules read, a tenth that they do not, and the rest logs.
func namespaceFiles(namespace string) gather.Files {
	root, files := "image/namespaces/"+namespace+"/", gather.Files{}
	var pods, events []string
	for i := range 20 {
		name := fmt.Sprintf("operand-%d", i)
		fill := strings.NewReplacer("NAMESPACE", namespace, "POD", name)
		pods = append(pods, fill.Replace(pod))
		files[root+"pods/"+name+"/"+name+".yaml"] = []byte(pods[i])
		files[root+"pods/"+name+"/c/c/logs/current.log"] = bytes.Repeat([]byte("2026-01-05T10:00:00.000000000Z I0105 10:00:00.000000 1 sync.go:100] finished syncing, and nothing has changed\n"), 600)
		files[root+"pods/"+name+"/c/c/logs/previous.log"] = nil
		for j := range 20 {
			events = append(events, strings.ReplaceAll(fill.Replace(event), "SERIAL", fmt.Sprint("e", j)))
		}
	}
	files[root+"core/pods.yaml"], files[root+"core/events.yaml"] = list("Pod", pods), list("Event", events)
	for _, unread := range []string{"configmaps", "secrets", "services", "endpoints", "replicationcontrollers", "persistentvolumeclaims", "serviceaccounts", "limitranges"} {
		files[root+"core/"+unread+".yaml"] = list("Other", pods[:6])
	}
	return files
}

// BenchmarkExplainMustGather has a stuck upgrade in it, so the diagnosis and the reading of a log are timed too.
func BenchmarkExplainMustGather(b *testing.B) {
	binary := build(b)
	for _, scale := range []int{1, 10} {
		dir, count, size := b.TempDir(), 0, 0
		for i := range 50 * scale {
			namespace := fmt.Sprintf("openshift-%d", i)
			if i == 0 {
				namespace = "openshift-cluster-version"
			}
			files := namespaceFiles(namespace)
			if i == 0 {
				files["image/cluster-scoped-resources/config.openshift.io/clusterversions.yaml"] = []byte(clusterVersion)
			}
			if err := files.Write(dir); err != nil {
				b.Fatal(err)
			}
			for _, content := range files {
				count, size = count+1, size+len(content)
			}
		}
		b.Run(fmt.Sprintf("%dMB-%dfiles", size/1e6, count), func(b *testing.B) {
			var peak float64
			for b.Loop() {
				p := start(b, binary, "explain", dir)
				if p.report(); !strings.Contains(p.log(), "cause=OperatorUnhealthy") {
					b.Fatal(p.log())
				}
				peak = max(peak, p.peakMB())
			}
			b.ReportMetric(peak, "peak-MB")
		})
	}
}
