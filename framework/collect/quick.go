package collect

import "time"

const (
	// plainInterval and longer ones get no extra samples. Whoever sets one wants little traffic.
	plainInterval = time.Second
	// totalAfter is how many ticks in a row have to be refused for an outage to be taken for a total one.
	totalAfter = 5
)

// occasion is why a sample was sent.
type occasion int

const (
	onTick occasion = iota
	afterHangUp
	whileRefused
)

// refusals are the latest samples in a row whose connections were refused or closed at once. Such samples cost the server nothing.
type refusals struct {
	since time.Time
	count int
	// total is false while only some of the servers behind an address may be down. Quick samples would make that look shorter than it is.
	total bool
}

// pauseAfter is how soon a quick sample follows a result, to find the outage's end. It is zero for none.
func (r *refusals) pauseAfter(f flight, s sample, now time.Time, interval time.Duration) time.Duration {
	if !s.refused || now.Sub(f.sent) >= interval || interval >= plainInterval {
		*r = refusals{}
		return 0
	}
	if r.count == 0 {
		r.since = f.sent
	}
	r.count++
	r.total = r.total || f.occasion == afterHangUp || r.count >= totalAfter
	// The end of a long outage need not be as exact.
	pause := max(interval/20, now.Sub(r.since)/200)
	if !r.total || pause >= interval {
		return 0
	}
	return pause
}
