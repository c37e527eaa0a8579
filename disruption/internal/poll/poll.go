// Package poll waits on a cluster whose API may be gone for a while.
package poll

import (
	"context"
	"errors"
	"time"
)

const attemptTimeout = 10 * time.Second

type final struct{ error }

// Final marks an error that trying again cannot mend.
func Final(err error) error { return final{err} }

// Until repeats step, quickly at first, until it succeeds. After limit, or when
// ctx ends, it returns the step's last error, which says what was still amiss.
func Until(ctx context.Context, limit time.Duration, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var last error
	for began := time.Now(); ; {
		attempt, done := context.WithTimeout(ctx, attemptTimeout)
		err := step(attempt)
		done()
		if mark := (final{}); errors.As(err, &mark) {
			return mark.error
		}
		if err == nil {
			return nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		if Sleep(ctx, min(25*time.Millisecond+time.Since(began)/10, 2*time.Second)) != nil {
			return last
		}
	}
}

// Sleep returns an error if ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
