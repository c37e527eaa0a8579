package dump

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/dump/internal/source"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

var small = source.Limits{Unpacked: 1 << 20, File: 64 << 10, Entries: 20, Nesting: 4}

const node = "apiVersion: v1\nkind: Node\nmetadata:\n  name: a\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readText(text string) (*Dump, error) { return read([]string{"-"}, strings.NewReader(text), small) }

func kindsOf(d *Dump) (kinds []string) {
	for _, entry := range d.Entries() {
		if entry.Object != nil {
			kinds = append(kinds, kindOf(entry.Object))
		}
	}
	return kinds
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write([]byte(text)))
	return must(out.String, w.Close())()
}

type member struct {
	tar.Header
	text string
}

func tarred(members ...member) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, m := range members {
		m.Size = int64(len(m.text))
		must(0, w.WriteHeader(&m.Header))
		must(w.Write([]byte(m.text)))
	}
	return must(out.String, w.Close())()
}

func file(name, text string) member { return member{tar.Header{Name: name}, text} }

func zipped(name, text string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	must(must(w.Create(name)).Write([]byte(text)))
	return must(out.String, w.Close())()
}

// encrypted sets that flag in the index of a zip with one entry.
func encrypted(archive string) string {
	marked := []byte(archive)
	marked[strings.Index(archive, "PK\x01\x02")+8] |= 1
	return string(marked)
}

func TestAKindIsKnownByGroupOrByShape(t *testing.T) {
	const meta = `"metadata":{"name":"a"}`
	for text, want := range map[string]string{
		`{` + meta + `,"spec":{"clusterID":"1"},"status":{"history":[{}]}}`:           "ClusterVersion",
		`{` + meta + `,"status":{"versions":[]}}`:                                     "ClusterOperator",
		`{` + meta + `,"status":{"nodeInfo":{}}}`:                                     "Node",
		`{"items":[{` + meta + `,"spec":{"containers":[]}}]}`:                         "Pod",
		`{"kind":"DaemonSetList","apiVersion":"apps/v1","items":[{` + meta + `}]}`:    "DaemonSet",
		`[{` + meta + `,"status":{"disruptionsAllowed":0}}]`:                          "PodDisruptionBudget",
		`{"kind":"Node","apiVersion":"config.openshift.io/v1",` + meta + `}`:          "",
		`{"kind":"Event","apiVersion":"audit.k8s.io/v1",` + meta + `}`:                "",
		`{"kind":"Secret","apiVersion":"v1",` + meta + `}`:                            "",
		`{"kind":"ReplicaSetList","items":[{` + meta + `,"spec":{"containers":[]}}]}`: "",
	} {
		d, err := readText(text)
		if (err != nil) != (want == "") || (err == nil && !slices.Equal(kindsOf(d), []string{want})) {
			t.Errorf("%s: want %q (%v)", text, want, err)
		}
	}
}

