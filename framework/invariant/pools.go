package invariant

import (
	"fmt"
	"time"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// poolsUpdate holds when every pool takes all its nodes to the new config, within
// the budget for each round of nodes, and none stays Degraded.
var poolsUpdate = check.Check{
	Name:   "[sig-mco] Machine config pools complete upgrade",
	Labels: []string{"pool"},
	Body:   checkPools,
}

func checkPools(t *check.T, u *check.Upgrade) {
	needUpgrade(t, u, kinds.MachineConfigPool)
	if len(u.Pools) == 0 {
		t.Skip("the cluster has no machine config pools")
	}
	var messages []string
	var longest time.Duration
	skipped := false
	for _, pool := range u.Pools {
		health := t.Part(func(t *check.T) { checkPoolHealth(t, u, pool) })
		if health.Outcome == check.Fail {
			longest = max(longest, health.Took)
			continue
		}
		result := t.Part(func(t *check.T) { checkPool(t, u, pool) })
		messages = append(messages, result.Message)
		longest = max(longest, result.Took)
		skipped = skipped || result.Outcome == check.Skip
	}
	checkEveryNodeHasAPool(t, u)
	t.Took(longest)
	if skipped {
		t.Skip("%s", words.List(messages))
	}
	t.Passed("%s", words.List(messages))
}

// checkEveryNodeHasAPool is needed since every pool says Updated while such a node stays behind.
func checkEveryNodeHasAPool(t *check.T, u *check.Upgrade) {
	end := now(u)
	for _, node := range drain.InNoPool(u.Timeline, end.To) {
		t.Warn(fmt.Sprintf("node %s is in no pool, so it is never updated", node.Name), symptom.NodeInNoPool.Of(ref.Node(node.Name)).During(end))
	}
}

func checkPoolHealth(t *check.T, u *check.Upgrade, pool drain.Pool) {
	if len(pool.Degraded) == 0 {
		return
	}
	degraded := spells{
		about: symptom.PoolBehind.Of(ref.Pool(pool.Name)), spans: pool.Degraded,
		what: fmt.Sprintf("pool %s was Degraded for %s, and has %s", pool.Name, words.Duration(timeline.Total(pool.Degraded)), countUpdated(pool)),
	}
	if latest := last(u.Unexplained(degraded.about, pool.Degraded)); latest.Open {
		object := u.Timeline.Pools.Series("", pool.Name).At(latest.To)
		hopeless := u.Stalled || drain.GaveUpOnDrain(u.Timeline, object, latest.To)
		if !t.Must(degraded.about.During(latest)).Expect(hopeless).To(BeFalse(), "%s", degraded.what) {
			return
		}
		awaitEnd(t, u, "it still is")
	}
	degraded.check(t, u)
}

func countUpdated(pool drain.Pool) string {
	return fmt.Sprintf("%d of %s updated", pool.Updated, words.Count(pool.Machines, "node"))
}

func checkPool(t *check.T, u *check.Upgrade, pool drain.Pool) {
	round := u.Limits.PoolRound()
	limit := check.KeepLimit(config.Duration{Duration: round.Fail.Duration * time.Duration(pool.Rounds)}).
		From(fmt.Sprintf("for %s, from %s", words.Count(pool.Rounds, "round"), round.Source))
	work := symptom.PoolBehind.Of(ref.Pool(pool.Name)).During(pool.Work)
	count := countUpdated(pool)
	switch {
	case pool.Done && pool.Work.From.IsZero():
		what := "pool " + pool.Name + wording(u, " had nothing to update", " was up to date after the upgrade")
		t.Passed("%s", what)
		t.Assume().Expect(check.Timing{What: what, Unseen: u.UnseenEdges(kinds.MachineConfigPool, u.Quiet)}).To(limit)
	case pool.Done:
		timing := timeWait(t, u, work, kinds.MachineConfigPool, fmt.Sprintf("pool %s took %s", pool.Name, words.Duration(work.Length())))
		t.Must(work).Expect(timing).To(limit)
	case pool.Paused && pool.Work.Open:
		t.Warn(fmt.Sprintf("pool %s is paused with %s", pool.Name, count), work.During(u.Applying()))
	case pool.Paused:
		t.Warn(fmt.Sprintf("pool %s is paused, so it will not update", pool.Name), work.During(u.Applying()))
	case !pool.Work.Open && u.CutShort() == "":
		t.Skip(wording(u, "the upgrade ended before it reached pool %s", "pool %s is not updating now"), pool.Name)
	case !pool.Work.Open:
		t.Passed("pool %s had not started", pool.Name)
		stillUnderWay(t, u)
	default:
		checkUpdatingPool(t, u, work, limit, fmt.Sprintf("pool %s has %s after %s", pool.Name, count, words.Duration(work.Length())))
	}
}

func checkUpdatingPool(t *check.T, u *check.Upgrade, work symptom.Symptom, limit check.TimingMatcher, what string) {
	timing := timeWait(t, u, work, kinds.MachineConfigPool, what)
	t.Must(work).Expect(timing).To(limit)
	t.Must(work).Expect(u.Stalled).To(BeFalse(), "%s, and has stalled", what)
	if u.Estimated {
		pool := u.Timeline.Pools.Series("", work.Subject.Name).At(u.Window.To)
		t.Should(work).Expect(drain.Starved(u.Timeline, pool, u.Window.To)).To(BeEmpty(), "%s, and no other that it can update", what)
		t.Should(work).Expect(drain.MaxUnavailableIsInvalid(pool)).To(BeFalse(), "%s, and its maxUnavailable is invalid", what)
	}
	stillUnderWay(t, u)
}

// last is the zero span if there is none.
func last(spans []timeline.Span) timeline.Span {
	if len(spans) == 0 {
		return timeline.Span{}
	}
	return spans[len(spans)-1]
}
