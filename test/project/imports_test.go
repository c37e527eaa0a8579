// Package project tests the rules of the project itself: who imports what, and that the docs are true.
package project

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/upgradecheck/upgradecheck/"

// dependencies maps each of our packages, without the module's prefix, to all that it reaches.
func dependencies(t *testing.T) map[string][]string {
	t.Helper()
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		words := strings.Fields(line)
		if name, ours := strings.CutPrefix(words[0], module); ours {
			all[name] = words[1:]
		}
	}
	return all
}

func isClient(dependency string) bool {
	return strings.Contains(dependency, "client-go") || strings.Contains(dependency, "controller-runtime")
}

func TestPurePackagesReachNoClient(t *testing.T) {
	// Any new package is pure until it is named here.
	impure := []string{"cmd/", "disruption", "framework/cluster", "framework/run", "framework/upgrade", "framework/collect", "framework/custom", "test/bench", "test/conformance", "test/e2e", "test/kind", "test/lab"}
	all := dependencies(t)
	if !slices.ContainsFunc(all["framework/cluster"], isClient) {
		t.Fatal("this test would not notice a client")
	}
	for name, reached := range all {
		if i := slices.IndexFunc(reached, isClient); i >= 0 && !slices.ContainsFunc(impure, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			t.Errorf("%s reaches %s", name, reached[i])
		}
	}
}

func TestTheSuiteAndTheLabDoNotKnowEachOther(t *testing.T) {
	all := dependencies(t)
	if !slices.Contains(all["cmd/upgradecheck"], module+"test/lab") {
		t.Fatal("this test would not notice the lab")
	}
	for name, reached := range all {
		for _, dependency := range reached {
			other, ours := strings.CutPrefix(dependency, module)
			if ours && !strings.HasPrefix(name, "cmd/") && name != "test/e2e" && strings.HasPrefix(name, "test/lab") != strings.HasPrefix(other, "test/lab") {
				t.Errorf("%s reaches %s", name, other)
			}
		}
	}
}
