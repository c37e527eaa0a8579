package replay

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/test/internal/gather"
)

func healthyCluster(t *testing.T) gather.Cluster {
	t.Helper()
	return readStory(t, "testdata/cases/healthy.yaml").lastMoment(t)
}

func yamlList(objects []unstructured.Unstructured) []byte {
	return must(yaml.JSONToYAML(listOf(objects)))
}

func TestInputThatIsNotReadIsNoPassIfACheckNeedsIt(t *testing.T) {
	healthy := healthyCluster(t)
	whole := yamlList(healthy.Objects)
	const forbidden = `Error from server (Forbidden): User "ann" cannot list resource "poddisruptionbudgets" in API group "policy"` + "\n"
	archive := tarred(gather.Files{"a.yaml": whole})
	for name, c := range map[string]struct {
		text               []byte
		explain, preflight int
	}{
		"cluster-scoped-resources/config.openshift.io/clusteroperators/storage.yaml": {nil, 3, 3},
		"namespaces/shop/policy/poddisruptionbudgets.yaml":                           {nil, 0, 3},
		"namespaces/shop/core/events.yaml":                                           {nil, 0, 0},
		"namespaces/shop/core/configmaps.yaml":                                       {nil, 0, 0},
		"network/policies.json":                                                      {nil, 0, 0},
		"mine.yaml":                                                                  {nil, 3, 3},
		"pdb.yaml":                                                                   {[]byte(forbidden), 0, 3},
		"with-an-error.yaml":                                                         {slices.Concat(whole, []byte(forbidden)), 0, 3},
		"secret.yaml":                                                                {[]byte("apiVersion: v1\nkind: Secret\nmetadata: [\n"), 0, 0},
		"cut-at-a-line-end.yaml":                                                     {whole[:bytes.LastIndex(whole, []byte("\n- "))+1], 3, 3},
		"without-its-start.yaml":                                                     {whole[bytes.LastIndex(whole, []byte("\n- "))+1:], 3, 3},
		"appended-utf-16.yaml":                                                       {slices.Concat(whole, []byte("a\x00p\x00")), 3, 3},
		"half.yaml.gz":                                                               {gzipped(whole)[:600], 3, 3},
		"cut-between-entries.tar":                                                    {archive[:len(archive)-1024], 3, 3},
		"a-table-of-what-was-read.txt":                                               {[]byte("NAME   STATUS   ROLES   AGE\na Ready\n"), 0, 0},
	} {
		files := gather.Files{name: c.text}
		for path, content := range must(healthy.MustGather()) {
			files[path[strings.Index(path, "/")+1:]] = content
		}
		// A must-gather lacks these, which preflight needs.
		files["all-pods.yaml"] = whole
		files["more/pdbs.yaml"] = []byte("apiVersion: v1\nitems: []\nkind: List\n")
		dir := folderOf(t, files)
		explained := explainPaths(t, nil, nil, dir)
		checked := explainPaths(t, new(""), nil, dir)
		if explained.ExitCode() != c.explain || checked.ExitCode() != c.preflight {
			t.Errorf("%s gives %d and %d: %q", name, explained.ExitCode(), checked.ExitCode(), checked.Missing)
		}
	}
}

func TestWhereverAnArchiveIsCutNoHalfObjectIsJudged(t *testing.T) {
	healthy := healthyCluster(t)
	dir := folderOf(t, gather.Files{"all.yaml": yamlList(healthy.Objects)})
	last := slices.IndexFunc(healthy.Objects, func(o unstructured.Unstructured) bool { return o.GetKind() == "ClusterOperator" })
	operator := healthy.Objects[last].DeepCopy()
	operator.SetName("last")
	text := must(yaml.Marshal(operator))
	archive := tarred(gather.Files{"last.yaml": text})
	start := bytes.Index(archive, text)
	for kept := 1; kept < len(text); kept += 7 {
		if r := explainPaths(t, nil, bytes.NewReader(archive[:start+kept]), dir, "-"); r.ExitCode() != 3 {
			t.Fatalf("exit %d for\n%s", r.ExitCode(), text[:kept])
		}
	}
}

func TestAnArchiveThatIsJoinedToAnotherIsRead(t *testing.T) {
	broken := readStory(t, "testdata/cases/node-does-not-return.yaml").lastMoment(t)
	joined := slices.Concat(gzipped(tarred(gather.Files{"notes": []byte("hello")})), gzipped(tarred(must(broken.MustGather()))))
	if r := explainPaths(t, nil, bytes.NewReader(joined), "-"); r.ExitCode() != 1 {
		t.Errorf("exit %d, with %q", r.ExitCode(), r.Missing)
	}
}

func TestALinkedFolderIsNoPass(t *testing.T) {
	dir := folderOf(t, must(healthyCluster(t).MustGather()))
	must(0, os.Symlink(t.TempDir(), filepath.Join(dir, "more")))
	if r := explainPaths(t, nil, nil, dir); r.ExitCode() != 3 || !strings.Contains(r.Missing[0], "/more: it is a link") {
		t.Errorf("exit %d, with %q", r.ExitCode(), r.Missing)
	}
}

