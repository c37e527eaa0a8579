package diagnose

import (
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

func TestARuleThatPanicsSparesTheOthers(t *testing.T) {
	// The rule for a pool's capacity takes the pool for granted.
	broken := invariant.Result{Outcome: invariant.Fail, Violations: []invariant.Violation{{Topic: invariant.Capacity, Name: "absent"}}}
	sound := invariant.Result{Outcome: invariant.Fail, Violations: []invariant.Violation{{Topic: invariant.NodeReadiness, Name: "node"}}}
	d := Explain(&timeline.Timeline{}, config.Default(), nil, []invariant.Result{broken, sound})
	if got := d.For(broken); len(got) != 1 || got[0].Code != Unknown || !strings.Contains(got[0].Summary, "panicked") {
		t.Errorf("got %v", got)
	}
	if got := d.For(sound); len(got) != 1 || got[0].Code != NodeNotReady {
		t.Errorf("got %v", got)
	}
}