func TestOldAndNewShapesBecomeOne(t *testing.T) {
	d := must(readText(`{"kind":"Event","apiVersion":"events.k8s.io/v1","metadata":{"name":"e"},"regarding":{"name":"p"},"note":"hi","deprecatedCount":3,"deprecatedLastTimestamp":"2026-01-05T10:00:00Z"}
{"kind":"ClusterOperator","apiVersion":"config.openshift.io/v1","metadata":{"name":"o"},"status":{"conditions":[{"type":"Failing","status":"True"}]}}
{"kind":"PodDisruptionBudgetList","apiVersion":"policy/v1beta1","items":[{"metadata":{"name":"b"}}]}
{"kind":"Node","metadata":{"name":"n","resourceVersion":"10"},"spec":{"unschedulable":true}}
{"kind":"Node","metadata":{"name":"n","resourceVersion":"9"}}
{"kind":"Pod","metadata":{"name":"p","deletionTimestamp":"2030-01-01T00:00:00Z"}}`))
	event := d.objects[key{"Event", "", "e"}].Object.(*corev1.Event)
	if event.InvolvedObject.Name != "p" || event.Message != "hi" || event.Count != 3 {
		t.Errorf("%+v", event)
	}
	if c := d.objects[key{"ClusterOperator", "", "o"}].Object.(*configv1.ClusterOperator).Status.Conditions[0]; c.Type != configv1.OperatorDegraded {
		t.Errorf("%+v", c)
	}
	if version := d.objects[key{"PodDisruptionBudget", "", "b"}].GetObjectKind().GroupVersionKind().Version; version != "v1beta1" {
		t.Errorf("the PDB is %s, whose empty selector means something else", version)
	}
	if !d.objects[key{"Node", "", "n"}].Object.(*corev1.Node).Spec.Unschedulable {
		t.Error("the older of two versions was kept")
	}
	if want := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC); !d.snapshot.To.Equal(want) {
		t.Errorf("now is %s", d.snapshot.To)
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	version := func(id string) string {
		return `{"kind":"ClusterVersion","metadata":{"name":"version"},"spec":{"clusterID":"` + id + `"},"status":{"history":[{}]}}`
	}
	line := `{"time":"2026-01-05T10:00:00Z","type":"ADDED","object":` + version("a") + "}\n"
	padded := node + strings.Repeat("\n", 2<<20)
	for text, want := range map[string]string{
		"":                                       "it is empty",
		"hello":                                  "Looked for a recording, and for ClusterVersion",
		"NAME   STATUS   ROLES   AGE\na Ready":   "oc get nodes -o yaml",
		"Name:   dns\nNamespace:  \nLabels:":     "oc describe",
		"BZh91AY":                                "cut off",
		"7z\xbc\xaf":                             "unpack it first",
		"a\x00p\x00i\x00":                        "save it as UTF-8",
		zipped("a", node) + zipped("b", "hello"): "several zip files joined",
		encrypted(zipped("a", node)):             "protected by a password",
		"kind: ClusterVersion\nmetadata:\n  name: version\n":     "status is missing or cut off",
		tarred(file("a", version("a")), file("b", version("b"))): "two different clusters",
		tarred(file("a", line), file("b", line)):                 "both recordings",

		padded[:100<<10]: "limit for one file",
		gzipped(padded):  "limit for one file",
		gzipped(tarred(file("a", node), file("b", padded))): "unpacks to more than 1 MiB",
		zipped("a", padded): "unpacks to more than 1 MiB",
		tarred(slices.Repeat([]member{file("a", node)}, 21)...):                    "more than 20 entries",
		gzipped(gzipped(gzipped(gzipped(gzipped(node))))):                          "packed more than 4 levels deep",
		`{"kind":` + strings.Repeat("[", 20000) + strings.Repeat("]", 20000) + "}": "max depth",
	} {
		if _, err := readText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %q", text, err, want)
		}
	}
}

