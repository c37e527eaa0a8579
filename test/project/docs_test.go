package project

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/test/conformance"
)

func page(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestDocsListExactlyTheCauseCodes(t *testing.T) {
	table := "| Code | Family | Meaning |\n|---|---|---|\n"
	for _, entry := range diagnose.Catalogue() {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", entry.Code, entry.Family, entry.Meaning)
	}
	if !strings.Contains(page(t, "causes.md"), table+"\n") {
		t.Errorf("docs/causes.md should hold this table:\n%s", table)
	}
}

func TestDocsListEveryCheck(t *testing.T) {
	for _, suite := range []conformance.Suite{conformance.AnyUpgrade(), conformance.Preflight(invariant.Cluster{})} {
		specs, err := suite.Specs("")
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range specs {
			if row := fmt.Sprintf("| `%s` | %s |", spec.Name, strings.Join(spec.Labels, ", ")); !strings.Contains(page(t, "checks.md"), row) {
				t.Errorf("docs/checks.md lacks %s", row)
			}
		}
	}
}

func TestDocsShowTheDefaults(t *testing.T) {
	_, block, _ := strings.Cut(page(t, "config.md"), "```yaml\n")
	block, _, _ = strings.Cut(block, "```")
	shown, err := config.Config{}.With("docs/config.md", []byte(block))
	want := config.Default()
	if want.Exceptions = nil; err != nil || !reflect.DeepEqual(shown, want) {
		t.Errorf("docs/config.md shows %+v (%v), want %+v", shown, err, want)
	}
}
