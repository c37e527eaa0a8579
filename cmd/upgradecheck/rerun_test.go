package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestADryRunOfALabStartsNone(t *testing.T) {
	workIn(t, "https://127.0.0.1:1")
	// No lab could start with no temporary folder.
	t.Setenv("TMPDIR", "absent")
	code, stdout, stderr := invoke(t, "run --lab=fragile-cvo --dry-run --seed 7 --fault random,count=2")
	said := stdout + stderr
	if code != 0 || !strings.Contains(said, "scenario fragile-cvo and seed 7") || strings.Count(said, " --fault ") != 2 {
		t.Errorf("exit %d: %s", code, said)
	}
}

func TestALabDrawsFaultsThatFitItsClock(t *testing.T) {
	workIn(t, "https://127.0.0.1:1")
	_, stdout, stderr := invoke(t, "run --lab --dry-run --fault random,count=9,kinds=cut-api")
	if lengths := regexp.MustCompile(`for=([5-9]|10)s`).FindAllString(strings.Split(stdout+stderr, "Config:")[0], -1); len(lengths) != 9 {
		t.Errorf("want nine faults of 5 to 10 s: %s", stdout+stderr)
	}
}

func TestARerunLineIsQuotedAndHoldsNoCredential(t *testing.T) {
	given := []string{"run", "--upgrade-command=./up.sh --token hunter2hunter2", "--probe=shop=https://shop.example.com/ping?key=hunter2"}
	got := rerunLine(given, 7, []string{"kill-cvo@request", `delete-pods@drain,"selector=a=b,c=d"`})
	want := `upgradecheck run --upgrade-command='./up.sh --token [redacted]' --probe=shop=https://shop.example.com/ping --seed=7` +
		` --fault=kill-cvo@request --fault='delete-pods@drain,"selector=a=b,c=d"'`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
