package collect

import (
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

// hangsUp takes all that is written, and never answers.
type hangsUp struct{ net.Conn }

func (hangsUp) Write(p []byte) (int, error) { return len(p), nil }

func (hangsUp) Read([]byte) (int, error) { return 0, io.EOF }

func TestAHangUpEndsASilenceUnlessAPingWasMissed(t *testing.T) {
	const pingEvery = 5 * time.Second
	for name, c := range map[string]struct {
		quiet, want time.Duration
		pings       bool
	}{
		"before a ping is due":       {quiet: 4 * time.Second, pings: true},
		"after a ping was missed":    {quiet: 10 * time.Second, pings: true, want: 10 * time.Second},
		"HTTP/1, which has no pings": {quiet: time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			watched := newConn(hangsUp{}, pingEvery)
			if c.pings {
				_, _ = watched.Write([]byte("ping"))
			}
			time.Sleep(c.quiet)
			_, _ = watched.Read(nil)
			if got := watched.silence(); got != c.want {
				t.Errorf("%s: the silence is %s, want %s", name, got, c.want)
			}
		})
	}
}
