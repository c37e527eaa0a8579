package custom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// query is a check of PromQL. It fails while that returns a series.
type query struct {
	api  promv1.API
	text string
	step time.Duration
}

func newQuery(ctx context.Context, c *cluster.Cluster, o collect.Options, own config.Check) (*query, error) {
	api, err := collect.Prometheus(ctx, c, o)
	if err != nil {
		return nil, fmt.Errorf("failWhen needs a Prometheus: %w", err)
	}
	q := &query{api: api, text: own.FailWhen, step: max(o.Config.Alerts.Interval.Truncate(time.Millisecond), time.Millisecond)}
	// Prometheus's own parser finds the mistakes.
	if outcome := q.once(ctx); outcome.Unknown {
		return nil, errors.New("failWhen: " + outcome.Why)
	}
	return q, nil
}

func (q *query) once(ctx context.Context) recording.Outcome {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	value, warnings, err := q.api.Query(ctx, q.text, time.Time{})
	if err != nil {
		return unknown(err)
	}
	series, isVector := value.(model.Vector)
	switch {
	case !isVector:
		return unknown(fmt.Errorf("it gives a %s, and not series", value.Type()))
	case len(series) > 0:
		return returned(series[0].Metric, series[0].Value)
	case len(warnings) > 0:
		return unknown(partial(warnings))
	}
	return recording.Outcome{}
}

// partial is for Thanos, which answers with success, warnings and no series when no store is in reach.
func partial(warnings promv1.Warnings) error {
	return errors.New("it gave a partial answer: " + warnings[0])
}

func returned(metric model.Metric, value model.SampleValue) recording.Outcome {
	return recording.Outcome{Why: redact.Text(fmt.Sprintf("the query returns %s = %.4g", metric, float64(value)))}
}

// follow reads Prometheus's own history, so that the next answer makes good a time in which it could not be reached.
func (q *query) follow(ctx context.Context, now func() time.Time, report func(recording.Outcome)) {
	next := now()
	catchUp := func(ctx context.Context, timeout time.Duration) {
		bounded, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		outcomes, err := q.since(bounded, next, now)
		if err != nil && ctx.Err() == nil {
			outcome := unknown(err)
			outcome.At = next
			report(outcome)
		}
		for _, outcome := range outcomes {
			report(outcome)
			next = outcome.At.Add(q.step)
		}
	}
	wait.UntilWithContext(ctx, func(ctx context.Context) { catchUp(ctx, requestTimeout) }, q.step)
	catchUp(context.WithoutCancel(ctx), lastTimeout)
}

// mostPoints is under Prometheus's limit for one query.
const mostPoints = 10000

// since has an outcome for each step from a time until now. The times are ours, and Prometheus is asked by its own clock.
func (q *query) since(ctx context.Context, from time.Time, now func() time.Time) ([]recording.Outcome, error) {
	value, _, err := q.api.Query(ctx, "time()", time.Time{})
	clock, isScalar := value.(*model.Scalar)
	if !isScalar {
		return nil, cmp.Or(err, errors.New("it does not tell its time"))
	}
	elapsed := now().Sub(from)
	if elapsed < 0 {
		return nil, nil
	}
	start := clock.Timestamp.Time().Add(-elapsed).Truncate(time.Millisecond)
	outcomes := make([]recording.Outcome, min(elapsed/q.step+1, mostPoints))
	value, warnings, err := q.api.QueryRange(ctx, q.text, promv1.Range{Start: start, End: start.Add(time.Duration(len(outcomes)-1) * q.step), Step: q.step})
	if err != nil {
		return nil, err
	}
	all, _ := value.(model.Matrix) // a range query gives nothing else
	if len(all) == 0 && len(warnings) > 0 {
		return nil, partial(warnings)
	}
	for _, series := range all {
		for _, point := range series.Values {
			i := int(point.Timestamp.Time().Sub(start).Round(q.step) / q.step)
			outcomes[min(max(i, 0), len(outcomes)-1)] = returned(series.Metric, point.Value)
		}
	}
	for i := range outcomes {
		outcomes[i].At = from.Add(time.Duration(i) * q.step)
	}
	return outcomes, nil
}
