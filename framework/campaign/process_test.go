package campaign

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const writesKubeconfig = `echo config >"$KUBECONFIG"`

// runnerOf has a shell script in place of `upgradecheck run`.
func runnerOf(setup, run string) Runner {
	return Runner{Program: "sh", Args: []string{"-c", run, "sh"}, Setup: setup, Teardown: `echo "removed $UPGRADECHECK_SEED"`}
}

func wantTeardown(t *testing.T, dir string) {
	t.Helper()
	if log, err := os.ReadFile(filepath.Join(dir, "teardown.log")); string(log) != "removed 7\n" {
		t.Errorf("the teardown said %q (%v)", log, err)
	}
}

func TestTheTeardownRunsWhateverFails(t *testing.T) {
	for want, runner := range map[string]Runner{
		"exit status 4: no quota":              runnerOf("echo no quota; exit 4", "true"),
		"wrote no kubeconfig":                  runnerOf("true", "true"),
		"no report (exit status 2): no access": runnerOf(writesKubeconfig, "echo no access >&2; exit 2"),
	} {
		dir := t.TempDir()
		if r, err := runner.Play(t.Context(), 7, nil, dir); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v and %v, want %q", r, err, want)
		}
		wantTeardown(t, dir)
	}
}

func TestTheTeardownRunsAfterAnInterrupt(t *testing.T) {
	dir := t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		defer interrupt()
		_ = wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) {
			_, err := os.Stat(filepath.Join(dir, "began"))
			return err == nil, nil
		})
	}()
	if _, err := runnerOf(`touch "$UPGRADECHECK_DIR/began"; sleep 600`, "true").Play(ctx, 7, nil, dir); err == nil {
		t.Error("an interrupted setup succeeds")
	}
	wantTeardown(t, dir)
}

func TestAFailedTeardownKeepsTheReportAndTheLogsHoldNoCredential(t *testing.T) {
	t.Setenv("CLOUD_TOKEN", "hunter2hunter2")
	runner := runnerOf(writesKubeconfig+`; echo "using $CLOUD_TOKEN"`, `test -s "$KUBECONFIG" && echo '{"verdict": "pass"}'`)
	runner.Teardown = "false"
	dir := t.TempDir()
	if r, err := runner.Play(t.Context(), 7, nil, dir); r == nil || !errors.Is(err, errTeardown) {
		t.Errorf("got %v and %v", r, err)
	}
	if log, err := os.ReadFile(filepath.Join(dir, "setup.log")); string(log) != "using [redacted]\n" {
		t.Errorf("the setup's log is %q (%v)", log, err)
	}
}
