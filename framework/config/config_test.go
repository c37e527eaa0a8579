package config

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func load(t *testing.T, text string) Config {
	t.Helper()
	c, err := Default().With("config.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestErrorsNameTheFileAndTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nbudget: {}":                                         `config.yaml:2: unknown key "budget"; did you mean "budgets"?`,
		"budgets:\n  drain:\n    xyz: 1m":                      `config.yaml:3: unknown key "xyz"; the keys here are warn, fail`,
		"budgets:\n  settle: 300":                              `config.yaml:2: settle: "300" is not a duration above zero`,
		"stallTimeout: -5m":                                    `config.yaml:1: stallTimeout: "-5m" is not a duration above zero`,
		"stallTimeout:":                                        `config.yaml:1: stallTimeout: "" is not a duration`,
		"budgets:\n  drain: 5m":                                `config.yaml:2: drain must hold keys: warn, fail`,
		"budgets:\n  operators: [dns]":                         `config.yaml:2: operators must hold names`,
		"patience: 1m\npatience: 2m":                           `config.yaml:2: key "patience" is already set on line 1`,
		"probe: {maxInFlight: 0}":                              `config.yaml:1: maxInFlight: "0" is not a whole number above zero`,
		"probe: {maxInFlight: 1.5}":                            `config.yaml:1: maxInFlight: "1.5" is not a whole number`,
		"defaultExceptions: maybe":                             `config.yaml:1: defaultExceptions: "maybe" is not true or false`,
		"budgets:\n\tdrain: {}":                                `config.yaml:2: found character that cannot start any token; indent with spaces`,
		"patience: 1m\n---\nbudget: {}":                        `config.yaml:3: unknown key "budget"`,
		"faults:\n- kill-cvo@request\n- kill-cvo@never":        `config.yaml:3: fault "kill-cvo@never": "never" is not a trigger`,
		"faults:\n- {kind: kill-cvo}":                          `config.yaml:2: a fault is written as for --fault`,
		"exceptions: {operator: dns}":                          `config.yaml:1: exceptions must be a list`,
		"exceptions:\n- {condition: Available}":                `config.yaml:2: an exception needs an operator`,
		"exceptions:\n- {operator: [a]}":                       `config.yaml:2: operator must be one value`,
		"exceptions:\n- {operator: a, condition: Progressing}": `config.yaml:2: an exception's condition is Available or Degraded`,
		"exceptions:\n- {operator: a, condition: Degraded}":    `config.yaml:2: an exception needs a maxDuration`,
		"exceptions:\n- {operator: a, condition: Degraded, maxDuration: 1m, reason: '('}":         `config.yaml:2: reason: error parsing regexp`,
		"exceptions:\n- {operator: a, condition: Degraded, maxDuration: 1m, expires: 01/02/2027}": `config.yaml:2: expires: "01/02/2027" is not a date`,
	} {
		if _, err := Default().With("config.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestAFileChangesOnlyWhatItNames(t *testing.T) {
	c := load(t, "budgets:\n  operator: {warn: 5m}\n  operators:\n    dns: {fail: 7m}\n    machine-config: {warn: 70m}\n")
	for name, want := range map[string][2]time.Duration{"dns": {5, 7}, "etcd": {5, 30}, "machine-config": {70, 90}} {
		if got := c.LimitsFor(Cluster{}).Operator(name); got.Warn.Duration != want[0]*time.Minute || got.Fail.Duration != want[1]*time.Minute {
			t.Errorf("%s has %v", name, got)
		}
	}
	for _, empty := range []string{"", "# nothing\n", "---\n", "budgets:\nexceptions:\n"} {
		if !reflect.DeepEqual(load(t, empty), Default()) {
			t.Errorf("%q changes the defaults", empty)
		}
	}
}

const oneException = "exceptions:\n- operator: dns\n  condition: Degraded\n  reason: A|B\n  maxDuration: 1m\n  expires: 2027-03-31\n"

func TestExceptions(t *testing.T) {
	if got, want := len(load(t, oneException).Exceptions), len(Default().Exceptions)+1; got != want {
		t.Errorf("%d exceptions, want %d", got, want)
	}
	own := load(t, oneException+"defaultExceptions: false\n").Exceptions
	if len(own) != 1 {
		t.Fatalf("want one exception, got %v", own)
	}
	e := own[0]
	if !e.Matches("dns", "Degraded", "B") || e.Matches("dns", "Degraded", "AB") || e.Matches("dns", "Available", "A") || e.Matches("etcd", "Degraded", "A") {
		t.Error("it must match its operator, its condition and the whole reason")
	}
	if last := time.Date(2027, 3, 31, 23, 59, 0, 0, time.UTC); e.Expired(last) || !e.Expired(last.Add(time.Minute)) {
		t.Error("it must hold through its last day, and no longer")
	}
}

func TestTheEffectiveConfigLoadsAsItself(t *testing.T) {
	want := load(t, oneException+"budgets: {operators: {dns: {fail: 1500ms}}}\n")
	got := load(t, string(want.Effective()))
	if got.DefaultExceptions = true; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(oneException)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"CRLF": strings.ReplaceAll(oneException, "\n", "\r\n"), "CR": strings.ReplaceAll("# ours\n"+oneException, "\n", "\r"), "BOM": "\ufeff" + oneException, "UTF-16": utf16} {
		if !reflect.DeepEqual(load(t, text), load(t, oneException)) {
			t.Errorf("%s is read differently", name)
		}
	}
}

func TestWhatWasPastedAboveAFileIsPassedOver(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := io.WriteString(w, "patience: 7s\n"); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"$ cat config.yaml\npatience: 7s", "[me@host ~]$ cat c\r\nWarning: old\r\npatience: 7s\r\n", "```yaml\npatience: 7s\n```\n", packed.String()} {
		if got := load(t, text).Patience.Duration; got != 7*time.Second {
			t.Errorf("%q gives %s", text, got)
		}
	}
	if _, err := Default().With("c", []byte("$ cat c\nbudget: {}")); err == nil || !strings.HasPrefix(err.Error(), "c:2:") {
		t.Errorf("the line is lost: %v", err)
	}
}

func TestMergeKeysAndZeroTolerance(t *testing.T) {
	c := load(t, "budgets:\n  unhealthy: 0s\n  operator: &limits {warn: 1m, fail: 2m}\n  operators:\n    dns: {fail: 3m, <<: *limits}\n")
	if got := c.Budgets.Operators["dns"]; got.Warn.Duration != time.Minute || got.Fail.Duration != 3*time.Minute || c.Budgets.Unhealthy.Duration != 0 {
		t.Errorf("dns has %v, and unhealthy is %v", got, c.Budgets.Unhealthy)
	}
	if _, err := Default().With("c", []byte("budgets: &all {<<: *all}")); err == nil || !strings.Contains(err.Error(), "contains itself") {
		t.Error(err)
	}
}
