package replay

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/test/internal/gather"
)

type dumpExpectation struct {
	expectation
	Everything bool `json:"everything"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lastMoment is the cluster at the end of a story.
func (s story) lastMoment(t *testing.T) gather.Cluster {
	t.Helper()
	objects := map[string]unstructured.Unstructured{}
	for _, l := range s.objectLines(t) {
		var o unstructured.Unstructured
		if err := json.Unmarshal(l.Object, &o); err != nil {
			t.Fatal(err)
		}
		key := o.GetKind() + " " + o.GetNamespace() + "/" + o.GetName()
		if objects[key] = o; l.Type == recording.TypeDeleted {
			delete(objects, key)
		}
	}
	c := gather.Cluster{From: s.End.time(), To: s.End.time(), Logs: s.Logs, Everything: s.Dump != nil && s.Dump.Everything}
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		c.Objects = append(c.Objects, objects[key])
	}
	return c
}

func (s story) gathered(t *testing.T) string {
	t.Helper()
	return folderOf(t, must(s.lastMoment(t).MustGather()))
}

func folderOf(t *testing.T, files gather.Files) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mon dossier é")
	if err := files.Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func explainPaths(t *testing.T, preflight *string, stdin io.Reader, paths ...string) *report.Report {
	t.Helper()
	evidence, err := run.Load(paths, stdin)
	if err != nil {
		t.Fatal(err)
	}
	return must(evidence.Examine(func(tl *timeline.Timeline) (*report.Report, error) { return judge(t, tl, preflight), nil }, false))
}

func realData(t *testing.T) string {
	t.Helper()
	data := os.Getenv("UPGRADECHECK_DATA")
	if data == "" {
		t.Skip("UPGRADECHECK_DATA does not name the folder of real dumps")
	}
	return data
}

func TestRealSnapshotsAndDumps(t *testing.T) {
	data := realData(t)
	type checks = map[string]check.Outcome
	for name, want := range map[string]expectation{
		"snapshots/not-upgrading":                                  {State: "idle"},
		"snapshots/4.15.0-ec2-early":                               {State: "progressing", Checks: checks{"completes": check.Skip}},
		"snapshots/to-multi-arch":                                  {State: "progressing"},
		"snapshots/4.16.0-single-node":                             {State: "progressing", Causes: []string{"OperatorUnhealthy network likely"}, Checks: checks{"clusteroperator/network": check.Warn}},
		"snapshots/4.14.1-workers-started-updating-multiple-pools": {State: "progressing"},
		"snapshots/4.14.1-paused-worker-pool":                      {State: "progressing", Causes: []string{"PoolPaused worker confirmed"}},
		"snapshots/4.14.1-degraded": {
			Exit: 1, State: "stuck", Victims: []string{"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "machine-config"},
			Causes: []string{"NodeNotReady ip-10-0-12-74.ec2.internal likely", "OperatorUnhealthy control-plane-machine-set likely"},
		},
		"snapshots/4.16.0-ec2-control-plane-updated-pdb-prohibits-draining": {
			Exit: 1, State: "workers-behind", Causes: []string{"DrainBlocked worker unknown", "NodeNotReady build0-gstfj-ci-tests-worker-b-d9vz2 confirmed"},
			Says: []string{"12 nodes of the pool are draining, and 7", "oc get pods,poddisruptionbudgets -A -o yaml"},
		},
		"dumps/must-gather-4.8-healthy":           {State: "idle", Says: []string{"2021-09-14 10:17:49 UTC"}},
		"dumps/insights-archive":                  {State: "idle"},
		"dumps/inspect-partial":                   {Exit: 3, Says: []string{"ClusterOperators were not collected"}},
		"dumps/support-bundle-plain-kubernetes":   {State: "idle", Checks: checks{"completes": check.Skip, "ready and schedulable": check.Pass, "Control plane": check.Pass}},
		"preflight dumps/must-gather-4.8-healthy": {Exit: 3, Checks: checks{"budgets allow": check.Inconclusive}},
		"preflight dumps/support-bundle-plain-kubernetes": {
			Exit: 3, Checks: checks{"ClusterVersion": check.Skip, "Nodes": check.Pass},
			Causes: []string{
				"WorkloadUnavailable kurl/ekc-operator confirmed", "WorkloadUnavailable longhorn-system/csi-attacher confirmed", "WorkloadUnavailable minio/minio confirmed",
				"WorkloadUnavailable projectcontour/contour confirmed", "WorkloadUnavailable velero/velero confirmed",
			},
		},
		"preflight dumps/insights-archive": {
			Exit: 1, Says: []string{"Upgradeable=False", "ingress is Degraded=True"},
			Causes: []string{"PreconditionFailed authentication confirmed", "PodUnschedulable openshift-ingress/router-default-7bbdcfcf9b-7xdln confirmed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var version *string
			path, preflight := strings.CutPrefix(name, "preflight ")
			if preflight {
				version = new("")
			}
			want.verify(t, explainPaths(t, version, nil, filepath.Join(data, path)))
		})
	}
}

// Whatever a story's last moment is, a snapshot of it must not name a cause that the recording does not.
func TestNoSnapshotContradictsItsRecording(t *testing.T) {
	for _, path := range casePaths(t) {
		s := readStory(t, path)
		if onlyOfDump(path) || len(s.Faults) > 0 || len(s.Gaps) > 0 || s.Config != nil {
			continue
		}
		c := s.lastMoment(t)
		c.Everything = true
		for _, cause := range explainPaths(t, s.Preflight, nil, folderOf(t, must(c.MustGather()))).Causes {
			known := slices.ContainsFunc(s.Want.Causes, func(want string) bool { return strings.HasPrefix(want, cause.Code.Name+" ") })
			if !known && cause.Confidence != "unknown" && (s.Want.Live == nil || !slices.Contains(*s.Want.Live, cause.Code.Name)) {
				t.Errorf("%s: the recording gives %q, and its snapshot\n%s", path, s.Want.Causes, cause)
			}
		}
	}
}

// thin drops about one field in oneIn, at any depth.
func thin(value any, random *rand.Rand, oneIn int) {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if thin(v[key], random, oneIn); key != "kind" && random.IntN(oneIn) == 0 {
				delete(v, key)
			}
		}
	case []any:
		for _, item := range v {
			thin(item, random, oneIn)
		}
	}
}

// People trim dumps by hand, and tools redact them.
func TestADumpWithFieldsMissingIsJudgedWithoutAPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, path := range casePaths(t) {
		c := readStory(t, path).lastMoment(t)
		// Each round drops more.
		for _, preflight := range []*string{nil, new(""), nil} {
			for _, o := range c.Objects {
				thin(o.Object, random, 30)
			}
			verifyExplained(t, explainPaths(t, preflight, bytes.NewReader(listOf(c.Objects)), "-"))
		}
	}
}

func TestNoTwoRealDumpsAreTakenForOneCluster(t *testing.T) {
	dumps, _ := filepath.Glob(filepath.Join(realData(t), "dumps", "*"))
	for i, a := range dumps {
		for _, b := range dumps[:i] {
			if _, err := run.Load([]string{a, b}, nil); err == nil || !strings.Contains(err.Error(), "two different clusters") {
				t.Errorf("%s and %s give %v", a, b, err)
			}
		}
	}
	if len(dumps) < 2 {
		t.Errorf("the dumps are %v", dumps)
	}
}
