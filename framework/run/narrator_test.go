package run

import (
	"strings"
	"testing"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/ref"
)

func TestACauseIsAnnouncedOnceAndClearedOnce(t *testing.T) {
	cause := func(name string) diagnose.Cause {
		return diagnose.Cause{Code: diagnose.Code{Name: "NodeNotReady"}, Subject: ref.Object{Kind: "Node", Name: name}, Summary: name + "\x1b[2J"}
	}
	var out strings.Builder
	n := narrator{out: &out}
	// a flickers and then goes; b goes just before the end; c stays.
	for second, names := range []string{"a", "", "a", "b", "b", "b", "b c", "c"} {
		var causes []diagnose.Cause
		for name := range strings.FieldsSeq(names) {
			causes = append(causes, cause(name))
		}
		n.announce(time.Date(2026, 1, 1, 0, 0, second, 0, time.UTC), causes)
	}
	n.finish()
	const want = `00:00:00Z cause=NodeNotReady: a
00:00:03Z cause=NodeNotReady: b
00:00:06Z cause=NodeNotReady: c
00:00:06Z cleared: NodeNotReady on Node a
00:00:07Z cleared: NodeNotReady on Node b
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
