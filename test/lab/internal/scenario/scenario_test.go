package scenario

import (
	"slices"
	"testing"
)

func arrange(t *testing.T, seed uint64, names ...string) *Plan {
	t.Helper()
	plan, err := Arrange(names, seed, 3)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestASeedDecidesNamesAndVictims(t *testing.T) {
	victims := map[string]bool{}
	for seed := range uint64(5) {
		alone, together := arrange(t, seed, "operator-crashloop"), arrange(t, seed, "budget-overlap", "operator-crashloop")
		if alone.Culprits[0] != together.Culprits[1] || !slices.Equal(alone.Workers, together.Workers) {
			t.Errorf("seed %d plays differently in company", seed)
		}
		if slices.Equal(alone.Workers, arrange(t, seed+1).Workers) {
			t.Errorf("seeds %d and %d name their nodes alike", seed, seed+1)
		}
		victims[alone.Culprits[0]] = true
	}
	if len(victims) < 2 {
		t.Errorf("five seeds pick only %v", victims)
	}
}
