package project

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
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
	for _, entry := range diagnose.Catalogue(rules.All) {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", entry.Name, entry.Family, entry.Meaning)
	}
	if !strings.Contains(page(t, "causes.md"), table+"\n") {
		t.Errorf("docs/causes.md should hold this table:\n%s", table)
	}
}

func TestDocsListEveryCheck(t *testing.T) {
	for _, c := range invariant.Catalogue() {
		if row := fmt.Sprintf("| `%s` | %s |", c.Name, strings.Join(c.Labels, ", ")); !strings.Contains(page(t, "checks.md"), row) {
			t.Errorf("docs/checks.md lacks %s", row)
		}
	}
}

func TestDocsShowTheDefaults(t *testing.T) {
	_, block, _ := strings.Cut(page(t, "config.md"), "```yaml\n")
	block, _, _ = strings.Cut(block, "```")
	shown, err := config.Config{}.With("docs/config.md", []byte(block))
	want := config.Default()
	// These lists are in openshift.yaml, to which the page links.
	want.Exceptions = nil
	want.Alerts.Allowed = nil
	want.AllowedEvents = nil
	want.AllowedRestarts = nil
	if err != nil || !reflect.DeepEqual(shown, want) {
		t.Errorf("docs/config.md shows %+v (%v), want %+v", shown, err, want)
	}
}
