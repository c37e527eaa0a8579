package collect

import (
	"cmp"
	"context"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

const (
	// longestRun bounds what a crash of the runner can lose.
	longestRun = time.Second
	// shortestHealthyRun, in samples, keeps a slow probe from writing a line for each.
	shortestHealthyRun = 5
)

// prober samples one backend on a fixed tick, however slow the answers are. It takes extra samples at the two ends of an outage.
type prober struct {
	backend recording.Backend
	config.Probe
	take func(context.Context) sample
	out  *recording.Writer
	// sampled is closed when there is a first result.
	sampled chan struct{}
	// hungUp says that a connection to the same server has ended, which may be the start of an outage.
	hungUp chan struct{}

	current *recording.Probe
}

// flight is a sample that has been sent.
type flight struct {
	sent time.Time
	// skipped is the last tick before this one that the cap held back, if any.
	skipped  time.Time
	occasion occasion
	result   chan sample
}

// newProbers makes one for each of an endpoint's backends. All of them sample at once when the connection that is held open ends.
func newProbers(e endpoint, settings config.Probe, out *recording.Writer) (probers []*prober, err error) {
	settings.Interval.Duration = cmp.Or(e.Interval(), settings.Interval.Duration)
	for _, backend := range e.backends() {
		s, err := newSampler(e.target, backend.Connection == "reused", settings.Timeout.Duration)
		if err != nil {
			return nil, err
		}
		p := newProber(backend, settings, s.take, out)
		if backend.Connection == "reused" && p.Interval.Duration < plainInterval {
			s.onHangUp = func() {
				for _, each := range probers {
					each.noteHangUp()
				}
			}
		}
		probers = append(probers, p)
	}
	return probers, nil
}

func newProber(backend recording.Backend, settings config.Probe, take func(context.Context) sample, out *recording.Writer) *prober {
	return &prober{backend: backend, Probe: settings, take: take, out: out, sampled: make(chan struct{}), hungUp: make(chan struct{}, 1)}
}

func (p *prober) noteHangUp() {
	select {
	case p.hungUp <- struct{}{}:
	default:
	}
}

// run takes results in the order of sending. Samples in flight at the end have no result, and are not recorded.
func (p *prober) run(ctx context.Context) {
	defer p.flush()
	ticker := time.NewTicker(p.Interval.Duration)
	defer ticker.Stop()
	flights := []flight{p.send(ctx, time.Time{})}
	var skipped time.Time
	var quick <-chan time.Time
	var streak refusals
	// owesTick is set when an extra sample was answered. It stands for the next tick's, so that a healthy server gets no more.
	owesTick := false
	sendExtra := func(why occasion) {
		f := p.send(ctx, time.Time{})
		f.occasion = why
		flights = append(flights, f)
	}
	for first := true; ; {
		var oldest chan sample
		if len(flights) > 0 {
			oldest = flights[0].result
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			switch {
			case owesTick:
				owesTick = false
			case len(flights) >= p.MaxInFlight:
				skipped = p.out.Now()
			default:
				flights = append(flights, p.send(ctx, skipped))
				skipped = time.Time{}
			}
		case <-p.hungUp:
			if len(flights) < p.MaxInFlight && !owesTick {
				sendExtra(afterHangUp)
			}
		case <-quick:
			if len(flights) == 0 {
				sendExtra(whileRefused)
			}
		case result := <-oldest:
			if ctx.Err() != nil {
				return
			}
			f := flights[0]
			flights = flights[1:]
			p.add(f, result)
			owesTick = owesTick || (f.occasion != onTick && result.result == recording.ProbeUp)
			quick = nil
			if pause := streak.pauseAfter(f, result, p.out.Now(), p.Interval.Duration); pause > 0 {
				quick = time.After(pause)
			}
			if first {
				first = false
				p.flushFailure()
				close(p.sampled)
			}
		}
	}
}

func (p *prober) send(ctx context.Context, skipped time.Time) flight {
	f := flight{sent: p.out.Now(), skipped: skipped, result: make(chan sample, 1)}
	go func() {
		var s sample
		if bug := panics.Catch(func() { s = p.take(ctx) }); bug != "" {
			s = sample{result: recording.ProbeUnknown, failure: "its probe " + bug}
		} else if s.result == recording.ProbeDown && p.out.PausedSince(f.sent) {
			s = sample{result: recording.ProbeUnknown, failure: "the runner was not running"}
		}
		f.result <- s
	}()
	return f
}

// add extends the current run or starts the next. A sample stands for the time
// until the next one, unless that came so late that the runner cannot have been
// looking, or the cap held samples back while the backend was not down.
func (p *prober) add(f flight, s sample) {
	if run := p.current; run != nil {
		// The wording of a refusal varies, and quick samples would write a line for each.
		if f.occasion == whileRefused && s.refused && run.Result == recording.ProbeDown {
			s.failure = run.Error
		}
		due := run.To
		if run.Result == recording.ProbeDown && f.skipped.After(due) {
			due = f.skipped
		}
		continuous := f.sent.Sub(due) < max(time.Second, p.Interval.Duration)
		if continuous {
			run.To = f.sent
		}
		full := run.To.Sub(run.From) >= longestRun && (run.Result != recording.ProbeUp || run.Samples >= shortestHealthyRun)
		if !continuous || run.Result != s.result || run.Error != s.failure || full {
			p.flush()
		}
	}
	if p.current == nil {
		p.current = &recording.Probe{Backend: p.backend, From: f.sent, Result: s.result, Error: s.failure}
	}
	p.current.To = f.sent.Add(p.Interval.Duration)
	p.current.Samples++
	if s.retried {
		p.current.Retried++
	}
}

// flushFailure writes a bad first result at once, so that the user can be told.
func (p *prober) flushFailure() {
	if p.current.Result != recording.ProbeUp && p.backend.Name != recording.KubeAPI {
		p.flush()
	}
}

func (p *prober) flush() {
	if p.current != nil {
		p.out.Append(recording.Entry{Type: recording.TypeProbe, Probe: p.current})
		p.current = nil
	}
}
