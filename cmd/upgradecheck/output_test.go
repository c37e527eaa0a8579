package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
)

func TestAStalledReaderHoldsUpNeitherProgressNorASignal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		defer func() { _ = reader.Close() }()
		ctx, interrupt := context.WithCancel(t.Context())
		progress := &queue{out: &stream{out: writer, ctx: ctx}}
		fmt.Fprint(progress, "one ")
		fmt.Fprint(progress, "two")
		if got, err := io.ReadAll(io.LimitReader(reader, 7)); string(got) != "one two" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}

		fmt.Fprint(progress, "nobody reads this")
		interrupt()
		progress.drain() // synctest fails the test if this blocks for good
	})
}

func TestReportsOfOtherEvidenceNeverReplaceARuns(t *testing.T) {
	const recording = `{"time":"2026-01-05T10:00:00Z","type":"HEADER","header":{"version":2,"command":"run"}}` + "\n"
	const node = `{"kind":"Node","metadata":{"name":"a"}}`
	t.Chdir(t.TempDir())
	t.Setenv("ARTIFACT_DIR", "a")
	for name, text := range map[string]string{"a/recording.jsonl": recording, "a/report.json": "the run's", "node.json": node} {
		writeFile(t, name, text)
	}
	replaced := func(line string) bool {
		var out, problems strings.Builder
		execute(t.Context(), strings.Fields(line), nil, &out, &problems)
		content, err := os.ReadFile("a/report.json")
		if err != nil || out.Len() == 0 {
			t.Fatalf("%s: %v, %s", line, err, &problems)
		}
		return string(content) != "the run's"
	}
	for _, line := range []string{"preflight node.json", "explain node.json", "preflight a", "explain a --label-filter drain"} {
		if replaced(line) {
			t.Fatalf("%s replaced the run's report", line)
		}
	}
	if !replaced("explain a") {
		t.Error("the run's own recording does not rebuild its reports")
	}
}

func TestAReaderThatHasGoneDoesNotChangeTheExitCode(t *testing.T) {
	t.Setenv("ARTIFACT_DIR", "")
	args := []string{"explain", "--artifact-dir", t.TempDir(), filepath.Join(t.TempDir(), "node.json")}
	writeFile(t, args[len(args)-1], `{"kind":"Node","metadata":{"name":"a"}}`)
	want := execute(t.Context(), args, nil, io.Discard, io.Discard)

	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = writer.Close() })
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	if got := execute(t.Context(), args, nil, writer, writer); got != want || got == 2 {
		t.Errorf("exit %d, and %d with a reader", got, want)
	}
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestALabTakesOnlyAFolderThatIsFreeOrAnEarlierLabs(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "config.yaml"), "# mine\n")
	if _, err := claimLabDir(dir); err == nil || !strings.Contains(err.Error(), "config.yaml exists and is not a lab's") {
		t.Fatal(err)
	}

	writeFile(t, filepath.Join(dir, "target"), "1.34.3\n")
	release, err := claimLabDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = release() }()
	kubeconfig := filepath.Join(dir, "kubeconfig")
	writeFile(t, kubeconfig, "clusters: [{name: lab, cluster: {server: 'https://127.0.0.1:1'}}]\n")
	if _, err := claimLabDir(dir); err == nil || !strings.Contains(err.Error(), "a lab is up") {
		t.Error(err)
	}
	if _, err := os.Stat(kubeconfig); err != nil {
		t.Error(err)
	}
}
