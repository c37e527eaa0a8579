package campaign

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/fault"
)

// Smallest is the least plan that was found to give a cause.
type Smallest struct {
	Cause   string   `json:"cause"`
	Faults  []string `json:"faults"`
	Command string   `json:"command"`
	// Confirmed is set if it gave the cause again when it was played once more.
	Confirmed bool `json:"confirmed"`
}

// Shrink finds one for each cause. It starts from the run in which the fewest faults landed.
func (c *Campaign) Shrink(ctx context.Context, runs []Run) ([]Smallest, error) {
	found := []Smallest{}
	for _, run := range slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int { return len(a.Landed) - len(b.Landed) }) {
		if run.Verdict != check.Fail || slices.ContainsFunc(found, func(s Smallest) bool { return s.Cause == run.Cause }) {
			continue
		}
		s := &shrinker{Campaign: c, failing: []Run{run}}
		smallest, err := s.shrink(ctx)
		if err != nil {
			return found, err
		}
		found = append(found, smallest)
	}
	return found, nil
}

// shrinker works on one cause.
type shrinker struct {
	*Campaign
	// failing are the runs that gave it, each with a smaller plan than the one before.
	failing []Run
}

func (s *shrinker) best() Run { return s.failing[len(s.failing)-1] }

func (s *shrinker) shrink(ctx context.Context) (Smallest, error) {
	for _, candidates := range []func([]string) [][]string{fewer, shorter} {
		for {
			smaller, err := s.tryEach(ctx, candidates(s.plan()))
			if err != nil {
				return Smallest{}, err
			}
			if !smaller {
				break
			}
		}
	}
	// A plan that gave the cause only by chance is no use, so the one before it is tried.
	for _, run := range slices.Backward(s.failing) {
		again, err := s.try(ctx, run.Landed, "again")
		if err != nil || again.Cause == run.Cause {
			return Smallest{Cause: run.Cause, Faults: again.Faults, Command: again.Rerun, Confirmed: true}, err
		}
	}
	first := s.failing[0]
	return Smallest{Cause: first.Cause, Faults: first.Faults, Command: first.Rerun}, nil
}

// plan leaves out the faults that never landed, which cannot have mattered.
func (s *shrinker) plan() []string { return s.best().Landed }

// tryEach plays some plans, as many at a time as there are jobs, until one gives the cause.
func (s *shrinker) tryEach(ctx context.Context, plans [][]string) (found bool, err error) {
	for batch := range slices.Chunk(plans, s.Jobs) {
		runs := make([]Run, len(batch))
		var group errgroup.Group
		for i, plan := range batch {
			group.Go(func() (err error) {
				runs[i], err = s.try(ctx, plan, "try")
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return false, err
		}
		if i := slices.IndexFunc(runs, func(run Run) bool { return run.Cause == s.best().Cause }); i >= 0 {
			s.failing = append(s.failing, runs[i])
			return true, nil
		}
	}
	return false, nil
}

// try names its folder after the plan, so that no plan is played twice, even after an interruption.
func (s *shrinker) try(ctx context.Context, plan []string, purpose string) (Run, error) {
	seed := s.best().Seed
	digest := sha256.Sum256([]byte(strings.Join(plan, "\n")))
	run, err := s.play(ctx, seed, plan, filepath.Join(s.Dir, asideName, fmt.Sprintf("seed-%d-%s-%x", seed, purpose, digest[:4])))
	if err == nil {
		s.say("shrinking %s: %s with %s", s.best().Cause, run, cmp.Or(strings.Join(plan, " and "), "no fault"))
	}
	return run, err
}

// fewer lists each fault alone, and then the plan without each. With one fault left, it is the plan with none.
func fewer(plan []string) (plans [][]string) {
	if len(plan) == 1 {
		return [][]string{{}}
	}
	add := func(candidate []string) {
		if !slices.ContainsFunc(plans, func(known []string) bool { return slices.Equal(known, candidate) }) {
			plans = append(plans, candidate)
		}
	}
	for _, own := range plan {
		add([]string{own})
	}
	for i := range plan {
		add(slices.Delete(slices.Clone(plan), i, i+1))
	}
	return plans
}

// shorter lists the plan with one of its faults half as long, or with half as many victims.
func shorter(plan []string) (plans [][]string) {
	for i, text := range plan {
		spec, _ := fault.Parse(text) // a run has printed it
		with := func(changed fault.Spec) {
			candidate := slices.Clone(plan)
			candidate[i] = changed.String()
			plans = append(plans, candidate)
		}
		if briefer := spec; spec.For >= 2*time.Second {
			briefer.For = (spec.For / 2).Truncate(time.Second)
			with(briefer)
		}
		if narrower := spec; spec.Count > 1 {
			narrower.Count /= 2
			with(narrower)
		}
	}
	return plans
}
