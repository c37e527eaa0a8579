package replay

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/report"
)

// usersNames are those of the nodes in the cases, and of users' namespaces and workloads, whose pods' names begin with theirs.
var usersNames = regexp.MustCompile(`\b(?:m1|w1|w2|w3|shop|cart|queue|broker|kafka|bus|db|policy-engine)\b`)

func codesOf(r *report.Report) (codes []string) {
	for _, cause := range r.Causes {
		codes = append(codes, cause.Code.Name)
	}
	// Causes of equal rank come in the order of their names.
	slices.Sort(codes)
	return codes
}

func TestOtherNamesChangeNoCode(t *testing.T) {
	eachRecording(t, func(t *testing.T, content []byte, random *rand.Rand) {
		t.Helper()
		if bytes.Contains(content, []byte(`"cel":`)) {
			t.Skip("a check of another object is another question, which the recorded outcomes do not answer")
		}
		newNames := map[string][]byte{}
		renamed := usersNames.ReplaceAllFunc(content, func(name []byte) []byte {
			if newNames[string(name)] == nil {
				newNames[string(name)] = fmt.Appendf(nil, "%c%c-site", 'a'+random.IntN(26), 'a'+len(newNames))
			}
			return newNames[string(name)]
		})
		got := judge(t, read(t, renamed), nil)
		want := judge(t, read(t, content), nil)
		if got.ExitCode() != want.ExitCode() || !slices.Equal(codesOf(got), codesOf(want)) {
			t.Errorf("with the names %s it gives exit %d and %v, want %d and %v", newNames, got.ExitCode(), codesOf(got), want.ExitCode(), codesOf(want))
		}
	})
}
