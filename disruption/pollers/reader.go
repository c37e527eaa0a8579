package pollers

import (
	"cmp"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

const (
	// liveAfter is how long a line has to be waited for to be one that was just printed. Old lines come in a burst.
	liveAfter = 100 * time.Millisecond
	// clockSlack is how far a node's clock may seem to move before its times are shifted.
	clockSlack = 100 * time.Millisecond
	// longestHealthyRun keeps the recording of a large cluster small.
	longestHealthyRun = time.Minute
)

// reader turns the log of one node's poller into lines of the recording, on the runner's clock.
type reader struct {
	node string
	out  *recording.Writer

	mu sync.Mutex
	// lastLine is when the last one of this connection arrived.
	lastLine time.Time
	// lags are, for the latest live lines, how much later by our clock they arrived than they were printed by the node's.
	lags []time.Duration
	// offset is added to the node's times.
	offset time.Duration
	// early are the runs that came before the offset was known.
	early []recording.Probe
	// These are by backend. seen is by the node's clock.
	seen    map[string]time.Time
	last    map[string]recording.Probe
	pending map[string]*recording.Probe
	problem string
}

func newReader(node string, out *recording.Writer) *reader {
	return &reader{node: node, out: out, seen: map[string]time.Time{}, last: map[string]recording.Probe{}, pending: map[string]*recording.Probe{}}
}

func (r *reader) reconnected() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastLine = time.Time{}
}

func (r *reader) noteError(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.problem = "its log cannot be read: " + redact.Text(err.Error())
}

// whyUnreached is "" if the latest sample of a backend was up.
func (r *reader) whyUnreached(backend string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.last[backend].Result == recording.ProbeUp {
		return ""
	}
	return cmp.Or(r.last[backend].Error, r.problem, "no sample has come")
}

// take passes over a line that it has had before.
func (r *reader) take(line string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var entry struct {
		Time  time.Time
		Probe *recording.Probe
	}
	if json.Unmarshal([]byte(line), &entry) != nil {
		r.problem = "it says: " + words.Excerpt(redact.Text(line))
		return
	}
	r.setClock(entry.Time)
	if run := entry.Probe; run != nil && run.To.After(r.seen[run.Name]) {
		r.early = append(r.early, *run)
	}
	if len(r.lags) < fewestLags {
		return
	}
	for _, run := range r.early {
		r.add(run)
	}
	r.early = nil
}

// A line may be held up on its way, so the least of several lags counts. Old ones are dropped, since clocks drift and a reboot may set them.
const fewestLags, mostLags = 2, 30

func (r *reader) setClock(printed time.Time) {
	now := r.out.Now()
	isLive := !r.lastLine.IsZero() && now.Sub(r.lastLine) >= liveAfter
	r.lastLine = now
	if !isLive {
		return
	}
	r.lags = append(r.lags[max(0, len(r.lags)+1-mostLags):], now.Sub(printed))
	if least := slices.Min(r.lags); len(r.lags) <= fewestLags || (least-r.offset).Abs() > clockSlack {
		r.offset = least
	}
}

// add holds a healthy run back, to join it with the next. Any other is recorded at once.
func (r *reader) add(run recording.Probe) {
	if !run.To.After(r.seen[run.Name]) {
		return
	}
	follows := run.From.Equal(r.seen[run.Name])
	r.seen[run.Name] = run.To
	run.Node = r.node
	run.Error = redact.Text(run.Error)
	run.From = run.From.Add(r.offset)
	run.To = run.To.Add(r.offset)
	// A shift of the offset must leave no hole.
	if before := r.last[run.Name]; follows {
		run.From = before.To
		run.To = timeline.Latest(run.From, run.To)
	}
	recovers := r.last[run.Name].Result != recording.ProbeUp
	r.last[run.Name] = run
	if held := r.pending[run.Name]; held != nil && follows && run.Result == recording.ProbeUp {
		held.To = run.To
		held.Samples += run.Samples
	} else {
		r.write(run.Name)
		r.pending[run.Name] = &run
	}
	if held := r.pending[run.Name]; recovers || held.Result != recording.ProbeUp || held.To.Sub(held.From) >= longestHealthyRun {
		r.write(run.Name)
	}
}

func (r *reader) write(backend string) {
	if held := r.pending[backend]; held != nil {
		r.out.Append(recording.Entry{Type: recording.TypeProbe, Probe: held})
		delete(r.pending, backend)
	}
}

func (r *reader) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for backend := range r.pending {
		r.write(backend)
	}
}
