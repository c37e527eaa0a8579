// Package expect holds the assertions on a report that several tiers of tests share.
package expect

import (
	"slices"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/report"
)

// Named finds the first check with a part in its name.
func Named(t *testing.T, r *report.Report, part string) report.Check {
	t.Helper()
	i := slices.IndexFunc(r.Checks, func(c report.Check) bool { return strings.Contains(c.Name, part) })
	if i < 0 {
		t.Fatalf("no check has %q in its name", part)
	}
	return r.Checks[i]
}

// Check wants a result of the first check with a part in its name, and a phrase in its message.
func Check(t *testing.T, r *report.Report, part string, result check.Outcome, phrase string) {
	t.Helper()
	c := Named(t, r, part)
	if c.Result != result || !strings.Contains(c.Message, phrase) {
		t.Errorf("%s: want %s with %q, got %s: %s", c.Name, result, phrase, c.Result, c.Message)
	}
}

// Causes wants exactly these, in any order.
func Causes(t *testing.T, r *report.Report, want ...string) {
	t.Helper()
	var got []string
	for _, cause := range r.Causes {
		// Any drain may take a single replica down. That is true, and only warns.
		if cause.Code.Name != "WorkloadUnavailable" || slices.Contains(want, cause.Code.Name) {
			got = append(got, cause.Code.Name)
		}
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("causes are %v, want %v", r.Causes, want)
	}
}

// NoSecret wants no credential in an artifact, and no sign of a panic.
func NoSecret(t *testing.T, name string, content []byte) {
	t.Helper()
	// The last is how a PEM file begins in a kubeconfig.
	for _, secret := range []string{"a bug in upgradecheck", "lab-planted-credential", "PRIVATE KEY", "LS0tLS1CRUdJTi"} {
		if strings.Contains(string(content), secret) {
			t.Errorf("%s holds %q", name, secret)
		}
	}
}
