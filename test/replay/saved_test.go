package replay

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/test/internal/gather"
)

func packed(content []byte, pack func(io.Writer) io.WriteCloser) []byte {
	var out bytes.Buffer
	w := pack(&out)
	_, err := w.Write(content)
	return must(out.Bytes, errors.Join(err, w.Close()))()
}

func gzipped(content []byte) []byte {
	return packed(content, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func tarred(files gather.Files) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, path := range slices.Backward(files.Paths()) {
		must(0, w.WriteHeader(&tar.Header{Name: "./" + path, Size: int64(len(files[path]))}))
		must(w.Write(files[path]))
	}
	return must(out.Bytes, w.Close())()
}

func zipped(files gather.Files) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, path := range files.Paths() {
		must(must(w.Create(strings.ReplaceAll(path, "/", `\`))).Write(files[path]))
	}
	return must(out.Bytes, w.Close())()
}

// loggedDrain is a dump whose cause is only in a log.
func loggedDrain(t *testing.T) gather.Cluster {
	t.Helper()
	return readStory(t, "testdata/cases/dump-log-names-the-pod-of-this-node-only.yaml").lastMoment(t)
}

func TestAnArchiveGivesWhatItsFolderDoes(t *testing.T) {
	files := must(loggedDrain(t).MustGather())
	want := explainPaths(t, nil, nil, folderOf(t, files))
	for name, archive := range map[string][]byte{
		"plain.tar.gz": tarred(files), "a.tgz": gzipped(tarred(files)), "no extension": zipped(files),
		"a.tar.xz":   packed(tarred(files), func(w io.Writer) io.WriteCloser { return must(xz.NewWriter(w)) }),
		"nested.zip": zipped(gather.Files{"case/must-gather.tar.gz": gzipped(tarred(files))}),
	} {
		if got := explainPaths(t, nil, nil, filepath.Join(folderOf(t, gather.Files{name: archive}), name)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v, %v", name, got.Causes, got.Missing)
		}
		if got := explainPaths(t, nil, bytes.NewReader(archive), "-"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s on standard input gives %v, %v", name, got.Causes, got.Missing)
		}
	}
}

func listOf(objects []unstructured.Unstructured) []byte {
	return must(json.MarshalIndent(map[string]any{"apiVersion": "v1", "kind": "List", "metadata": struct{}{}, "items": objects}, "", "    "))
}

func each(objects []unstructured.Unstructured, before string, encode func(any) ([]byte, error)) (text []byte) {
	for _, o := range objects {
		text = slices.Concat(text, []byte(before), must(encode(o.Object)))
	}
	return text
}

func TestAFileGivesTheSameHoweverItWasSaved(t *testing.T) {
	objects := readStory(t, "testdata/cases/node-does-not-return.yaml").lastMoment(t).Objects
	asJSON := listOf(objects)
	clean := must(yaml.JSONToYAML(asJSON))
	outcome := func(r *report.Report) string {
		return fmt.Sprint(r.State, r.To, r.Hops[0].To, r.Checks, summarize(r.Causes))
	}
	want := explainPaths(t, nil, bytes.NewReader(clean), "-")
	if len(want.Causes) == 0 {
		t.Fatal("the clean file gives no cause")
	}
	crlf := bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy, text []byte) []byte {
		return must(unicode.UTF16(order, bom).NewEncoder().Bytes(text))
	}
	for name, text := range map[string][]byte{
		"JSON": asJSON, "a bare array": must(json.Marshal(objects)), "JSON values": each(objects, "", json.Marshal),
		"documents": each(objects, "---\n", yaml.Marshal), "appended": each(objects, "", yaml.Marshal), "a session": each(objects, "[me@host ~]$ oc get x -o yaml\n", yaml.Marshal),
		"twice": slices.Concat(clean, asJSON), "null items": slices.Concat([]byte("apiVersion: v1\nitems: null\nkind: List\n---\n"), clean),
		"gzip": gzipped(asJSON), "CRLF": crlf, "BOM": slices.Concat([]byte("\ufeff"), asJSON), "no last line break": bytes.TrimSpace(clean),
		"UTF-16": utf16(unicode.LittleEndian, unicode.UseBOM, crlf), "UTF-16 JSON": utf16(unicode.BigEndian, unicode.UseBOM, asJSON),
		"zstd":                packed(clean, func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) }),
		"a shell's error":     slices.Concat([]byte("bash: x: command not found\n"), clean, []byte("bash: jq: command not found\n")),
		"a client's log":      slices.Concat(bytes.Repeat([]byte("I0310 11:59:00.000000 1 round_trippers.go:553] GET https://api 200 OK\n"), 500), clean),
		"no-break spaces":     bytes.ReplaceAll(clean, []byte("  "), []byte("\u00a0\u00a0")),
		"a legacy byte":       bytes.Replace(clean, []byte("Working towards"), []byte("Working tow\xe2rds"), 1),
		"colours":             bytes.ReplaceAll(clean, []byte("kind:"), []byte("\x1b[36mkind\x1b[0m:")),
		"a prompt":            slices.Concat([]byte("PS C:\\Users\\me> oc get all -o yaml\n"), clean, []byte("me@host:~$ \n")),
		"a warning":           slices.Concat([]byte("Warning: policy/v1beta1 PodDisruptionBudget is deprecated: use policy/v1\n\n"), asJSON),
		"Markdown":            slices.Concat([]byte("Here it is:\n```yaml\n"), clean, []byte("```\n")),
		"indented by yq":      regexp.MustCompile(`(?m)^([- ] )`).ReplaceAll(clean, []byte("  $1")),
		"indented as a whole": regexp.MustCompile(`(?m)^`).ReplaceAll(clean, []byte("    ")),
		"a comment":           bytes.Replace(clean, []byte("\n- "), []byte("\n# mine\n- "), 2),
		"old versions":        bytes.ReplaceAll(clean, []byte("apps/v1"), []byte("extensions/v1beta1")),
	} {
		if got := explainPaths(t, nil, nil, filepath.Join(folderOf(t, gather.Files{"any name.json": text}), "any name.json")); outcome(got) != outcome(want) {
			t.Errorf("%s gives \n%s, not\n%s; missing: %v", name, outcome(got), outcome(want), got.Missing)
		}
	}
}

func TestEveryLayoutHasItsObjectsAndLogsFound(t *testing.T) {
	c := loggedDrain(t)
	objects, log := listOf(c.Objects), []byte(c.Logs[0].Text)
	const namespace, pod = "openshift-machine-config-operator", "machine-config-controller-a"
	marked := slices.Concat([]byte("==== START logs for container c of pod "+namespace+"/"+pod+" ====\n"), log, []byte("==== END logs for container c of pod "+namespace+"/"+pod+" ====\n"))
	for name, files := range map[string]gather.Files{
		"gather-extra":         {"gather-extra/artifacts/all.json.gz": gzipped(objects), "gather-extra/artifacts/pods/" + namespace + "_" + pod + "_c.log": gzipped(log), "gather-extra/artifacts/oc_cmds/nodes": []byte("NAME STATUS ROLES\n")},
		"a support bundle":     {"cluster-resources/all.json": objects, "cluster-resources/pods/logs/" + namespace + "/" + pod + "/c.log": log},
		"Insights":             {"config/all.json": objects, "config/pod/" + namespace + "/logs/" + pod + "/c_current.log": log},
		"cluster-info":         {"nodes.json": objects, namespace + "/" + pod + "/logs.txt": marked},
		"cluster-info, in one": {"out": slices.Concat(objects, []byte("\n"), marked, objects)},
		"loose files":          {"stuff.txt": objects, "mcc.log": log},
	} {
		r := explainPaths(t, nil, nil, folderOf(t, files))
		if !slices.Equal(summarize(r.Causes), []string{"DrainBlocked bus/kafka-0 likely"}) || strings.Contains(fmt.Sprint(r.Missing), "table") {
			t.Errorf("%s gives %v, %v", name, r.Causes, r.Missing)
		}
	}
}

func TestABrokenFileIsListedAndStopsNothing(t *testing.T) {
	c := loggedDrain(t)
	files := must(c.MustGather())
	want := explainPaths(t, nil, nil, folderOf(t, files))
	whole := must(yaml.JSONToYAML(listOf(c.Objects)))
	reasons := map[string]string{}
	for name, broken := range map[string]struct {
		text   []byte
		reason string
	}{
		"empty.json": {nil, "it is empty"}, "half.json": {listOf(c.Objects)[:900], "cut off"}, "half.yaml": {whole[:bytes.LastIndex(whole, []byte("\n- "))+9], "cut off"},
		"half.json.gz": {gzipped(whole)[:200], "cut off"}, "half.tar": {tarred(gather.Files{"x": whole})[:600], "cut off"},
		"bad.yaml": {[]byte("kind: Node\nmetadata: [\n"), "YAML from line 1"}, "typed.yaml": {[]byte("kind: Node\nspec: 3\n"), "Node  cannot be read"},
		"co.txt":     {[]byte("NAME   VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE   MESSAGE\ndns    4.20.0\n"), "save `oc get clusteroperators -o yaml`"},
		"error.yaml": {[]byte("error: You must be logged in to the server (Unauthorized)\n"), "must be logged in"},
	} {
		files[name], reasons[name] = broken.text, strings.Join(strings.Fields(broken.reason), " ")
	}
	got := explainPaths(t, nil, nil, folderOf(t, files))
	if !reflect.DeepEqual(got.Checks, want.Checks) || !reflect.DeepEqual(got.Causes, want.Causes) {
		t.Errorf("the rest gives %v", got.Causes)
	}
	for name, reason := range reasons {
		if !slices.ContainsFunc(got.Missing, func(m string) bool { return strings.Contains(m, "/"+name) && strings.Contains(m, reason) }) {
			t.Errorf("%s is not listed with %q in %q", name, reason, got.Missing)
		}
	}
}

func TestASavedSnapshotGivesTheSameReportAndHoldsNoCredential(t *testing.T) {
	c := readStory(t, "testdata/cases/operator-crashloop.yaml").lastMoment(t)
	c.Logs[0].Text = "panic: cannot log in with hunter2-hunter2\n"
	for _, o := range c.Objects {
		if o.GetKind() == "Pod" {
			must(0, unstructured.SetNestedSlice(o.Object, []any{map[string]any{"env": []any{map[string]any{"name": "DB_PASSWORD", "value": "hunter2-hunter2"}}}}, "spec", "containers"))
		}
	}
	evidence, dir := must(run.Load([]string{folderOf(t, must(c.MustGather()))}, nil)), t.TempDir()
	want := must(evidence.Examine(func(tl *timeline.Timeline) (*report.Report, error) { return judge(t, tl, nil), nil }, false))
	must(0, evidence.Keep(dir, config.Default(), check.Selection{}))
	saved := string(must(os.ReadFile(filepath.Join(dir, "recording.jsonl"))))
	if !strings.Contains(saved, "cannot log in with [redacted]") || strings.Contains(saved, "hunter2") {
		t.Error("the log is not there, or not redacted")
	}
	if got := explainPaths(t, nil, nil, dir); !bytes.Equal(must(json.Marshal(got)), must(json.Marshal(want))) {
		t.Errorf("the saved snapshot gives %v, want %v", got.Causes, want.Causes)
	}
}
