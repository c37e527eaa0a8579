// Package campaign plays many runs with successive seeds, and cuts the fault plans of those that fail down.
package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Campaign is some runs that differ only in their seeds.
type Campaign struct {
	Dir        string
	FirstSeed  uint64
	Runs, Jobs int
	// Faults are as --fault takes them.
	Faults []string
	// Definition is all else that the runs depend on. A campaign goes on only with the same one.
	Definition []string
	// Play makes one run in a folder. With no report, the error says why. With one, it is only worth a warning.
	Play func(ctx context.Context, seed uint64, faults []string, dir string) (*report.Report, error)
	// Progress is written to from one goroutine at a time.
	Progress io.Writer

	mu sync.Mutex
}

// Result is what `campaign -o json` prints.
type Result struct {
	Runs     []Run      `json:"runs"`
	Smallest []Smallest `json:"smallest"`
}

// Run is one that has ended.
type Run struct {
	Seed    uint64        `json:"seed"`
	Faults  []string      `json:"faults"`
	Verdict check.Outcome `json:"verdict"`
	// Cause is the code of the first one, for a run that failed.
	Cause string `json:"cause"`
	Dir   string `json:"dir"`
	// Why is set for a run that is inconclusive.
	Why string `json:"why,omitempty"`
	// Landed are those of Faults that did.
	Landed []string `json:"landed"`
	Rerun  string   `json:"rerun,omitempty"`
}

// ExitCode is 1 if any run failed, and else 3 if any was inconclusive.
func (r Result) ExitCode() int {
	worst := report.Report{Verdict: check.Pass}
	for _, run := range r.Runs {
		if run.Verdict.Worse(worst.Verdict) {
			worst.Verdict = run.Verdict
		}
	}
	return worst.ExitCode()
}

// PlayAll returns the runs that have ended, also when ctx ends first.
func (c *Campaign) PlayAll(ctx context.Context) (Result, error) {
	if err := c.claim(); err != nil {
		return Result{}, err
	}
	result := Result{Runs: []Run{}, Smallest: []Smallest{}}
	var group errgroup.Group
	group.SetLimit(c.Jobs)
	for i := range uint64(c.Runs) {
		seed := c.FirstSeed + i
		group.Go(func() error {
			run, err := c.play(ctx, seed, c.Faults, filepath.Join(c.Dir, fmt.Sprint("seed-", seed)))
			if err != nil {
				return err
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			result.Runs = append(result.Runs, run)
			fmt.Fprintf(c.Progress, "%d of %d: %s. So far %s\n", len(result.Runs), c.Runs, run, result.counts())
			return nil
		})
	}
	err := group.Wait()
	slices.SortFunc(result.Runs, func(a, b Run) int { return cmp.Compare(a.Seed, b.Seed) })
	return result, err
}

func (c *Campaign) say(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Fprintf(c.Progress, format+"\n", args...)
}

// play takes a run that has ended before from its folder.
func (c *Campaign) play(ctx context.Context, seed uint64, faults []string, dir string) (Run, error) {
	if run, ended := load(dir); ended {
		return run, nil
	}
	if err := ctx.Err(); err != nil {
		return Run{}, err
	}
	if err := c.setAside(dir); err != nil {
		return Run{}, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Run{}, err
	}
	r, err := c.Play(ctx, seed, faults, dir)
	if ctx.Err() != nil {
		if errors.Is(err, errTeardown) {
			c.say("WARNING: %s", words.Excerpt(err.Error()))
		}
		return Run{}, ctx.Err()
	}
	run := Run{Seed: seed, Dir: dir, Faults: []string{}, Landed: []string{}, Verdict: check.Inconclusive}
	if r == nil {
		// It is not saved, so that it is tried again when the campaign goes on.
		run.Why = words.Excerpt(err.Error())
		return run, nil
	}
	if err != nil {
		c.say("WARNING: %s", words.Excerpt(err.Error()))
	}
	run.judge(r)
	return run, save(run)
}

// judge never takes a failure for a finding if no fault landed. A later fault often does not, since the failure keeps its moment from coming.
func (run *Run) judge(r *report.Report) {
	for _, f := range r.Faults {
		run.Faults = append(run.Faults, f.Spec)
		if f.Landed {
			run.Landed = append(run.Landed, f.Spec)
		}
	}
	run.Rerun = r.Rerun
	switch {
	case len(run.Faults) > 0 && len(run.Landed) == 0:
		run.Why = "no fault landed"
	case r.Verdict == check.Inconclusive:
		run.Why = whyInconclusive(r)
	default:
		run.Verdict = r.Verdict
	}
	if run.Verdict == check.Fail && len(r.Causes) > 0 {
		run.Cause = r.Causes[0].Code.Name
	}
}

func whyInconclusive(r *report.Report) string {
	for _, c := range r.Checks {
		if c.Result == check.Inconclusive {
			return words.Excerpt(c.Message)
		}
	}
	return words.Excerpt(strings.Join(r.Missing, "; "))
}

// String has its seed and its verdict.
func (run Run) String() string {
	text := fmt.Sprintf("seed %d: %s", run.Seed, run.Verdict)
	if detail := cmp.Or(run.Cause, run.Why); detail != "" {
		text += " (" + detail + ")"
	}
	return text
}

func (r Result) counts() string {
	counts := map[check.Outcome]int{}
	for _, run := range r.Runs {
		counts[run.Verdict]++
	}
	return fmt.Sprintf("%d passed, %d failed, %d inconclusive", counts[check.Pass], counts[check.Fail], counts[check.Inconclusive])
}

// WriteText lists the runs that did not pass, and the smallest plans.
func (r Result) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, run := range r.Runs {
		if run.Verdict != check.Pass {
			fmt.Fprintf(&text, "%s\n  %s\n", run, run.Dir)
		}
		if run.Verdict == check.Fail {
			fmt.Fprintf(&text, "  %s\n", run.Rerun)
		}
	}
	for _, smallest := range r.Smallest {
		doubt := ""
		if !smallest.Confirmed {
			doubt = ", but did not when it was played once more"
		}
		fmt.Fprintf(&text, "\nThis gives %s with %s%s:\n  %s\n", smallest.Cause, words.Count(len(smallest.Faults), "fault"), doubt, smallest.Command)
	}
	fmt.Fprintf(&text, "\n%s: %s\n", words.Count(len(r.Runs), "run"), r.counts())
	_, err := io.WriteString(w, words.Plain(strings.TrimPrefix(text.String(), "\n")))
	return err
}
