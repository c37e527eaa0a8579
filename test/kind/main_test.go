package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// fakes are stand-ins for the programs that play calls. They log their arguments, and keep the names of clusters in a file.
var fakes = map[string]string{
	"docker": ``,
	"kind": `case "$1 $2" in
		"get clusters") cat "$DIR/clusters" ;;
		"create cluster") echo "$4" >>"$DIR/clusters"; grep -q worker && test -z "$BREAK" ;;
		esac`,
	"upgradecheck": `if [ "$1" = run ]; then exit 1; fi; mkdir "$9"; echo target >"$9/target"; : >"$9/kubeconfig"; exec sleep 600`,
}

func playWith(t *testing.T, name string, imageFlags []string, programs ...string) (code int, calls string, err error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a folder")
	err = errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "clusters"), []byte("theirs\n"), 0o600))
	for _, program := range programs {
		script := fmt.Sprintf("#!/bin/sh\nPATH=/usr/bin:/bin\necho %s \"$@\" >>\"$DIR/calls\"\n%s\n", program, fakes[program])
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700))
	}
	if err != nil {
		t.Fatal(err)
	}
	for variable, value := range map[string]string{"PATH": dir, "DIR": dir, "TMPDIR": dir, "KUBECONFIG": "", "KIND_EXPERIMENTAL_PROVIDER": ""} {
		t.Setenv(variable, value)
	}
	code, err = play(t.Context(), name, append(imageFlags, "upgradecheck", "--fault", "kill-cvo@request"))
	log, _ := os.ReadFile(filepath.Join(dir, "calls")) // there may have been none
	return code, string(log), err
}

func TestItSaysWhatToInstall(t *testing.T) {
	if _, _, err := playWith(t, "ours", nil); err == nil || !strings.Contains(err.Error(), "go install sigs.k8s.io/kind") || !strings.Contains(err.Error(), "Docker or Podman") {
		t.Error(err)
	}
	if _, calls, err := playWith(t, "ours", nil, "kind"); err == nil || strings.Contains(err.Error(), "kind is not") || calls != "" {
		t.Errorf("%v, after %s", err, calls)
	}
}

func TestItNeverAdoptsACluster(t *testing.T) {
	if _, calls, err := playWith(t, "theirs", nil, "kind", "docker"); err == nil || calls != "docker info\nkind get clusters\n" {
		t.Errorf("%v, after %s", err, calls)
	}
}

func TestItDeletesItsOwnClusterHoweverTheRunGoes(t *testing.T) {
	code, calls, err := playWith(t, "ours", nil, "kind", "docker", "upgradecheck")
	order := regexp.MustCompile(`(?s)docker build.*docker save.*kind create cluster --name ours --kubeconfig .*kind load image-archive.*lab up --on-cluster.*--to-image target .*kill-cvo@request\nkind delete cluster --name ours --kubeconfig [^\n]*\n$`)
	if code != 1 || err != nil || !order.MatchString(calls) {
		t.Errorf("exit %d, %v, after %s", code, err, calls)
	}
	t.Setenv("BREAK", "the creation")
	if _, calls, err := playWith(t, "ours", nil, "kind", "docker"); err == nil || !strings.Contains(calls, "kind delete cluster --name ours ") {
		t.Errorf("%v, after %s", err, calls)
	}
}

func TestItPassesOnOnlyTheImagesThatAreNamed(t *testing.T) {
	flags := []string{"-node-image", "node:1", "-go-image", "go:1", "-base-image="}
	_, calls, err := playWith(t, "ours", flags, "kind", "docker", "upgradecheck")
	want := regexp.MustCompile(`(?s):dev --build-arg GO_IMAGE=go:1 \.\n.*kind create cluster [^\n]* --image node:1\n`)
	if err != nil || !want.MatchString(calls) {
		t.Errorf("%v, after %s", err, calls)
	}
}
