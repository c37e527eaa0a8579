package pace

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyALateStepIsTooSlow(t *testing.T) {
	for name, c := range map[string]struct {
		begin        func(*Monitor, string) func()
		limit, takes time.Duration
		want         string
	}{
		"a launch in time":        {(*Monitor).Launch, 20 * time.Second, 19 * time.Second, ""},
		"a late launch":           {(*Monitor).Launch, 20 * time.Second, 21 * time.Second, "the step took more than 20s"},
		"an answer in time":       {(*Monitor).Answer, 20 * time.Second, 3 * time.Second, ""},
		"a late answer":           {(*Monitor).Answer, 20 * time.Second, 5 * time.Second, "the step took more than 4s"},
		"a limit that is too far": {(*Monitor).Launch, time.Hour, 4 * time.Minute, "the step took more than 3m0s"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m := Start(t.Context())
				m.SetLimit(c.limit)
				done := c.begin(m, "the step")
				time.Sleep(c.takes)
				done()
				// A step that has ended counts no further, and one that was late is not forgotten.
				time.Sleep(10 * time.Minute)

				err := m.Err()
				if c.want == "" && err != nil {
					t.Errorf("got %v", err)
				}
				if c.want != "" && (!errors.Is(err, ErrTooSlow) || !strings.Contains(err.Error(), c.want)) {
					t.Errorf("got %v, want %q", err, c.want)
				}
			})
		})
	}
}

func TestAStepThatNeverEndsIsToldOfAtItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := Start(t.Context())
		m.SetLimit(20 * time.Second)
		began := time.Now()
		m.Launch("the step")
		<-m.TooSlow()
		if took := time.Since(began); took < 20*time.Second || took > 21*time.Second {
			t.Errorf("told after %s", took)
		}
	})
}
