package campaign

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/report"
)

// reportOf is that of a run in which every fault landed. It passed if there is no cause.
func reportOf(faults []string, cause string) *report.Report {
	r := &report.Report{Verdict: check.Pass, Rerun: "run " + strings.Join(faults, " ")}
	for _, spec := range faults {
		r.Faults = append(r.Faults, report.Fault{Spec: spec, Landed: true})
	}
	if cause != "" {
		r.Verdict = check.Fail
		r.Causes = []diagnose.Cause{{Code: diagnose.Code{Name: cause}}}
	}
	return r
}

func newCampaign(t *testing.T, runs int, play func(seed uint64, faults []string) *report.Report, faults ...string) *Campaign {
	t.Helper()
	return &Campaign{
		Dir: t.TempDir(), FirstSeed: 1, Runs: runs, Jobs: 2, Faults: faults, Progress: io.Discard,
		Play: func(_ context.Context, seed uint64, faults []string, _ string) (*report.Report, error) {
			if r := play(seed, faults); r != nil {
				return r, nil
			}
			return nil, errors.New("no cluster")
		},
	}
}

func playAll(t *testing.T, c *Campaign) Result {
	t.Helper()
	result, err := c.PlayAll(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAFailureInWhichNoFaultLandedIsNoFinding(t *testing.T) {
	c := newCampaign(t, 3, func(seed uint64, faults []string) *report.Report {
		switch seed {
		case 1:
			return reportOf(faults, "")
		case 2:
			r := reportOf(faults, "OperatorSlow")
			r.Faults[0].Landed = false
			return r
		}
		return nil
	}, "kill-cvo@request")
	result := playAll(t, c)
	var got []string
	for _, run := range result.Runs {
		got = append(got, run.String())
	}
	want := []string{"seed 1: pass", "seed 2: inconclusive (no fault landed)", "seed 3: inconclusive (no cluster)"}
	if !slices.Equal(got, want) || result.ExitCode() != 3 {
		t.Errorf("exit %d, with %q", result.ExitCode(), got)
	}
}

func TestAnInterruptedCampaignGoesOnFromItsFinishedRuns(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	var played []uint64
	c := newCampaign(t, 3, func(seed uint64, faults []string) *report.Report {
		played = append(played, seed)
		if seed == 2 {
			interrupt()
		}
		return reportOf(faults, "OperatorSlow")
	})
	c.Jobs = 1
	if result, err := c.PlayAll(ctx); !errors.Is(err, context.Canceled) || len(result.Runs) != 1 {
		t.Fatalf("%+v, %v", result, err)
	}
	if result := playAll(t, c); len(result.Runs) != 3 || result.ExitCode() != 1 || !slices.Equal(played, []uint64{1, 2, 2, 3}) {
		t.Errorf("%+v, after playing %v", result, played)
	}
	c.Faults = []string{"kill-cvo@request"}
	if _, err := c.PlayAll(t.Context()); err == nil || !strings.Contains(err.Error(), "holds a campaign with other flags") {
		t.Errorf("another campaign in the same folder gets %v", err)
	}
}

func shrunk(t *testing.T, play func(faults []string) (cause string), faults ...string) Smallest {
	t.Helper()
	c := newCampaign(t, 2, func(_ uint64, faults []string) *report.Report { return reportOf(faults, play(faults)) }, faults...)
	smallest, err := c.Shrink(t.Context(), playAll(t, c).Runs)
	if err != nil || len(smallest) != 1 {
		t.Fatalf("%+v, %v", smallest, err)
	}
	return smallest[0]
}

func TestShrinkingKeepsTheFewestAndShortestFaultsThatGiveTheSameCause(t *testing.T) {
	const kill = "kill-cvo@request"
	isLongCut := func(spec string) bool { return strings.Contains(spec, "for=16s") || strings.Contains(spec, "for=8s") }
	got := shrunk(t, func(faults []string) string {
		if slices.Contains(faults, kill) && slices.ContainsFunc(faults, isLongCut) {
			return "CVOLeaderAbsent"
		}
		return "OperatorSlow"
	}, "block-drain@drain,for=4s", kill, "cut-api@accepted,for=16s")
	if !got.Confirmed || got.Cause != "CVOLeaderAbsent" || len(got.Faults) != 2 || got.Faults[0] != kill || !strings.Contains(got.Faults[1], "for=8s") {
		t.Errorf("%+v", got)
	}
	if want := "run " + strings.Join(got.Faults, " "); got.Command != want {
		t.Errorf("the command is %q, want %q", got.Command, want)
	}
}

func TestAFailureThatNeedsNoFaultShrinksToNone(t *testing.T) {
	got := shrunk(t, func([]string) string { return "PoolPaused" }, "kill-cvo@request", "kill-cvo@drain")
	if !got.Confirmed || len(got.Faults) != 0 {
		t.Errorf("%+v", got)
	}
}

func TestAPlanThatFailedOnlyByChanceIsNotTheSmallest(t *testing.T) {
	var hasFailed atomic.Bool
	got := shrunk(t, func(faults []string) string {
		byChance := slices.Equal(faults, []string{"kill-cvo@request"}) && !hasFailed.Swap(true)
		if len(faults) == 2 || byChance {
			return "CVOLeaderAbsent"
		}
		return ""
	}, "kill-cvo@request", "kill-cvo@drain")
	if !got.Confirmed || len(got.Faults) != 2 {
		t.Errorf("%+v", got)
	}
}
