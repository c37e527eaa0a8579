package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/report"
)

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func invoke(t *testing.T, line string) (code int, stdout, stderr string) {
	t.Helper()
	var out, problems strings.Builder
	code = execute(t.Context(), strings.Fields(line), strings.NewReader(""), &out, &problems)
	return code, out.String(), problems.String()
}

// workIn moves to an empty folder whose default kubeconfig points at a server.
func workIn(t *testing.T, server string) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("KUBECONFIG", "kubeconfig")
	t.Setenv("ARTIFACT_DIR", "")
	write(t, "kubeconfig", fmt.Sprintf("{clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}], current-context: c, kind: Config, apiVersion: v1}", server))
}

func wantRefusal(t *testing.T, line, want string) {
	t.Helper()
	if code, stdout, stderr := invoke(t, line); code != 2 || stdout != "" || !strings.Contains(stderr, want) {
		t.Errorf("%q: exit %d, %q; want exit 2 and %q", line, code, stdout+stderr, want)
	}
}

func TestBadInputIsRefusedBeforeTheClusterIsTouched(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	workIn(t, server.URL)
	write(t, "bad.yaml", "budgets:\n  drain: {fail: soon}\n")
	write(t, "other.jsonl", `{"time":"2026-01-01T00:00:00Z","type":"ADDED","object":{"apiVersion":"v1","kind":"Secret"}}`)
	for line, want := range map[string]string{
		"run":                                  "run needs a target",
		"run --lab --probe-from-cluster image": "needs real nodes",
		"campaign --lab":                       "needs --runs N",
		"campaign --runs 2 --to 4.20.1 --setup true":       "both --setup and --teardown",
		"campaign --runs 2 --lab --setup true":             "cannot be used with --setup",
		"campaign --runs 2 --lab=nonsense":                 `unknown scenario "nonsense"`,
		"campaign --runs 2 --lab --fault cut-api@accepted": "needs for=DURATION",
		"campaign --runs 2 --lab --config bad.yaml":        "bad.yaml:2",
		"run 4.20.1":            "the target goes in --to",
		"run --to 4.20":         "is not a version",
		"run --to-image 4.20.1": "a version goes in --to",
		"run --to-image example.com/release:4.20.1":                   "has no digest",
		"run --to-image example.com/r@sha256:short":                   "is not an image",
		"run --to 4.20.1 --to-image example.com/r":                    "not both",
		"run --to 4.20.1 --config bad.yaml":                           `bad.yaml:2: fail: "soon"`,
		"run --to 4.20.1 --config absent.yaml":                        "absent.yaml",
		"run --to 4.20.1 --label-filter nothing":                      "no check has the label \"nothing\"",
		"run --to 4.20.1 --label-filter node||drian":                  `did you mean "drain"?`,
		"run --to 4.20.1 --label-filter node&&drain":                  "matches no spec; the labels are acknowledgement",
		"run --to 4.20.1 --label-filter ((":                           "is not a label expression",
		"run --to 4.20.1 --focus ((":                                  "is not a regular expression",
		"run --to 4.20.1 --context other":                             "other",
		"run --to 4.20.1 --workers 5":                                 "need --lab",
		"run --to 4.20.1 -o yaml":                                     "text or json",
		"run --lab --kubeconfig kubeconfig":                           "cannot be used with --kubeconfig",
		"run --lab pool-paused":                                       "--lab=pool-paused",
		"run --lab=healthy,nonsense":                                  `unknown scenario "nonsense"`,
		"run --lab --kube-bin-dir .":                                  "needs a folder 1.33.4",
		"run --to 4.20.1 --fault cut-api@accepted":                    "needs for=DURATION",
		"run --lab --fault rollback@accepted --fault rollback@drain":  "only one rollback",
		"watch --fault kill-cvo@request":                              "unknown flag",
		"watch --timeout -1s":                                         "negative",
		"watch --config bad.yaml":                                     "bad.yaml:2",
		"preflight --label-filter nothing":                            "no check has the label",
		"preflight --to latest":                                       "is not a version",
		"explain --config bad.yaml":                                   "bad.yaml:2",
		"explain absent.jsonl":                                        "absent.jsonl",
		"explain bad.yaml":                                            "nothing usable is in bad.yaml",
		"explain other.jsonl":                                         "nothing to judge",
		"run --to 4.20.1,4.20.1":                                      "twice in a row",
		"run --to 4.20.1,latest":                                      "is not a version",
		"run --to-image example.com/r:1, --force":                     "an empty item",
		"run --to 4.20.1 --upgrade-command true":                      "cannot be used with --upgrade-command",
		"run --to 4.20.1 --expect-version 1.34":                       "needs --upgrade-command",
		"run --upgrade-command true --expect-version new":             "is not a Kubernetes version",
		"run --lab=pool-paused --upgrade-command true":                "cannot play scenario",
		"run --lab=hosted,compact":                                    "cannot be combined",
		"watch --probe https://shop.invalid/?a=b":                     "name=URL",
		"watch --probe Shop=https://shop.invalid":                     "lower-case",
		"watch --probe kube-api=https://shop.invalid":                 "built-in",
		"watch --probe shop=https://me:pw@shop.invalid":               "credentials go only to the API server",
		"watch --control-url shop.invalid":                            "--control-url: it is not a URL",
		"watch --prometheus-token-file absent":                        "--prometheus-token-file",
		"run-upgrade all":                                             "needs --to-image",
		"run-upgrade some --to-image 4.20.1":                          "invalid argument",
		"run-upgrade --to-image [pause]":                              "not supported",
		"run-upgrade --to-image 4.20.1 --options abort-at=101":        "0 to 100",
		"run-upgrade --to-image 4.20.1 --options disrupt-reboot=hard": "graceful or force",
		"run-upgrade --to-image 4.20.1 --options pause=1":             "is not abort-at or",
		"lab up --on-cluster --dir d":                                 "explicit --kubeconfig",
		"lab up --on-cluster --plain --kubeconfig kubeconfig --dir d": "for a local lab",
		"lab up --disposable-cluster --dir d":                         "need --on-cluster",
		"watch --resume absent":                                       "--resume: open absent",
		"watch --resume . --config bad.yaml":                          "keeps its own folder, config",
		"lab up":                                                      "needs --dir",
		"lab up --dir .":                                              "is not a lab's",
		"list everything":                                             "one of: checks",
		"upgrade":                                                     "unknown command",
	} {
		wantRefusal(t, line, want)
	}
	if files, _ := os.ReadDir("."); requests.Load() > 0 || len(files) != 3 {
		t.Errorf("%d requests were made, and the folder holds %v", requests.Load(), files)
	}
}

