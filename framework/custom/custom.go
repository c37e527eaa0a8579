// Package custom evaluates the checks of a user's config on a live cluster, and records their outcomes. It never judges.
package custom

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// evaluator is one way to write a check.
type evaluator interface {
	// once evaluates it now.
	once(ctx context.Context) recording.Outcome
	// follow reports its outcomes until ctx ends. The first comes soon.
	follow(ctx context.Context, now func() time.Time, report func(recording.Outcome))
}

type prepared struct {
	config.Check
	evaluator
}

// Checks are those of a config, ready to be evaluated. The zero value has none.
type Checks struct{ all []prepared }

// Prepare finds the mistakes that only the cluster or the machine shows, in the checks for some times. It executes nothing.
func Prepare(ctx context.Context, c *cluster.Cluster, o collect.Options, times ...config.When) (Checks, error) {
	var checks Checks
	for _, own := range o.Config.Checks {
		if !slices.Contains(times, own.When) || own.Run == config.NotRecorded {
			continue
		}
		var e evaluator
		var err error
		switch {
		case own.CEL != "":
			e, err = newObjects(ctx, c, own)
		case own.FailWhen != "":
			e, err = newQuery(ctx, c, o, own)
		default:
			e, err = newCommand(ctx, c, own)
		}
		if err != nil {
			return Checks{}, own.Errorf("%s", redact.Text(err.Error()))
		}
		checks.all = append(checks.all, prepared{own, e})
	}
	return checks, nil
}

// retryEvery is how often a check from before or after the upgrade is tried again, while its failure is tolerated.
const retryEvery = time.Second

// Evaluate takes those of one time in order, each until it holds or has used up what it tolerates.
func (c Checks) Evaluate(ctx context.Context, when config.When, out *recording.Writer) {
	for _, own := range c.all {
		if own.When != when {
			continue
		}
		record := own.recorder(out)
		deadline := time.Now().Add(own.Tolerate.Duration)
		_ = wait.PollUntilContextCancel(ctx, retryEvery, true, func(ctx context.Context) (bool, error) {
			began := out.Now()
			outcome := own.once(ctx)
			outcome.At = began
			// An evaluation that was interrupted shows nothing.
			if ctx.Err() == nil {
				record(outcome)
			}
			return outcome.Why == "" || time.Now().After(deadline), nil
		})
	}
}

// Start follows those that have to hold always, until stop is called. It returns once each has a first outcome, or ctx has ended.
func (c Checks) Start(ctx context.Context, out *recording.Writer) (stop func()) {
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	for _, own := range c.all {
		if own.When != config.Always {
			continue
		}
		first, gotFirst := context.WithCancel(ctx)
		record := own.recorder(out)
		running.Go(func() {
			own.follow(life, out.Now, func(outcome recording.Outcome) {
				record(outcome)
				gotFirst()
			})
		})
		<-first.Done()
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// recorder writes only the outcomes that differ in kind from the one before.
func (p prepared) recorder(out *recording.Writer) func(recording.Outcome) {
	var last *recording.Outcome
	return func(outcome recording.Outcome) {
		if last != nil && last.Unknown == outcome.Unknown && last.Fails() == outcome.Fails() {
			return
		}
		outcome.Check = p.Name
		outcome.Digest = p.Digest()
		last = &outcome
		out.Append(recording.Entry{Type: recording.TypeOutcome, Outcome: last})
	}
}

func unknown(err error) recording.Outcome {
	return recording.Outcome{Unknown: true, Why: redact.Text(err.Error())}
}

// requestTimeout bounds one evaluation that is not a command, and lastTimeout the one when the run has been told to end.
const (
	requestTimeout = 30 * time.Second
	lastTimeout    = 2 * time.Second
)
