//go:build e2e

package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/test/lab"
	"github.com/upgradecheck/upgradecheck/test/scenarios"
)

// runOnLab starts a case as `upgradecheck run --lab`.
func runOnLab(t *testing.T, c scenarios.Case, seed uint64) *process {
	t.Helper()
	args := []string{"run", "--lab=" + strings.Join(c.Scenarios(), ","), "--seed", strconv.FormatUint(seed, 10)}
	return start(t, append(args, c.Args()...)...)
}

// gives waits for the exit, and holds the run to a case.
func (p *process) gives(c scenarios.Case, seed uint64) {
	p.t.Helper()
	p.exits(c.Exit).keepsPromises()
	c.Verify(p.t, scenarios.Run{
		Report: p.report(), JUnit: p.artifact("junit_upgrade.xml"), Recording: p.artifact("recording.jsonl"),
		Announced: p.announced(), Culprit: must(lab.Culprit(c.Scenarios()[0], seed)),
	})
}

// announced are the causes that were printed while the run went on.
func (p *process) announced() (codes []string) {
	for line := range strings.Lines(p.stderr.String()) {
		if _, cause, found := strings.Cut(line, "Z cause="); found {
			code, _, _ := strings.Cut(cause, ":")
			codes = append(codes, code)
		}
	}
	return codes
}

func TestHealthyRun(t *testing.T) {
	t.Parallel()
	start(t, "run", "--lab").says("operator kube-apiserver done").gives(scenarios.Named("healthy"), defaultSeed)
}