func TestAClusterThatCannotBeUsed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	workIn(t, server.URL)
	wantRefusal(t, "run --to 4.20.1", "does not accept the kubeconfig's credentials")
	server.Close()
	wantRefusal(t, "watch", "cannot reach the cluster at "+server.URL)
}

const pending = `{"time":"2026-01-01T00:00:00Z","type":"ADDED","object":{"apiVersion":"config.openshift.io/v1","kind":"ClusterVersion","metadata":{"name":"version","generation":2},"spec":{"desiredUpdate":{"version":"2.0.0"}},"status":{"history":[{"version":"1.0.0","state":"Completed"}]}}}
{"time":"2026-01-01T00:05:00Z","type":"A LATER TYPE"}
`

func TestExplain(t *testing.T) {
	workIn(t, "")
	write(t, "r.jsonl", pending)
	write(t, "strict.yaml", "budgets: {acknowledgement: {fail: 4m}}")

	code, stdout, _ := invoke(t, "explain r.jsonl -o json --label-filter acknowledgement")
	var r report.Report
	if err := json.Unmarshal([]byte(stdout), &r); err != nil || code != 3 || len(r.Checks) != 1 || r.State != "requested" {
		t.Errorf("exit %d, %v: %s", code, err, stdout)
	}
	if files, _ := os.ReadDir("."); len(files) != 3 {
		t.Errorf("with no artifact folder it wrote %v", files)
	}

	for flags, want := range map[string]int{"--focus acknowledges": 1, "--focus acknowledges --focus completes": 2, "--focus Cluster.(version|completes) --skip completes": 1} {
		_, stdout, stderr := invoke(t, "explain r.jsonl -o json "+flags)
		var r report.Report
		if err := json.Unmarshal([]byte(stdout), &r); err != nil || len(r.Checks) != want {
			t.Errorf("%s: want %d checks, got %+v %s", flags, want, r.Checks, stderr)
		}
	}
	wantRefusal(t, "explain r.jsonl --focus nothing", "matches no spec")

	t.Setenv("ARTIFACT_DIR", "out")
	if code, stdout, _ := invoke(t, "explain r.jsonl --config strict.yaml"); code != 1 || !strings.Contains(stdout, "over the limit of 4m") {
		t.Errorf("exit %d: %s", code, stdout)
	}
	if files, _ := os.ReadDir("out"); len(files) != 4 {
		t.Errorf("$ARTIFACT_DIR holds %v", files)
	}
}