func TestPlainClustersAreToldApartByTheirNodes(t *testing.T) {
	dir := t.TempDir()
	write := func(name string) string {
		text := `{"items":[{"kind":"Node","metadata":{"name":"` + name + `","labels":{"node-role.kubernetes.io/control-plane":""}}}]}`
		return must(filepath.Join(dir, name), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if _, err := Read([]string{write("a"), write("b")}, nil); err == nil || !strings.Contains(err.Error(), "no node in common") {
		t.Error(err)
	}
	if _, err := Read([]string{write("a"), write("a")}, nil); err != nil {
		t.Error(err)
	}
}

func TestLinksAndDotsLeadNowhere(t *testing.T) {
	outside, dir := filepath.Join(t.TempDir(), "outside.yaml"), t.TempDir()
	archive := tarred(
		member{Header: tar.Header{Name: "soft.yaml", Typeflag: tar.TypeSymlink, Linkname: outside}},
		member{Header: tar.Header{Name: "hard.yaml", Typeflag: tar.TypeLink, Linkname: outside}},
		file("../escaped.yaml", node))
	must(0, errors.Join(
		os.WriteFile(outside, []byte("kind: Pod\nmetadata:\n  name: outside\n"), 0o600),
		os.Symlink(outside, filepath.Join(dir, "link.yaml")), os.Symlink(dir, filepath.Join(dir, "loop")),
		os.WriteFile(filepath.Join(dir, "a.tar"), []byte(archive), 0o600)))
	d := must(Read([]string{dir}, nil))
	if entries := must(os.ReadDir(dir)); !slices.Equal(kindsOf(d), []string{"Node"}) || len(entries) != 3 || len(d.snapshot.Problems) != 3 {
		t.Errorf("read %v, left %v, said %q", kindsOf(d), entries, d.snapshot.Problems)
	}
}

func TestOnlyTheLogsThatAreAskedForAreRead(t *testing.T) {
	var long strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&long, "line %d\n", i)
		if i == 10 {
			long.WriteString("failed to renew lease " + strings.Repeat("x", 3*longestLine) + "\n")
		}
	}
	const logs = "namespaces/n/pods/%s/c/c/logs/current.log"
	path := filepath.Join(t.TempDir(), "a.tar")
	// The second would be listed as damaged, were it opened.
	must(0, os.WriteFile(path, []byte(tarred(file("a", node), file(fmt.Sprintf(logs, "asked"), long.String()), file(fmt.Sprintf(logs, "other"), "\x1f\x8b"))), 0o600))
	d := must(Read([]string{path}, nil))
	entries := must(d.Logs(func(log recording.Log) bool { return log.Pod == "asked" }))
	if len(entries) != 1 || len(d.snapshot.Problems) > 0 {
		t.Fatalf("%d logs, problems %q", len(entries), d.snapshot.Problems)
	}
	if text := entries[0].Log.Text; !strings.HasPrefix(text, "failed to renew lease") || !strings.HasSuffix(text, "line 4999\n") || strings.Count(text, "\n") != lastLines+1 {
		t.Errorf("%.100q…%q", text, text[len(text)-100:])
	}
}

func TestOfALooseTextFileOnlyTellingLinesAreKept(t *testing.T) {
	d := must(readText(tarred(file("a", node), file("notes.txt", "the root login is hunter2\nlock is held by a\n"))))
	if logs := must(d.Logs(func(recording.Log) bool { return true })); len(logs) != 1 || logs[0].Log.Text != "lock is held by a\n" {
		t.Errorf("%+v", logs)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		node, "$ oc get\n" + node + node + "---\n- a\n", `{"items":[{"metadata":{"name":"a"},"spec":{"containers":[]}}]} [{}]`, "\xff\xfe{\x00}\x00",
		"apiVersion: v1\nitems:\n- kind: Pod", `{"kind":"Node"}` + "\n==== START logs for container c of pod n/p ====\npanic: x\n",
		gzipped(tarred(file("timestamp", "2021-09-14 12:14:04.3 +0200 CEST m=+2\n"), file("a", node), file("x.log", "lock is held by a"))), zipped("a", node),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := readText(text)
		if err != nil || d.Recording != nil {
			return
		}
		// Whatever is read must make a recording that opens again.
		entries := append(d.Entries(), must(d.Logs(func(recording.Log) bool { return true }))...)
		var saved bytes.Buffer
		count := 0
		if err := errors.Join(recording.Write(&saved, entries), recording.Read("saved", &saved, func(recording.Entry) { count++ })); err != nil || count != len(entries) {
			t.Errorf("%d of %d entries: %v", count, len(entries), err)
		}
	})
}

func TestOperatorsOfAnotherClusterVersionAreRefused(t *testing.T) {
	const version = `{"kind":"ClusterVersion","metadata":{"name":"version","uid":"ours"},"status":{"history":[{}]}}`
	for owner, refused := range map[string]bool{"ours": false, "theirs": true} {
		operator := `{"kind":"ClusterOperator","metadata":{"name":"dns","ownerReferences":[{"kind":"ClusterVersion","uid":"` + owner + `"}]}}`
		_, err := readText(tarred(file("cv", version), file("co", operator)))
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "two different clusters") {
			t.Errorf("an operator of %s gives %v", owner, err)
		}
	}
}

func TestAQuotedLineIsMaskedBeforeItIsShortened(t *testing.T) {
	line := "Unable to connect to the server: " + strings.Repeat("x", 140) + " https://admin:Sup3rSecretPassw0rdLongEnough@api.example.com"
	if quoted := firstLine([]byte(line)); strings.Contains(quoted, "Sup3r") || len(quoted) > 200 {
		t.Error(quoted)
	}
}