func TestARecordingBesideADumpLeavesNeitherOut(t *testing.T) {
	for story, exit := range map[string]int{"node-does-not-return": 1, "healthy": 3} {
		files := must(healthyCluster(t).MustGather())
		files["upgrade/recording.jsonl"] = readStory(t, "testdata/cases/"+story+".yaml").record(t)
		r := explainPaths(t, nil, nil, folderOf(t, files))
		if r.ExitCode() != exit || !strings.Contains(strings.Join(r.Missing, "\n"), "is part of a dump") {
			t.Errorf("%s gives exit %d, with %q", story, r.ExitCode(), r.Missing)
		}
	}
}

func TestPartOfARecordingIsNoPass(t *testing.T) {
	content := readStory(t, "testdata/cases/healthy.yaml").record(t)
	packed := gzipped(content)
	if r := explainPaths(t, nil, bytes.NewReader(packed[:len(packed)/2]), "-"); r.ExitCode() != 3 {
		t.Errorf("half a download gives exit %d", r.ExitCode())
	}
	_, rest, _ := bytes.Cut(content, []byte("\n"))
	if _, err := run.Load([]string{"-"}, bytes.NewReader(rest)); err == nil || !strings.Contains(err.Error(), "beginning is cut off") {
		t.Error(err)
	}
}

func TestTheLaterOfTwoListsSaysWhatExists(t *testing.T) {
	monday := readStory(t, "testdata/cases/preflight-finds-everything.yaml").lastMoment(t).Objects
	var tuesday []unstructured.Unstructured
	for _, o := range monday {
		o.SetResourceVersion("1")
		later := *o.DeepCopy()
		later.SetResourceVersion("2")
		if o.GetKind() != "Pod" || strings.HasPrefix(o.GetNamespace(), "openshift-") {
			tuesday = append(tuesday, later)
		}
	}
	namesABudget := func(files gather.Files) bool {
		r := explainPaths(t, new(""), nil, folderOf(t, files))
		return slices.ContainsFunc(summarize(r.Causes), func(cause string) bool { return strings.HasPrefix(cause, "BudgetImpossible") })
	}
	if !namesABudget(gather.Files{"a.json": listOf(monday)}) || namesABudget(gather.Files{"a.json": listOf(monday), "b.json": listOf(tuesday)}) {
		t.Error("the pods that were deleted in between still count")
	}
}

func TestNowIsTheLatestTimeThatIsNotOneClocksAlone(t *testing.T) {
	now := epoch.Add(3 * time.Hour)
	node := func(name string, heartbeat time.Time) []byte {
		return []byte(`{"kind":"Node","metadata":{"name":"` + name + `"},"status":{"conditions":[{"type":"Ready","status":"True","lastHeartbeatTime":` +
			string(must(metav1.NewTime(heartbeat).MarshalJSON())) + `}]}}`)
	}
	stamps := []byte(epoch.Format(time.RFC3339) + "\n" + epoch.Format(time.RFC3339) + "\n")
	for name, files := range map[string]gather.Files{
		"one clock is ahead":         {"a.json": node("a", now), "b.json": node("b", now), "c.json": node("c", now.Add(8*time.Hour))},
		"one node":                   {"a.json": node("a", now)},
		"files newer than the stamp": {"a.json": node("a", now), "timestamp": stamps},
	} {
		if r := explainPaths(t, nil, nil, folderOf(t, files)); !r.To.Equal(now) {
			t.Errorf("%s (%v): now is %s", name, slices.Collect(maps.Keys(files)), r.To)
		}
	}
}

func TestAMisspeltNameInTheConfigIsRefused(t *testing.T) {
	tl := read(t, readStory(t, "testdata/cases/healthy.yaml").record(t))
	for text, want := range map[string]string{
		"budgets: {operators: {machine-confg: {fail: 1m}}}":                            `did you mean "machine-config"?`,
		"budgets: {backends: {kube_api: {fail: 1m}}}":                                  `did you mean "kube-api"?`,
		"exceptions: [{operator: ingres, condition: Degraded, maxDuration: 1m}]":       `did you mean "ingress"?`,
		"budgets: {operators: {baremetal: {fail: 1m}}}":                                "",
		"{probe: {urls: {shop: 'http://a'}}, budgets: {backends: {shop: {fail: 1m}}}}": "",
	} {
		err := run.CheckNames(tl, must(config.Default().With("c", []byte(text))))
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestCommandsToPasteSelectTheClusterThatWasJudged(t *testing.T) {
	content := readStory(t, "testdata/cases/stray-cordon.yaml").record(t)
	content = bytes.Replace(content, []byte(`"command":`), []byte(`"client":{"kubeconfig":"my config","context":"prod"},"command":`), 1)
	if remedy := judge(t, read(t, content), nil).Causes[0].Remedy; !strings.HasPrefix(remedy, "oc --kubeconfig 'my config' --context prod adm uncordon") {
		t.Error(remedy)
	}
}