func TestList(t *testing.T) {
	for catalogue, want := range map[string]string{"checks": "Operator upgrade <name>", "causes": "BudgetPeerUnready", "scenarios": "lease-lost"} {
		if code, stdout, _ := invoke(t, "list "+catalogue); code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("list %s: exit %d: %s", catalogue, code, stdout)
		}
		if _, stdout, _ := invoke(t, "list -o json "+catalogue); !json.Valid([]byte(stdout)) {
			t.Errorf("list %s is not JSON: %s", catalogue, stdout)
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"version": "recording format 2", "version -o json": `"reportFormat": 1`, "completion bash": "__start_upgradecheck", "completion zsh": "#compdef upgradecheck",
		"__complete run --lab=lease": "lease-lost", "__complete lab up --scenario b": "budget-overlap", "__complete run-upgrade --fault k": "kill-cvo", "__complete run-upgrade p": "platform",
	} {
		if code, stdout, _ := invoke(t, line); code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s: exit %d: %s", line, code, stdout)
		}
	}
}

func TestSummaryFindsEachRunOnceAndSaysWhatItCannotRead(t *testing.T) {
	workIn(t, "https://127.0.0.1:1")
	for dir, seconds := range map[string]int{"new/a": 60, "new/deep/b": 60, "old/a": 10, "old/b": 10, "new/broken": 0, "new/killed": 0, "new/future": 0} {
		if err := os.MkdirAll(dir, 0o750); err != nil {
			t.Fatal(err)
		}
		if seconds > 0 {
			write(t, dir+"/report.json", fmt.Sprintf(`{"version":1,"verdict":"pass","hops":[{"operators":[{"name":"dns","done":true,"workSeconds":%d}]}]}`, seconds))
		}
	}
	write(t, "new/broken/report.json", "{")
	write(t, "new/future/report.json", `{"version":99}`)
	write(t, "new/killed/recording.jsonl", `{"time":"2026-01-01T00:00:00Z","type":"HEADER","header":{"version":1}}`)
	for _, line := range []string{"summary new new/a --baseline old/a old/b", "summary --baseline old new"} {
		code, stdout, stderr := invoke(t, line+" -o markdown")
		for _, want := range []string{"3 runs", "2 passed, 0 failed, 1 inconclusive", "| 10s | 1m | by 50s | dns |", "new/broken: report.json", "use a newer one"} {
			if code != 0 || !strings.Contains(stdout, want) {
				t.Errorf("%s: exit %d, and no %q in\n%s%s", line, code, want, stdout, stderr)
			}
		}
	}
	if code, _, stderr := invoke(t, "summary new --emit-budgets=budgets.yaml"); code != 0 {
		t.Fatal(stderr)
	}
	wantRefusal(t, "summary new --emit-budgets=budgets.yaml", "file exists")
	wantRefusal(t, "summary new --emit-budgets other.yaml", "--emit-budgets=FILE")
	wantRefusal(t, "summary new/broken", "no run can be read")
	wantRefusal(t, "summary", "needs a folder")
}

func TestListRefusesAMisspeltLabel(t *testing.T) {
	wantRefusal(t, "list checks --label-filter !operatr", `did you mean "operator"`)
}

func TestALogOnAFullDiskLosesNoOutput(t *testing.T) {
	var printed strings.Builder
	a := &app{stdout: &printed, stderr: &printed}
	if err := a.logTo("/dev/full"); err != nil {
		t.Skip("this system has no full device: ", err)
	}
	if _, err := fmt.Fprint(a.stdout, "FAIL"); err != nil || printed.String() != "FAIL" {
		t.Errorf("printed %q (%v)", &printed, err)
	}
}
